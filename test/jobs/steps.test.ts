import { execFile } from 'node:child_process'
import { cpSync, readdirSync } from 'node:fs'
import { promisify } from 'node:util'
import { strToU8, zipSync } from 'fflate'
import { describe, expect, onTestFinished, test } from 'vitest'
import { CLI } from '../../bench/harness.ts'
import { openWorkspace } from '../../src/main/features/workspace/workspace'
import { listDatasets } from '../../src/main/store/datasets'
import { startServer } from '../support/server'
import { eachInSandbox } from '../support/workspaces'

let sandbox
eachInSandbox((fresh) => (sandbox = fresh))

function open() {
  const workspace = openWorkspace(sandbox.workspace)
  onTestFinished(() => workspace.db.close())
  return workspace
}

describe('a job with steps', () => {
  const importing = (dataset, close = 1) => ({
    task: 'import',
    input: { dataset, paths: [sandbox.write(`${dataset}.csv`, ['date,ticker,close', `2024-03-04,A,${close}`])] }
  })
  const namesIn = (workspace) =>
    listDatasets(workspace)
      .map(({ name }) => name)
      .sort()

  test('has one progress, one end, and the notes of every step', async () => {
    const workspace = open()
    const changes = []
    workspace.jobs.on('change', (job) => changes.push(job))
    const job = await workspace.jobs.finished(
      workspace.jobs.submitSteps('import', 'both', [importing('a'), importing('b')])
    )

    expect(job.notes.filter((note) => /1 price/.test(note))).toHaveLength(2)
    expect(changes.filter(({ status }) => status === 'succeeded')).toEqual([job])
    const fractions = changes.flatMap(({ progress }) => progress?.fraction ?? [])
    expect(fractions).toEqual(fractions.toSorted((a, b) => a - b))
    expect(
      changes.filter(({ progress }) => progress?.stage === 'Saving').map(({ progress }) => progress.fraction)
    ).toEqual([0.4, 0.9])
  })

  test('stops at a step that fails, and keeps those before it', async () => {
    const workspace = open()
    const steps = [importing('a'), importing('b', '"1'), importing('c')]
    const job = await workspace.jobs.finished(workspace.jobs.submitSteps('import', 'all', steps))
    expect(job).toMatchObject({ status: 'failed', failure: { message: expect.stringMatching(/b.csv/) } })
    expect(job.notes[0]).toMatch(/1 price/)
    expect(namesIn(workspace)).toEqual(['a'])
  })

  test('is cancelled as a whole', async () => {
    const workspace = open()
    const job = workspace.jobs.submitSteps('import', 'all', [importing('a'), importing('b'), importing('c')])
    const ended = await workspace.jobs.finished(
      job,
      ({ fraction }) => fraction >= 1 / 3 && workspace.jobs.cancel(job.id)
    )
    expect(ended.status).toBe('cancelled')
    expect(namesIn(workspace)).toContain('a')
    expect(namesIn(workspace)).not.toContain('c')
  })
})

describe("a benchmark's download and import", () => {
  const ARCHIVE = zipSync({ 'set-1/CMIN-US/price/raw/C.csv': strToU8('Date,Close\n2021-03-01,1\n2021-03-02,2') })
  const leftOver = () => readdirSync(sandbox.workspace).filter((name) => name.startsWith('download'))

  /** Gives the archives in turn. Returns the command, and the requests so far. */
  async function serve(...archives) {
    const asked = []
    const { url, stop } = await startServer((request, response) => response.end(archives[asked.push(request.url) - 1]))
    onTestFinished(stop)
    const download = (env) =>
      promisify(execFile)(process.execPath, [CLI, 'download', 'cmin-us', '--workspace', sandbox.workspace], {
        env: { ...process.env, CAUSALSTOCK_GITHUB: url, ...env }
      })
    return { download, asked }
  }

  test('killed between the two, go on without a second download, even after a move', async () => {
    const { download, asked } = await serve(ARCHIVE)
    const killer = sandbox.write('kill.cjs', [
      "const children = require('node:child_process'), { fork } = children",
      'let workers = 0',
      "children.fork = (...args) => (workers++ ? process.kill(process.pid, 'SIGKILL') : fork(...args))",
      "require('node:module').syncBuiltinESMExports()"
    ])
    await expect(download({ NODE_OPTIONS: `--require ${killer}` })).rejects.toMatchObject({ signal: 'SIGKILL' })
    expect(sandbox.json('datasets')).toEqual([])
    sandbox.run('move', sandbox.path('moved'))
    expect(leftOver()).toEqual([])
    cpSync(sandbox.path('moved'), sandbox.workspace, { recursive: true })

    await download()
    expect(asked).toHaveLength(1)
    expect(sandbox.json('datasets')).toMatchObject([{ name: 'cmin-us', prices: 2 }])
    expect(
      open()
        .jobs.list()
        .map(({ status }) => status)
    ).toEqual(['succeeded', 'interrupted'])
    expect(leftOver()).toEqual([])
  })

  test('do not keep an archive that cannot be imported', async () => {
    const { download } = await serve('A page that asks to log in', ARCHIVE)
    await expect(download()).rejects.toThrow(/cmin-us.zip/)
    expect(leftOver()).toEqual([])
    await download()
    expect(sandbox.json('datasets')).toHaveLength(1)
  })
})
