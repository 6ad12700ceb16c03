import { cpSync, readFileSync, rmSync, statSync, truncateSync } from 'node:fs'
import { expect, test } from 'vitest'
import { fitOfRun } from '../../src/main/features/runs/run-fit'
import { openStore } from '../../src/main/store/database'
import { RunFiles } from '../../src/main/store/run-files'
import { findRun } from '../../src/main/store/runs'
import { eachInSandbox, filesIn } from '../support/workspaces'

let sandbox
eachInSandbox((fresh) => (sandbox = fresh))

const HARMS = {
  missing: (file) => rmSync(file),
  empty: (file) => truncateSync(file, 0),
  'cut by a byte': (file) => truncateSync(file, statSync(file).size - 1)
}

test.each(Object.keys(HARMS))(
  'a file that is %s is an error that names the run, the file and a remedy',
  async (harm) => {
    sandbox.copyIn()
    const store = openStore(sandbox.workspace)
    const fit = async () => fitOfRun(store, findRun(store, 'first'))
    const readers = { 'weights-0': fit, fit, results: async () => new RunFiles(store, 1).readForecasts() }
    for (const [name, read] of Object.entries(readers)) {
      HARMS[harm](sandbox.path(`workspace/runs/1/${name}.safetensors`))
      await expect(read()).rejects.toThrow(new RegExp(`"first" cannot be used.*${name}.safetensors is .*from a backup`))
    }
  }
)

test('a new run with no verdict on its skill does not have its lost fit worked out again', () => {
  sandbox.copyIn()
  sandbox.run('train', '--dataset', 'market', '--run', 'new', '--epochs', '1', '--set', 'seeds=1')
  const store = openStore(sandbox.workspace)
  store.db.exec("UPDATE runs SET skill = NULL WHERE name = 'new'")
  const run = findRun(store, 'new')
  rmSync(sandbox.path(`workspace/runs/${run.id}/fit.safetensors`))
  sandbox.run('runs')
  expect(() => fitOfRun(store, run)).toThrow(/"new" cannot be used.*fit.safetensors is missing/)
})

test('a run that is killed as it saves, and whose checkpoint is cut short, resumes to the same result', () => {
  sandbox.copyIn()
  const training = (run) => ['train', '--dataset', 'market', '--run', run, '--epochs', '3', '--set', 'seeds=1']
  sandbox.run(...training('whole'))
  expect(sandbox.killedAtRename(/weights-0/, ...training('broken')).stderr).toMatch(/SIGKILL/)
  expect(filesIn(sandbox.workspace).filter((name) => name.endsWith('partial'))).toEqual([])
  for (const name of ['checkpoint-0', 'fit']) {
    const file = sandbox.path(`workspace/runs/4/${name}.safetensors`)
    cpSync(sandbox.path('workspace/runs/3/weights-0.safetensors'), file)
    HARMS['cut by a byte'](file)
  }
  sandbox.run('resume', 'broken')
  const contents = (run) =>
    filesIn(sandbox.path('workspace/runs', run)).map((name) => [
      name,
      readFileSync(sandbox.path('workspace/runs', run, name), 'base64')
    ])
  expect(contents('4')).toEqual(contents('3'))
})
