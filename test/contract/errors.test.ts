import { mkdirSync, readFileSync, symlinkSync } from 'node:fs'
import { attempt } from 'es-toolkit'
import { expect, test } from 'vitest'
import { calls } from '@contract/calls'
import { toFailure } from '@contract/errors'
import { trainRequest } from '@contract/runs'
import { eachInSandbox } from '../support/workspaces'

let sandbox
eachInSandbox((fresh) => (sandbox = fresh))

const RAW = /Invalid|Too (small|big)|expected|received|Unrecognized|undefined|\bE[A-Z]{4,}\b/
const messageOf = (action) => toFailure(attempt(action)[0]).message

test.each([
  [{ seed: 1.5 }, 'The value for seed is not allowed: it must be a whole number.'],
  [{ preset: 'x' }, 'The value for preset is not allowed: it must be one of default, paper.'],
  [{ dataset: undefined }, 'The value for dataset is not allowed: it is missing.'],
  [{ settings: { epochs: 'many' } }, 'The value for epochs is not allowed: it must be a number.'],
  [{ run: 'x'.repeat(101) }, 'The value for run is not allowed: it must have at most 100 characters.'],
  [{ testFrom: '1/2/24' }, 'The value for testFrom is not allowed: it must be a date such as 2024-03-15.']
])('%o is refused in plain words', (change, message) => {
  expect(messageOf(() => trainRequest.parse({ dataset: 'a', run: 'b', ...change }))).toBe(message)
})

test("no field of any call is refused in the validator's words", () => {
  const wrong = [undefined, null, NaN, -1e9, 1e9, 0.5, '', 'x', [], [null], { x: 1 }]
  const messages = Object.values(calls)
    .flatMap(({ input }) => [input, ...Object.values(input.shape ?? {})])
    .flatMap((schema) => wrong.flatMap((value) => schema.safeParse(value).error?.issues ?? []))
    .map(({ message }) => message)
  expect(messages.length).toBeGreaterThan(1000)
  expect([...new Set(messages)].filter((message) => RAW.test(message))).toEqual([])
})

test("a path that cannot be used is named, without the system's codes", () => {
  const file = sandbox.write('file', '')
  symlinkSync('loop', sandbox.path('loop'))
  const messages = [
    () => readFileSync(sandbox.path('none')),
    () => readFileSync(`${file}/x`),
    () => readFileSync(sandbox.folder),
    () => readFileSync(sandbox.path('loop')),
    () => mkdirSync(file)
  ].map(messageOf)
  sandbox.copyIn()
  for (const out of [sandbox.folder, `${file}/x`, sandbox.path('none/x')])
    messages.push(sandbox.refusal('onnx', 'first', '--out', out))
  messages.push(sandbox.refusal('backup', file), sandbox.refusal('move', `${file}/x`))
  expect(messages.filter((message) => RAW.test(message))).toEqual([])
  expect(messages[0]).toBe(
    `${sandbox.path('none')} cannot be used: there is no such file or folder. Check the path and try again.`
  )
})
