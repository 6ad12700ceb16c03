import { fork } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { expect, test } from 'vitest'
import { MARKETS, plantMarket } from '../../../bench/planted-market.ts'
import { backtestRequest } from '../../../src/main/contract/results'
import { recordShown } from '../../../src/main/features/results/showing'
import { openStore } from '../../../src/main/store/database'
import { writeInTurn } from '../../../src/main/store/write-in-turn'
import { QUICK, useSandbox } from '../../support/sandbox'

const sandbox = useSandbox()
const traces = ({ db }) => ['test_looks', 'journal'].map((table) => db.prepare(`SELECT * FROM ${table}`).all().length)

test("the window's queries write nothing, and their answers leave one trace each when they are shown", async () => {
  const { prices } = plantMarket({ ...MARKETS.linear, stocks: 4, days: 300 }, 1, sandbox.folder)
  sandbox.run('import', prices, '--dataset', 'm')
  sandbox.run('train', '--dataset', 'm', '--run', 'r', ...QUICK)
  const store = openStore(sandbox.workspace)
  const worker = fork('out/main/queries.js', [sandbox.workspace], { serialization: 'advanced', execArgv: [] })
  const answers = []
  for (const name of ['runs.evaluate', 'runs.breakdown', 'runs.skill', 'runs.backtest', 'forecasts.list']) {
    worker.send({ id: 1, name, input: backtestRequest.parse({ run: 'r' }) })
    const [{ reply }] = await once(worker, 'message')
    answers.push(reply)
  }
  const before = traces(store)
  for (const answer of [...answers, ...answers]) recordShown(store, answer)
  const after = traces(store)
  store.db.close()
  worker.disconnect()
  await once(worker, 'exit')

  expect(answers.filter(({ failure }) => failure)).toEqual([])
  expect(before).toEqual([0, 0])
  // The model and its portfolio; tomorrow's forecast.
  expect(after).toEqual([2, 1])
  expect(existsSync(sandbox.path('workspace', 'workspace.sqlite-wal'))).toBe(false)
})

test("a write waits for another process's without blocking, and other failures are not retried", async () => {
  const store = openStore(sandbox.path('busy'))
  const importer = openStore(sandbox.path('busy'))
  importer.db.exec('BEGIN IMMEDIATE')
  const written = writeInTurn(
    store,
    () => store.db.prepare("INSERT INTO cell_results VALUES ('a', '{}')").run().changes
  )
  importer.db.exec('COMMIT')
  expect(await written).toBe(1)
  await expect(writeInTurn(store, () => store.db.exec("INSERT INTO cell_results VALUES ('a', '{}')"))).rejects.toThrow(
    /UNIQUE/
  )
  expect(store.db.pragma('busy_timeout', { simple: true })).toBe(importer.db.pragma('busy_timeout', { simple: true }))
  for (const { db } of [store, importer]) db.close()
})
