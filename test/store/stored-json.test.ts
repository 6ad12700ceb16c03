import { expect, onTestFinished, test } from 'vitest'
import { openStore } from '../../src/main/store/database'
import { listDatasets } from '../../src/main/store/datasets'
import { recentJobs } from '../../src/main/store/jobs'
import { readStatements } from '../../src/main/store/priors'
import { findRun, listEpochs, listRuns, saveEpoch } from '../../src/main/store/runs'
import { listScorers } from '../../src/main/store/scores'
import { eachInSandbox } from '../support/workspaces'

let sandbox
let store
eachInSandbox((fresh) => {
  sandbox = fresh
  sandbox.copyIn()
  store = openStore(sandbox.workspace)
  onTestFinished(() => store.db.close())
})

const readFirst = () => findRun(store, 'first')

test.each([
  [
    `runs SET settings = json_set(settings, '$.lags', 'five')`,
    readFirst,
    /settings of the run "first".*lags: .*number/
  ],
  [
    `runs SET settings = json_remove(settings, '$.seeds')`,
    readFirst,
    /settings of the run "first".*seeds: it is missing/
  ],
  [`runs SET split = json_remove(split, '$.test')`, readFirst, /split of the run "first".*test: it is missing/],
  [`runs SET walk = '{"every":'`, readFirst, /walk of the run "first" is damaged \(it cannot be read\)/],
  [`epochs SET figures = '[]'`, () => listEpochs(store, 1), /a run's epochs/],
  [`scorers SET facts = json_remove(facts, '$.width')`, () => listScorers(store, 1), /scorer \d.*width/],
  [`jobs SET notes = '{}'`, () => recentJobs(store), /notes of job \d+.*must be a list/],
  [`dataset_versions SET totals = 'null'`, () => listDatasets(store), /totals of "market"/],
  [`prior_versions SET statements = substr(statements, 1, 30)`, () => readStatements(store, 1), /a prior's statements/]
])('after UPDATE %s, the error names the record and a remedy', (harm, read, message) => {
  read()
  store.db.exec(`UPDATE ${harm}`)
  expect(read).toThrow(message)
  expect(read).toThrow(/is damaged .* Restore a backup/)
})

test('a setting that no longer exists, or a figure that is not a number, is no damage', () => {
  const before = listRuns(store)
  store.db.exec(`UPDATE runs SET settings = json_set(settings, '$.retired', 1)`)
  expect(listRuns(store)).toEqual(before)

  const epoch = { ...listEpochs(store, 1)[0], validAccuracy: NaN }
  saveEpoch(store, 1, epoch)
  expect(listEpochs(store, 1)[0]).toEqual(epoch)
})
