import { createHash } from 'node:crypto'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { startLlamaServer } from '../../bench/llama-server.ts'
import { hasModels, MODELS, WITHOUT_MODELS } from '../../scripts/test-models.ts'
import { downloadModel } from '../../src/main/scoring/download'
import { openEndpointScorer } from '../../src/main/scoring/endpoint-scorer'
import { importHeadlines, numbered, scoresIn } from '../support/news'
import { useSandbox } from '../support/sandbox'
import { SCORED_REPLY, startServer } from '../support/server'

const sandbox = useSandbox()

async function serve(handle) {
  const { url, stop } = await startServer(handle)
  onTestFinished(stop)
  return url
}

describe('an endpoint', () => {
  const REPLY = JSON.stringify({ choices: [{ message: { content: SCORED_REPLY } }] })
  const scorerAt = (url, options) =>
    openEndpointScorer({ url, model: 'm', answers: 'words', withTime: false, parallel: 2, ...options })

  test('that is a real llama-server scores with the right key, which is not stored', async ({ skip }) => {
    skip(!hasModels, WITHOUT_MODELS)
    const server = await startLlamaServer(MODELS.instruct, 2, '--api-key', 'open-sesame')
    onTestFinished(() => void (server.stop(), delete process.env.CAUSALSTOCK_API_KEY))
    importHeadlines(sandbox, 'remote', numbered(4))
    const command = ['score', '--dataset', 'remote', '--endpoint', server.url, '--model', 'smol', '--parallel', '2']
    expect(sandbox.attempt(...command).stderr).toMatch(/will be sent to 127\.0\.0\.1[^]*refused the key/)
    process.env.CAUSALSTOCK_API_KEY = 'open-sesame'
    sandbox.run(...command)
    expect(scoresIn(sandbox, 'remote').size).toBe(4)
    const stored = readdirSync(sandbox.workspace).filter((name) => name.startsWith('workspace.sqlite'))
    expect(stored.some((name) => readFileSync(join(sandbox.workspace, name)).includes('open-sesame'))).toBe(false)
  })

  test('is asked again when busy, by no more requests at once than allowed', async () => {
    let requests = 0
    let open = 0
    let most = 0
    const url = await serve((_, response) => {
      const status = [429, 503][requests++] ?? 200
      most = Math.max(most, ++open)
      setTimeout(() => (open--, response.writeHead(status).end(REPLY)), 20)
    })
    const scores = await scorerAt(url).score(['a', 'b', 'c', 'd', 'e'])
    expect(scores.map((each) => [...each])).toEqual(new Array(5).fill([10, 1, 0, 4, 3]))
    expect([requests, most]).toEqual([7, 2])
  })

  test('is asked no faster than its rate limit', async () => {
    const url = await serve((_, response) => response.end(REPLY))
    const began = performance.now()
    await scorerAt(url, { perMinute: 600 }).score(['a', 'b', 'c', 'd'])
    expect(performance.now() - began).toBeGreaterThan(280)
  })

  test('cannot send the text on to another server', async () => {
    let reached = false
    const elsewhere = await serve((_, response) => ((reached = true), response.end(REPLY)))
    const url = await serve((_, response) => response.writeHead(307, { location: elsewhere }).end())
    await expect(scorerAt(url).score(['a'])).rejects.toThrow(/answered 307/)
    expect(reached).toBe(false)
  })
})

describe('a download', () => {
  const content = Buffer.from(Array.from({ length: 200_000 }, (_, index) => index % 251))
  const entry = { repository: 'maker/model', files: ['model.gguf'] }
  const hub = (send) =>
    serve((request, response) => {
      const listing = [
        {
          path: 'model.gguf',
          size: content.length,
          oid: '',
          lfs: { oid: createHash('sha256').update(content).digest('hex') }
        }
      ]
      return request.url.startsWith('/api/') ? response.end(JSON.stringify(listing)) : send(request, response)
    })

  test('goes on from where the connection was lost', async () => {
    const ranges = []
    const url = await hub(({ headers: { range } }, response) => {
      ranges.push(range)
      if (range) response.writeHead(206).end(content.subarray(Number(/\d+/.exec(range))))
      else response.end(content.subarray(0, 50_000))
    })
    const download = () => downloadModel(url, entry, sandbox.path('resumed'), () => {})
    await expect(download()).rejects.toThrow(/connection was lost/)
    expect(existsSync(sandbox.path('resumed/model.gguf'))).toBe(false)
    await download()
    expect(ranges).toEqual([undefined, 'bytes=50000-'])
    expect(readFileSync(sandbox.path('resumed/model.gguf')).equals(content)).toBe(true)
  })

  test("is discarded unless it has the hub's hash", async () => {
    const url = await hub((_, response) => response.end(Buffer.from(content).fill(0, 7, 8)))
    await expect(downloadModel(url, entry, sandbox.path('altered'), () => {})).rejects.toThrow(/does not have the hash/)
    expect(readdirSync(sandbox.path('altered'))).toEqual([])
  })
})
