import { clamp } from 'es-toolkit'
import type { Whitening } from '../numerics/whitening'

/** Standardised returns as [stock, day], with zero where `present` is. */
export interface Moves {
  stocks: number
  days: number
  values: Float32Array
  present: Float32Array
}

/** What edges are tested against. */
export interface Response {
  /** [stock, day]: each move over the day's usual size, with outliers clipped. */
  values: Float32Array
  /** [day]: one over that size. */
  dayWeights: Float32Array
}

/** Huber's constant, in mean absolute moves. */
const CLIP = 1.5
/** RiskMetrics' daily decay. */
const DECAY = 0.94
/** The usual size counts as this many stock-days, so that a few stocks' luck does not pass for a change of regime. */
const STEADYING = 100

const total = (values: Float32Array | Float64Array): number => {
  let sum = 0
  for (const value of values) sum += value
  return sum
}

/** What the other stocks' values of a day say of each one's: u_i − (Σ⁻¹u)_i / Σ⁻¹_ii, in which u_i itself cancels. */
function fromOthers(values: Float32Array, days: number, { ownPrecision, factors, factorCount }: Whitening) {
  const shared = new Float32Array(values.length)
  const ownShares = new Float64Array(ownPrecision.length)
  // The factors are orthogonal, so Σ⁻¹ = (I − F·Fᵀ)² = I − Σ_k (2 − |f_k|²)·f_k·f_kᵀ.
  for (let factor = 0; factor < factorCount; factor++) {
    const loadings = ownPrecision.map((_, stock) => factors[stock * factorCount + factor])
    const length = total(loadings.map((loading) => loading ** 2))
    if (!length) continue
    const level = new Float64Array(days)
    loadings.forEach((loading, stock) => {
      for (let day = 0; day < days; day++) level[day] += (2 - length) * loading * values[stock * days + day]
    })
    loadings.forEach((loading, stock) => {
      ownShares[stock] += (2 - length) * loading ** 2
      for (let day = 0; day < days; day++) shared[stock * days + day] += loading * level[day]
    })
  }
  ownShares.forEach((own, stock) => {
    for (let cell = stock * days; cell < (stock + 1) * days; cell++)
      shared[cell] = (shared[cell] - own * values[cell]) / (1 - own)
  })
  return shared
}

/**
 * Each move less what the other stocks' surprises of that day say of it. Taking out what was `expected` of them keeps
 * their leaders from showing up as its own, and clipping them keeps their own news out.
 */
export function ownParts({ days, values, present }: Moves, expected: Float32Array, whitening: Whitening): Float32Array {
  const precisionAt = (cell: number) => whitening.ownPrecision[Math.floor(cell / days)]
  const surprises = values.map((move, cell) => (move - expected[cell]) * present[cell] * precisionAt(cell))
  const clipped = fromOthers(surprises, days, whitening).map(
    (shared, cell) => present[cell] * (shared + clamp(surprises[cell] - shared, -CLIP, CLIP))
  )
  return fromOthers(clipped, days, whitening).map(
    (shared, cell) => present[cell] * (values[cell] - shared / precisionAt(cell))
  )
}

/** One over the recent size of all stocks' moves, against their usual size. Without it, one crisis outweighs years. */
function dayWeightsOf({ stocks, days, present }: Moves, values: Float32Array): Float32Array {
  const sizes = new Float64Array(days)
  const counts = new Float64Array(days)
  for (let stock = 0; stock < stocks; stock++) {
    for (let day = 0; day < days; day++) {
      sizes[day] += Math.abs(values[stock * days + day])
      counts[day] += present[stock * days + day]
    }
  }
  const usual = total(sizes) / total(counts) || 1
  let size = 0
  let count = 0
  return Float32Array.from(sizes, (_, day) => {
    size = DECAY * size + sizes[day] / usual
    count = DECAY * count + counts[day]
    return (count + STEADYING) / (size + STEADYING)
  })
}

/** Scaled so that a small shift in the moves shifts the result by as much, which keeps a slope on it an effect. */
function clipInPlace(row: Float32Array, present: Float32Array): void {
  const count = total(present)
  const limit = (CLIP * total(row.map(Math.abs))) / count
  const within = total(present.filter((_, day) => Math.abs(row[day]) < limit))
  row.set(row.map((move) => (within ? (clamp(move, -limit, limit) * count) / within : 0)))
}

/**
 * Turning over a day's moves turns over that day's response and changes no other. So where nothing leads a stock, its
 * response is as likely up as down whatever came before, in a crisis too.
 */
export function responseOf(moves: Moves, parts = moves.values): Response {
  const { days, present } = moves
  const dayWeights = dayWeightsOf(moves, parts)
  const values = parts.map((move, cell) => move * dayWeights[cell % days])
  for (let row = 0; row < values.length; row += days)
    clipInPlace(values.subarray(row, row + days), present.subarray(row, row + days))
  return { values, dayWeights }
}
