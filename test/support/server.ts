import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'

export const SCORED_REPLY = 'Sentiment: positive\nRelated: yes\nImportance: low\nImpact: small\nDuration: days'

/** On this computer only. */
export async function startServer(handle) {
  const server = createServer(handle).listen(0, '127.0.0.1')
  await once(server, 'listening')
  return { url: `http://127.0.0.1:${server.address().port}`, stop: () => void server.close().closeAllConnections() }
}

/** An OpenAI-compatible server that gives scores for the questions that `canScore`, and excuses for the rest. */
export async function startChatServer(canScore) {
  const questions = []
  const server = await startServer(async (request, response) => {
    const question = (await json(request)).messages.at(-1).content
    questions.push(question)
    const content = canScore(question) ? SCORED_REPLY : 'I cannot help with that.'
    response.end(JSON.stringify({ choices: [{ message: { content } }] }))
  })
  return { ...server, questions }
}
