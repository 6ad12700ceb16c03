import { expect, test } from 'vitest'
import { record } from '../../src/main/engine/recorder'
import { compileGraph } from '../../src/main/engine/webgpu/compiler'
import { BASELINES } from '../../src/main/model/presets'
import { stepProgram } from '../../src/main/training/programs'
import { smallProblem } from '../support/markets'

const placesIn = (code, pattern) => new Set([...code.matchAll(pattern)].map(([, place]) => place))

// A software adapter runs workgroups nearly in order, so it would seldom show such a race.
test.each([
  ['default', {}],
  ['paper', { hidden: 200, encoding: 200 }],
  ['default', BASELINES['adv-alstm']],
  ['default', BASELINES.dtml]
])('no kernel of the %s preset, variant %#, touches what another in its dispatch writes', (preset, settings) => {
  const program = stepProgram(smallProblem(preset, { settings }))
  const limits = { pageValues: 2 ** 20, bindable: 8 }
  const { shaders } = compileGraph(record(program), { ...program.inputs, ...program.state }, limits)
  const dispatches = shaders.map(({ code }) => code.split('let group =').slice(1))
  expect(dispatches.flat().length).toBeGreaterThan(shaders.length)
  for (const kernels of dispatches)
    for (const [at, kernel] of kernels.entries()) {
      const written = placesIn(kernel, /(page\d+\[\d+)u[^\]]*\] = /g)
      expect(written.size).toBeGreaterThan(0)
      expect([...written.intersection(placesIn(kernels.toSpliced(at, 1).join(), /(page\d+\[\d+)u/g))]).toEqual([])
    }
})
