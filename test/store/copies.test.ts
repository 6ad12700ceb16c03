import { spawnSync } from 'node:child_process'
import { cpSync, existsSync, lstatSync, readFileSync, renameSync, rmSync, symlinkSync, truncateSync } from 'node:fs'
import Database from 'better-sqlite3'
import { describe, expect, test } from 'vitest'
import { downgrade, move, openWorkspace, restore } from '../../src/main/features/workspace/workspace'
import { backUpWorkspace } from '../../src/main/store/copies'
import { openStore } from '../../src/main/store/database'
import { damagedRuns } from '../../src/main/store/run-check'
import { listRuns } from '../../src/main/store/runs'
import { QUICK } from '../support/sandbox'
import { eachInSandbox, filesIn } from '../support/workspaces'

let sandbox
eachInSandbox((fresh) => (sandbox = fresh))

function withStore(folder, use) {
  const store = openStore(folder)
  try {
    return use(store)
  } finally {
    store.db.close()
  }
}
const backUp = (name = 'backup') => withStore(sandbox.workspace, (store) => backUpWorkspace(store, sandbox.path(name)))
const notesOf = (folder) => withStore(folder, (store) => listRuns(store).map(({ note }) => note))
const noteOnRuns = (note) => withStore(sandbox.workspace, ({ db }) => db.prepare('UPDATE runs SET note = ?').run(note))
const partials = () => filesIn(sandbox.folder).filter((name) => /partial|\.note$|owners\//.test(name))

describe("the user's own files in the workspace's folder", () => {
  const THEIRS = ['backups/x', 'models/x', 'owners/x', 'runs/1/x', 'runs/3/results.safetensors', 'runs/4', 'window/x']
  const plant = (names) => names.forEach((name) => sandbox.write(`workspace/${name}`, name))

  test('are all that is left after training, deleting and moving', () => {
    sandbox.copyIn()
    plant([...THEIRS, 'window/bounds.json'])
    sandbox.run('train', '--dataset', 'market', '--run', 'new', ...QUICK)
    sandbox.run('delete', 'first')
    sandbox.run('move', sandbox.path('moved'))
    expect(filesIn(sandbox.workspace)).toEqual(THEIRS)
    for (const name of THEIRS) expect(readFileSync(sandbox.path('workspace', name), 'utf8')).toBe(name)
    expect(filesIn(sandbox.path('moved'))).toEqual(
      expect.arrayContaining(['backups/format-4.sqlite', 'runs/5/results.safetensors', 'window/bounds.json'])
    )
  })

  test('stay in place through a restore, and out of a backup', () => {
    sandbox.copyIn()
    plant(['runs/1/x', 'runs/notes/x'])
    backUp()
    restore(sandbox.workspace, sandbox.path('backup'))
    const theirs = (folder) => filesIn(folder).filter((name) => name.endsWith('/x'))
    expect([theirs(sandbox.workspace), theirs(sandbox.path('backup'))]).toEqual([['runs/1/x', 'runs/notes/x'], []])
  })

  test('survive a copy that fails, even one put in its folder meanwhile', () => {
    const failing = () => {
      sandbox.write('backup/x', 'Mine')
      throw new Error('The disk was unplugged')
    }
    const store = { folder: sandbox.workspace, db: { prepare: failing } }
    expect(() => backUpWorkspace(store, sandbox.path('backup'))).toThrow(/unplugged/)
    expect(filesIn(sandbox.folder)).toEqual(['backup/x'])
  })
})

describe('a move', () => {
  test.each(['workspace/owners/x', 'workspace/window/x', 'workspace/runs/x', 'link/owners/x', 'link/backups/..x'])(
    'to %s is refused',
    (target) => {
      sandbox.copyIn()
      symlinkSync(sandbox.workspace, sandbox.path('link'))
      const before = filesIn(sandbox.workspace)
      expect(() => move(sandbox.workspace, sandbox.path(target))).toThrow(/inside the workspace's own folders/)
      expect(filesIn(sandbox.workspace)).toEqual(before)
    }
  )

  test('flushes every copy before it removes an original', ({ skip }) => {
    skip(spawnSync('strace', ['true']).status !== 0, 'this machine cannot trace system calls')
    sandbox.copyIn()
    const trace = ['strace', '-fy', '--seccomp-bpf', '-e', 'trace=fsync,unlink,unlinkat', '-o', 'trace']
    expect(sandbox.shell('causalstock move moved', trace).status).toBe(0)
    const calls = readFileSync(sandbox.path('trace'), 'utf8')
    const removal = calls.search(/unlink.*workspace\/(workspace.sqlite"|runs)/)
    expect(removal).toBeGreaterThan(0)
    const flushed = calls.slice(0, removal).match(/(?<=fsync.*\/moved(\/[^/]*partial)?\/)(?!causalstock-)[^>\n]+/g)
    expect(flushed).toEqual(expect.arrayContaining([...filesIn(sandbox.path('moved')), 'runs/1']))
    expect(calls.slice(0, removal)).toContain('/moved>')
  })
})

describe('a backup', () => {
  test('holds the files themselves when runs/ is a link, and a restore keeps the link', () => {
    sandbox.copyIn()
    renameSync(sandbox.path('workspace/runs'), sandbox.path('large-disk'))
    symlinkSync('../large-disk', sandbox.path('workspace/runs'))
    const runFiles = filesIn(sandbox.path('large-disk'))
    expect(backUp()).toEqual([])
    for (const run of ['1', '2']) rmSync(sandbox.path('large-disk', run), { recursive: true })
    expect(restore(sandbox.workspace, sandbox.path('backup')).damaged).toEqual([])
    expect(lstatSync(sandbox.path('workspace/runs')).isSymbolicLink()).toBe(true)
    expect(filesIn(sandbox.path('large-disk'))).toEqual(runFiles)
  })

  test('names a run that lacks a file, both ways, and keeps the rest', () => {
    sandbox.copyIn()
    rmSync(sandbox.path('workspace/runs/2/results.safetensors'))
    for (const command of ['backup', 'restore']) {
      const { status, stderr } = sandbox.attempt(command, sandbox.path('backup'))
      expect(stderr).toMatch(/^Warning: The run "\w+" cannot be used: results.safetensors is missing.\n$/)
      expect(status).toBe(2)
    }
    expect(sandbox.table('predict', 'first').length).toBeGreaterThan(0)
  })

  test.each(['results', 'fit', 'weights-0'])('whose %s is cut short names that run alone', (name) => {
    sandbox.copyIn()
    backUp()
    const file = sandbox.path(`backup/runs/1/${name}.safetensors`)
    truncateSync(file, lstatSync(file).size - 1)
    expect(restore(sandbox.workspace, sandbox.path('backup')).damaged).toEqual([
      `The run "first" cannot be used: ${name}.safetensors is cut short or unreadable.`
    ])
  })

  test('of format 1, whose runs have no fit, is whole before and after its migration', () => {
    cpSync('test/fixtures/workspaces/format-1/workspace', sandbox.path('old'), { recursive: true })
    expect(restore(sandbox.workspace, sandbox.path('old')).damaged).toEqual([])
    expect(backUp()).toEqual([])
  })

  test('that is killed leaves nothing in its folder', () => {
    sandbox.copyIn()
    expect(sandbox.killedAtRename(/backup\/runs$/, 'backup', sandbox.path('backup')).stderr).toMatch(/SIGKILL/)
    expect(filesIn(sandbox.path('backup'))).toEqual([])
  })
})

test.each([
  ['before its copy is complete', /staged$/, 'after'],
  ['when only the database has left', /replaced-.*safetensors$/, 'before'],
  ['when everything has left', /cleared$/, 'before'],
  ['when half of the runs have arrived', /workspace\/runs\/2\//, 'before']
])('a restore that is killed %s finishes or rolls back', (_, rename, note) => {
  sandbox.copyIn()
  noteOnRuns('before')
  backUp()
  noteOnRuns('after')
  expect(sandbox.killedAtRename(rename, 'restore', sandbox.path('backup')).signal).toBe('SIGKILL')

  const { stdout, stderr } = sandbox.attempt('runs', '--json')
  expect(JSON.parse(stdout).map((run) => run.note)).toEqual([note, note])
  expect(withStore(sandbox.workspace, damagedRuns)).toEqual([])
  expect(partials()).toEqual([])
  if (note === 'after') return expect(stderr).toBe('')
  const [, replaced] = /cut short has been finished. What was there before is in (.*)\.\n/.exec(stderr)
  expect([notesOf(replaced), withStore(replaced, damagedRuns)]).toEqual([['after', 'after'], []])
})

describe('going back to an older format', () => {
  const rowsOf = (db) =>
    db
      .prepare("SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY name")
      .pluck()
      .all()
      .map((table) => db.prepare(`SELECT * FROM ${table}`).all())
  function contentsOf(folder) {
    const db = new Database(`${folder}/workspace.sqlite`)
    const database = [db.pragma('user_version'), db.pragma('integrity_check'), rowsOf(db)]
    db.close()
    return [database, filesIn(`${folder}/runs`).map((name) => readFileSync(`${folder}/runs/${name}`, 'base64'))]
  }

  test.each([1, 4])('gives format %i as it was, though a log was left, and keeps the later work', (format) => {
    sandbox.copyIn(format)
    const original = contentsOf(sandbox.workspace)
    // A copy of an open workspace is what a process that never closed it leaves.
    const { db } = openWorkspace(sandbox.workspace)
    db.exec("UPDATE runs SET note = 'later'")
    const left = sandbox.path('left')
    cpSync(sandbox.workspace, left, { recursive: true })
    db.close()
    expect(existsSync(`${left}/workspace.sqlite-wal`)).toBe(true)

    const { done, damaged } = downgrade(left)
    expect([damaged, existsSync(`${left}/workspace.sqlite-wal`)]).toEqual([[], false])
    expect(contentsOf(left)).toEqual(original)
    restore(left, /before is in (.*)\.$/.exec(done)[1])
    expect(notesOf(left)).toContain('later')
    expect(downgrade(left).done).toContain(`format ${format}`)
  })

  test('is a command, which names a run deleted since and refuses a format that was not kept', () => {
    sandbox.copyIn()
    sandbox.run('delete', 'first')
    expect(sandbox.refusal('downgrade', '--to', '1')).toMatch(/no copy of format 1. It has: 4/)
    const { stdout, stderr } = sandbox.attempt('downgrade')
    expect([stdout, stderr]).toEqual([expect.stringMatching(/back in format 4/), expect.stringMatching(/run "first"/)])
    expect(sandbox.refusal('downgrade')).toMatch(/no copy of an older format/)
  })
})
