import {
  chmodSync,
  existsSync,
  lstatSync,
  readFileSync,
  readlinkSync,
  statSync,
  symlinkSync,
  writeFileSync
} from 'node:fs'
import { expect, test } from 'vitest'
import { saveContent } from '../../../src/main/features/exports/saving'
import { openStore } from '../../../src/main/store/database'
import { partialIn, sweepPartials } from '../../../src/main/store/partials'
import { eachInSandbox, filesIn } from '../../support/workspaces'

let sandbox
eachInSandbox((fresh) => (sandbox = fresh))

const save = (name, content = 'New') => saveContent({ folder: sandbox.workspace }, sandbox.path(name), content)
const read = (name) => readFileSync(sandbox.path(name), 'utf8')
const partials = () => filesIn(sandbox.folder).filter((name) => name.endsWith('partial'))

test("the workspace's own files are refused, by any path, and the user's beside them are not", async () => {
  sandbox.copyIn()
  openStore(sandbox.workspace).db.close()
  symlinkSync('workspace', sandbox.path('alias'))
  symlinkSync('workspace/workspace.sqlite', sandbox.path('report.html'))
  symlinkSync('alias/workspace.sqlite-wal', sandbox.path('dangling.html'))
  const own = [
    'workspace.sqlite-shm',
    'runs/1/fit.safetensors',
    'runs/1/checkpoint-0.safetensors',
    'backups/format-4.sqlite'
  ]
  for (const name of ['report.html', 'dangling.html', ...own.map((each) => `alias/${each}`)])
    await expect(save(name), name).rejects.toThrow(/workspace's own files/)
  for (const name of ['workspace/report.html', 'workspace/runs/1/report.html'])
    expect(read(await save(name).then(() => name))).toBe('New')

  expect(sandbox.refusal('report', 'first', '--out', sandbox.path('workspace/workspace.sqlite'))).toMatch(/own files/)
  expect(sandbox.json('runs')).toHaveLength(2)
})

test("a backup's files are refused too, and a file of the same name elsewhere is not", async () => {
  sandbox.copyIn()
  const stored = ['workspace.sqlite', 'runs/1/fit.safetensors', 'backups/format-4.sqlite']
  for (const name of stored) sandbox.write(`backup/${name}`, 'Old')
  for (const name of stored) await expect(save(`backup/${name}`), name).rejects.toThrow(/workspace's own files/)
  sandbox.write('models/mine/fit.safetensors', 'Old')
  await save('models/mine/fit.safetensors')
  expect(read('models/mine/fit.safetensors')).toBe('New')
})

test('a link stays a link, and the file behind it keeps its permissions', async () => {
  chmodSync(sandbox.write('shared/old.csv', 'Old'), 0o600)
  for (const name of ['old.csv', 'new.csv']) {
    symlinkSync(`shared/${name}`, sandbox.path(name))
    await save(name)
    expect([readlinkSync(sandbox.path(name)), read(`shared/${name}`)]).toEqual([`shared/${name}`, 'New'])
  }
  expect(statSync(sandbox.path('old.csv')).mode & 0o777).toBe(0o600)
})

test('a save that fails half way leaves the old file and no other', async () => {
  sandbox.write('table.csv', 'Old')
  function* rows() {
    yield 'A first row'
    throw new Error('No second')
  }
  await expect(save('table.csv', rows())).rejects.toThrow('No second')
  expect([read('table.csv'), filesIn(sandbox.folder)]).toEqual(['Old', ['table.csv']])
})

test('what a killed save left is swept away, and what a live one is writing is not', () => {
  sandbox.copyIn()
  expect(sandbox.killedAtRename(/\.onnx$/, 'onnx', 'first', '--out', sandbox.path('a.onnx')).signal).toBe('SIGKILL')
  expect(partials()).toHaveLength(1)
  using live = partialIn(sandbox.workspace, sandbox.folder)
  writeFileSync(live.path, 'Half')
  sweepPartials(sandbox.workspace)
  expect(partials().map((name) => sandbox.path(name))).toEqual([live.path])
})

// The links lead to devices from the sandbox, so that a fault replaces a link and not the system's own.
test.skipIf(process.platform !== 'linux')('--out writes into pipes, devices and standard output', () => {
  sandbox.copyIn()
  const { status, stderr } = sandbox.shell(`set -e
    mkfifo pipe; ln -s /dev/null null; ln -s /dev/stdout out; echo Earlier > log
    timeout 60 cat pipe > piped & causalstock onnx first --out pipe; wait
    causalstock onnx first --out null
    causalstock onnx first --out out >> log
    (echo Earlier; cat piped) | cmp - log`)
  expect(status, stderr).toBe(0)
  expect(statSync(sandbox.path('piped')).size).toBeGreaterThan(1000)
  expect(lstatSync(sandbox.path('pipe')).isFIFO()).toBe(true)
  expect(readlinkSync(sandbox.path('null'))).toBe('/dev/null')
})

test.skipIf(!existsSync('/dev/full')).each([
  // The first two print one piece, of which the system takes a part.
  ['head -c 511900 /dev/zero > out; ulimit -f 500; causalstock runs --json >> out', /larger than/],
  ['head -c 511990 /dev/zero > out; ulimit -f 500; causalstock --help >> out', /larger than/],
  ['causalstock export prices --dataset market > /dev/full', /the disk is full/]
])('output that does not all arrive is a failure: %s', (line, cause) => {
  sandbox.copyIn()
  openStore(sandbox.workspace).db.close()
  const { status, stderr } = sandbox.shell(line)
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^Error: The output is incomplete/)])
  expect(stderr).toMatch(cause)
})
