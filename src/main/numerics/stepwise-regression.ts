import { inverse, Matrix } from 'ml-matrix'

const MAX_PARENTS = 30
/** A candidate with less of its variance left than this is a copy of the chosen ones. */
const MIN_UNIQUE = 1e-3

/** One target's regression on candidates of unit length. */
export interface Regression {
  /** [candidate, candidate] */
  correlation: Float32Array
  /** Each candidate's product with the response. */
  cross: Float32Array
  /** The variance of the noise, on the days when each candidate is large. */
  noise: Float32Array
  /** The z² that each candidate needs to be chosen. */
  threshold: (candidate: number) => number
}

/** Every candidate once the chosen ones are projected out, by Gram and Schmidt. */
class Remainder {
  readonly cross: Float64Array
  readonly unique: Float64Array
  private readonly basis: Float64Array[] = []

  constructor(private readonly regression: Regression) {
    this.cross = Float64Array.from(regression.cross)
    this.unique = new Float64Array(this.cross.length).fill(1)
  }

  project(chosen: number): void {
    const { cross, unique } = this
    const count = cross.length
    const direction = Float64Array.from(this.regression.correlation.subarray(chosen * count, (chosen + 1) * count))
    for (const earlier of this.basis)
      for (let each = 0; each < count; each++) direction[each] -= earlier[chosen] * earlier[each]
    const length = Math.sqrt(unique[chosen])
    const along = cross[chosen] / length
    for (let each = 0; each < count; each++) {
      direction[each] /= length
      cross[each] -= along * direction[each]
      unique[each] -= direction[each] ** 2
    }
    this.basis.push(direction)
  }

  zSquared(candidate: number): number {
    const unique = this.unique[candidate]
    return unique < MIN_UNIQUE ? 0 : this.cross[candidate] ** 2 / (unique * this.regression.noise[candidate])
  }
}

function addParents(regression: Regression): number[] {
  const remainder = new Remainder(regression)
  const parents: number[] = []
  while (parents.length < MAX_PARENTS) {
    let best = -1
    let margin = 0
    for (let candidate = 0; candidate < regression.cross.length; candidate++) {
      const zSquared = remainder.zSquared(candidate)
      const surplus = zSquared > margin ? zSquared - regression.threshold(candidate) : 0
      if (surplus > margin) {
        best = candidate
        margin = surplus
      }
    }
    if (best < 0) break
    parents.push(best)
    remainder.project(best)
  }
  return parents
}

/** Fits the parents together, and drops those that the later ones have made redundant. */
function pruneParents(
  regression: Regression,
  parents: number[]
): { parent: number; slope: number; variance: number }[] {
  if (!parents.length) return []
  const { correlation, cross, noise, threshold } = regression
  const precision = inverse(new Matrix(parents.map((a) => parents.map((b) => correlation[a * cross.length + b]))))
  const slopes = precision.mmul(Matrix.columnVector(parents.map((parent) => cross[parent]))).to1DArray()
  const fits = parents.map((parent, at) => ({
    parent,
    slope: slopes[at],
    variance: precision.get(at, at) * noise[parent]
  }))
  const margins = fits.map(({ parent, slope, variance }) => slope ** 2 / variance - threshold(parent))
  const weakest = margins.indexOf(Math.min(...margins))
  return margins[weakest] < 0 ? pruneParents(regression, parents.toSpliced(weakest, 1)) : fits
}

/** Stepwise regression. Gives every candidate's slope and its variance, given the target's other parents. */
export function searchParents(regression: Regression): {
  slope: Float64Array
  variance: Float64Array
  chosen: number[]
} {
  const fits = pruneParents(regression, addParents(regression))
  const remainder = new Remainder(regression)
  for (const { parent } of fits) remainder.project(parent)

  const slope = remainder.cross.map((cross, each) =>
    remainder.unique[each] < MIN_UNIQUE ? 0 : cross / remainder.unique[each]
  )
  const variance = remainder.unique.map((unique, each) => regression.noise[each] / Math.max(unique, MIN_UNIQUE))
  for (const fit of fits) {
    slope[fit.parent] = fit.slope
    variance[fit.parent] = fit.variance
  }
  return { slope, variance, chosen: fits.map(({ parent }) => parent) }
}
