import { execFile } from 'node:child_process'
import { afterAll, expect, test } from 'vitest'
import { CLI } from '../../bench/harness.ts'
import { importHeadlines, numbered, scoresIn } from '../support/news'
import { useSandbox } from '../support/sandbox'
import { startChatServer } from '../support/server'

const sandbox = useSandbox()
let canScore
const server = await startChatServer((question) => canScore(question))
afterAll(server.stop)

/** Without blocking this process, which is also the server. */
function score(dataset, ...options) {
  const scorer = ['--endpoint', server.url, '--model', dataset, '--workspace', sandbox.workspace]
  return new Promise((resolve) =>
    execFile(process.execPath, [CLI, 'score', '--dataset', dataset, ...scorer, ...options], (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr })
    )
  )
}
const FAILURE = { status: 1, stdout: '', stderr: expect.stringMatching(/the five scores/) }

test('replies without scores are a failure however few they are, and some of them are a warning', async () => {
  importHeadlines(sandbox, 'few', numbered(3))
  canScore = () => false
  expect(await score('few', '--estimate')).toEqual(FAILURE)
  expect(await score('few')).toEqual(FAILURE)

  canScore = (question) => question.includes('day 0')
  expect((await score('few')).stdout).toMatch(
    /scored only 1 of 3 headlines.*\nWarning: 2 headlines got a reply without/
  )
  expect(await score('few')).toEqual(FAILURE)
  expect(scoresIn(sandbox, 'few').size).toBe(1)
})

test('a server that stops giving scores is given up on, and a stretch of hard headlines is not', async () => {
  importHeadlines(sandbox, 'many', numbered(150))
  server.questions.length = 0
  canScore = () => server.questions.length <= 16
  expect(await score('many')).toEqual(FAILURE)
  expect(server.questions.length).toBeLessThan(60)

  canScore = (question) => !/day \d\d\b/.test(question)
  expect((await score('many')).status).toBe(0)
  expect(scoresIn(sandbox, 'many').size).toBe(16 + 50)
})
