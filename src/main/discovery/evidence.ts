import { mapValues } from 'es-toolkit'
import type { Channel } from '@contract/graphs'
import type { Span } from '../market/split'
import type { Whitening } from '../numerics/whitening'
import { ownParts, responseOf, type Moves, type Response } from './own-moves'
import type { Regressor, Slopes } from './regression'

/** A z² that chance gives once in 20 million tests. */
const BEYOND_DOUBT = 30

/** What each source may pass on, as [source, day]. Nothing in it is fitted to a target, so no target's luck shapes it. */
export type Signals = Record<Channel, Float32Array>
export type Evidence = Record<Channel, Slopes>

/** What the regressions of any span read. */
export interface Variables {
  response: Response
  signals: Signals
  /** Each source's move, less the part of it that earlier days predict. */
  surprise: Float32Array
}

/** A stock's move, and the size of that move, standardised on the training days. */
export function signalsOf({ days, values, present }: Moves, { start, end }: Span): Signals {
  const size = values.map(Math.abs)
  for (let row = 0; row < size.length; row += days) {
    const sizes = size.subarray(row + start, row + end).filter((_, day) => present[row + start + day])
    const mean = sizes.reduce((total, each) => total + each, 0) / sizes.length
    const deviation = Math.sqrt(sizes.reduce((total, each) => total + (each - mean) ** 2, 0) / sizes.length)
    for (let cell = row; cell < row + days; cell++)
      size[cell] = present[cell] && deviation > 1e-6 ? (size[cell] - mean) / deviation : 0
  }
  return { move: values, size }
}

/** Adds to `expected`, which is [target, day], the fitted value from each target's parents. */
function addFitted(expected: Float32Array, { stocks, days }: Moves, signal: Float32Array, slopes: Slopes): void {
  for (const edge of slopes.parents) {
    const lag = Math.floor(edge / stocks ** 2) + 1
    const source = (Math.floor(edge / stocks) % stocks) * days
    const target = (edge % stocks) * days
    for (let day = lag; day < days; day++) expected[target + day] += slopes.effect[edge] * signal[source + day - lag]
  }
}

/**
 * Tells each day's surprises from what earlier days predict. A lead that many stocks share, as Tokyo's do New York's, would pass
 * for their shared surprise, so the whole moves are searched first.
 */
export async function variablesOf(
  { regress }: Regressor,
  targets: Moves,
  signals: Signals,
  whitening: Whitening,
  train: Span
): Promise<Variables> {
  const evident = new Float32Array(targets.values.length)
  addFitted(evident, targets, signals.move, await regress(responseOf(targets), signals.move, train, BEYOND_DOUBT))

  const first = responseOf(targets, ownParts(targets, evident, whitening))
  const expected = new Float32Array(targets.values.length)
  for (const signal of Object.values(signals)) addFitted(expected, targets, signal, await regress(first, signal, train))
  return {
    response: responseOf(targets, ownParts(targets, expected, whitening)),
    signals,
    surprise: signals.move.map((move, cell) => move - evident[cell] * targets.present[cell])
  }
}

/**
 * A stock may pass on its whole move, or only what was new in it. Regressing on the wrong one of the two makes the
 * ends of a chain look linked, so an edge gets the weaker of its two results.
 */
export async function weigh({ regress }: Regressor, variables: Variables, span: Span): Promise<Evidence> {
  const { response, signals, surprise } = variables
  const whole = await regress(response, signals.move, span)
  const { zSquared } = await regress(response, surprise, span)
  return {
    move: { ...whole, zSquared: zSquared.map((value, edge) => Math.min(value, whole.zSquared[edge])) },
    size: await regress(response, signals.size, span)
  }
}

export const recalibrated = (evidence: Evidence, calibrate: (zSquared: number) => number): Evidence =>
  mapValues(evidence, (slopes) => ({ ...slopes, zSquared: slopes.zSquared.map(calibrate) }))
