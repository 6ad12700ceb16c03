import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { eachInSandbox } from '../support/workspaces'

let sandbox
eachInSandbox((fresh) => (sandbox = fresh))

/** The small disk exists only for the shell that mounts it. */
const PRIVATELY = ['unshare', '--map-root-user', '--mount']
const canMount = spawnSync(PRIVATELY[0], [...PRIVATELY.slice(1), 'mount', '-t', 'tmpfs', 'none', 'test']).status === 0
const CANNOT_MOUNT = 'this machine cannot mount a small disk'

/** Keeps the workspace open until it reads a line, as a window does while the disk fills. */
const HOLD_OPEN = `const db = require('${process.cwd()}/node_modules/better-sqlite3')('workspace/workspace.sqlite')
  console.log(db.pragma('user_version').length)
  process.stdin.once('data', () => process.exit(+!db.close()))`

/** Runs the steps on a disk of 60 MB. `fill` takes all of its room. */
function onSmallDisk(steps) {
  const { status, stdout, stderr } = sandbox.shell(
    `set -e
    mkdir workspace; mount -t tmpfs -o size=60m none workspace
    fill() { cat /dev/zero >> workspace/filler 2> /dev/null || true; }
    ${steps}`,
    PRIVATELY
  )
  expect(status, stderr).toBe(0)
  return stdout
}

test('on a full disk, one thing after another can be deleted, and the workspace moved away', ({ skip }) => {
  skip(!canMount, CANNOT_MOUNT)
  const printed = onSmallDisk(`
    cp -r "${process.cwd()}"/test/fixtures/workspaces/format-4/workspace .; causalstock runs
    fill; causalstock delete first; test ! -e workspace/runs/1
    coproc "${process.execPath}" -e "${HOLD_OPEN}"; read <&$COPROC
    fill; causalstock delete walked; echo >&\${COPROC[1]}; wait
    fill; causalstock delete-dataset market --yes
    fill; causalstock move moved; ls workspace`)
  expect(printed).toMatch(/is now in .*moved.\nfiller\n$/)
})

test('on a full disk, a data set larger than the reserve can be deleted, which frees its room', ({ skip }) => {
  skip(!canMount, CANNOT_MOUNT)
  const words = 'profit '.repeat(60)
  const items = Array.from({ length: 30_000 }, (_, index) => `${1_330_000_000 + 3000 * index},A,${words}${index}`)
  sandbox.write('news.csv', ['published,ticker,headline', ...items])
  sandbox.write('prices.csv', ['date,ticker,close', '2012-02-23,A,1', '2012-02-24,A,2'])
  onSmallDisk(`
    causalstock import prices.csv news.csv --dataset large; causalstock import prices.csv --dataset small
    wc -c < workspace/workspace.sqlite > before
    fill; causalstock delete-dataset large --yes; wc -c < workspace/workspace.sqlite > after
    causalstock datasets --json > datasets`)
  const read = (name) => JSON.parse(readFileSync(sandbox.path(name), 'utf8'))
  expect(read('before')).toBeGreaterThan(12e6)
  expect(read('after')).toBeLessThan(1e6)
  expect(read('datasets')).toMatchObject([{ name: 'small', prices: 2 }])
})

test('on a full disk, an old run waits for its conversion and holds nothing up', ({ skip }) => {
  skip(!canMount, CANNOT_MOUNT)
  const printed = onSmallDisk(`
    cp -r "${process.cwd()}"/test/fixtures/workspaces/format-1/workspace .
    mv workspace/runs/1/weights-0.safetensors .; causalstock datasets; mv weights-0.safetensors workspace/runs/1
    fill; causalstock runs
    rm workspace/filler; causalstock explain first S000 --json; ls workspace/runs/1`)
  expect(printed).toMatch(/first: [^]*"probability"[^]*fit.safetensors/)
})
