import { setTimeout as sleep } from 'node:timers/promises'
import PQueue from 'p-queue'
import retry, { AbortError } from 'p-retry'
import { z } from 'zod'
import { SCORE_NAMES } from '@contract/datasets'
import { UserError } from '@contract/errors'
import type { SpecOf } from '@contract/scoring'
import { Prompt } from './prompt'
import type { Scorer } from './scorer'

const RETRIES = 5
const TIMEOUT_MS = 120_000
const LONGEST_WAIT_S = 120
const REPLY_TOKENS = 60

const completion = z.object({
  choices: z.array(z.object({ message: z.object({ content: z.string().nullable() }) })).min(1)
})

/** Sends each headline to an OpenAI-compatible server, and to no other: a redirect is refused. */
export function openEndpointScorer(spec: SpecOf<'endpoint'>, key: string | undefined): Scorer {
  const prompt = new Prompt(spec)
  const address = `${spec.url.replace(/\/+$/, '')}/chat/completions`
  const pace = spec.perMinute ? { intervalCap: 1, interval: 60_000 / spec.perMinute } : {}
  const queue = new PQueue({ concurrency: spec.parallel, ...pace })
  const failure = (cause: string, remedy: string) =>
    new UserError('endpoint', `${address} ${cause}. ${remedy} The scores so far are kept.`)

  async function ask(text: string): Promise<string> {
    const response = await fetch(address, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) },
      body: JSON.stringify({
        model: spec.model,
        messages: prompt.messagesFor(text),
        temperature: 0,
        max_tokens: REPLY_TOKENS
      }),
      redirect: 'manual',
      signal: AbortSignal.timeout(TIMEOUT_MS)
    }).catch(() => {
      // The error's own text could quote the key.
      throw failure('could not be reached', 'Check the address, the key, and that the server is running.')
    })
    const { status, headers } = response
    const reply = completion.safeParse(await response.json().catch(() => undefined))
    if (response.ok && reply.success) return reply.data.choices[0].message.content ?? ''
    if (status === 401 || status === 403)
      throw new AbortError(failure('refused the key', 'Save a valid one, or set CAUSALSTOCK_API_KEY.'))
    if (status !== 429 && status < 500)
      throw new AbortError(failure(`answered ${status} and no completion`, "Check the address and the model's name."))
    await sleep(1000 * Math.min(LONGEST_WAIT_S, Number(headers.get('retry-after')) || 0))
    throw failure(`kept answering ${status}`, 'Send fewer requests at once or each minute, and try again.')
  }

  // Each attempt queues anew, so retries count towards the rate limit too.
  const scoreOne = async (text: string) =>
    prompt.parse(await retry(() => queue.add(() => ask(text)), { retries: RETRIES, minTimeout: 250 }))
  return {
    facts: {
      kind: 'endpoint',
      label: `${spec.model} at ${new URL(address).host}${prompt.variant}`,
      width: SCORE_NAMES.length,
      knowsUntil: new Date().toISOString().slice(0, 10),
      provenance: { address, model: spec.model, prompt: prompt.digest }
    },
    textOf: (item) => prompt.textOf(item),
    batchSize: 4 * spec.parallel,
    slow: true,
    score: (texts) => Promise.all(texts.map(scoreOne)),
    device: new URL(address).host,
    memoryBytes: null,
    dispose: () => Promise.resolve(queue.clear())
  }
}
