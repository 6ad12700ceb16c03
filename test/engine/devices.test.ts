import * as tf from '@tensorflow/tfjs-core'
import { beforeAll, describe, expect, test } from 'vitest'
import { MARKETS, plantMarket } from '../../bench/planted-market.ts'
import { hasEngines } from '../../scripts/test-engines.ts'
import { cpuEngine } from '../../src/main/engine/cpu'
import { openWebGpu } from '../../src/main/engine/webgpu/engine'
import { fastestOf } from '../../src/main/features/runs/engine-choice'
import { trainStoredMembers } from '../../src/main/features/runs/members'
import { inputsOf } from '../../src/main/features/runs/run-inputs'
import { withFallback } from '../../src/main/features/runs/tasks'
import { Random } from '../../src/main/numerics/random'
import { openStore } from '../../src/main/store/database'
import { RunFiles } from '../../src/main/store/run-files'
import { findRun, insertRun } from '../../src/main/store/runs'
import { defineProblem } from '../../src/main/training/problem'
import { trialStep } from '../../src/main/training/trial-step'
import { expectClose, onEngine, randomValues } from '../support/engines'
import { smallProblem } from '../support/markets'
import { useSandbox } from '../support/sandbox'

const sandbox = useSandbox()
const SMALL = ['--dataset', 'm', '--epochs', '6', '--set', 'seeds=2', '--set', 'decoys=1']
const forecastsOf = (run) => ({
  probability: sandbox
    .table('predict', run)
    .sort((a, b) => a.ticker.localeCompare(b.ticker))
    .map((row) => Number(row.probability))
})

describe.skipIf(!hasEngines)('with the test engines (skipped until npm run test:engines has run)', () => {
  beforeAll(() => {
    sandbox.run(
      'import',
      plantMarket({ ...MARKETS.linear, stocks: 5, days: 300 }, 1, sandbox.folder).prices,
      '--dataset',
      'm'
    )
    sandbox.run('train', '--run', 'cpu', ...SMALL)
  })

  test.each(['webgpu', 'tensorflow'])(
    'a run trained on %s says so, and forecasts as one trained on the CPU does',
    (engine) => {
      expect(sandbox.json('train', '--run', engine, '--engine', engine, ...SMALL)).toMatchObject({
        engine,
        warnings: [expect.stringMatching(/ran on no GPU/)]
      })
      expectClose(forecastsOf(engine), forecastsOf('cpu'), 1e-3)
    }
  )

  test('a software adapter is listed, and is no GPU', () =>
    expect(sandbox.json('engines')).toMatchObject(
      ['cpu', 'webgpu', 'tensorflow'].map((engine) => ({ engine, available: true, isGpu: false }))
    ))

  test('training goes on from its checkpoint on the CPU when the device is lost', async () => {
    const store = openStore(sandbox.workspace)
    const { engine } = await openWebGpu()
    const notes = []
    const whole = findRun(store, 'cpu')
    insertRun(store, { ...whole, name: 'lost', settings: { ...whole.settings, seeds: 1 } })
    const run = findRun(store, 'lost')
    const { observations } = inputsOf(store, whole)
    const problem = defineProblem(observations, [], run.split, run.settings)
    const files = new RunFiles(store, run.id)
    const steps = { webgpu: 0, cpu: 0 }
    const onStep = ({ name }) => {
      // Long enough for a checkpoint to fall due at the end of this epoch.
      if (++steps[name] === 15 && name === 'webgpu') Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1100)
      if (name === 'webgpu' && steps[name] === 30) engine.device.destroy()
    }
    await withFallback(engine, (note) => notes.push(note))((chosen) =>
      trainStoredMembers(chosen, run, problem, { index: 0, count: 1 }, { store, report() {} }, () => onStep(chosen))
    )
    expect(notes).toEqual([expect.stringMatching(/webgpu engine failed.*on the CPU/)])
    expect(steps.cpu).toBeLessThan(50)
    const graphOf = (own) => ({ weights: own.readWeights(0)['graph.weights'] })
    expectClose(graphOf(files), graphOf(new RunFiles(store, whole.id)), 0.01)
    store.db.close()
  })

  test('tensors are spread over small buffers, and one that fits in none is refused', async () => {
    const { engine } = await openWebGpu(4096)
    const programOf = (side) => ({
      inputs: { a: [side, side], b: [side, side] },
      state: {},
      run: ({ a, b }) => ({ outputs: { c: tf.add(tf.matMul(a, b), a) } })
    })
    const values = randomValues(programOf(30).inputs, Random.seeded(1))
    expectClose(await onEngine(programOf(30), values, engine), await onEngine(programOf(30), values))
    await expect(engine.compile(programOf(40))).rejects.toThrow(/larger than this adapter's buffers/)
  })
})

test('the trial passes over an engine that fails, is wrong or is slow', async () => {
  const problem = smallProblem('default')
  const answering = (run) => ({ compile: async () => ({ write() {}, run, dispose() {} }) })
  const { loss } = await trialStep(cpuEngine, problem)
  const [broken, wrong, right] = [
    () => Promise.reject(new Error('Lost')),
    () => ({ loss: [2 * loss] }),
    () => ({ loss: [loss] })
  ].map(answering)
  const slow = answering(() => new Promise((resolve) => setTimeout(resolve, 200, { loss: [loss] })))
  expect(await fastestOf([broken, wrong, slow], problem)).toBe(cpuEngine)
  expect(await fastestOf([broken, right], problem)).toBe(right)
})
