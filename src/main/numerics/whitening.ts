import { EigenvalueDecomposition, Matrix, QrDecomposition } from 'ml-matrix'
import { Random } from './random'

const MAX_FACTORS = 24
const ITERATIONS = 30
/** Keeps a stock that has a near twin, such as a second share class, from being taken as free of noise. */
const MIN_OWN_VARIANCE = 0.05

export interface Whitening {
  /** [stock]: one over the standard deviation of the stock's own noise. */
  ownPrecision: Float32Array
  /** [stock, factor] */
  factors: Float32Array
  factorCount: number
}

/** Over the days that both stocks have a value. */
function covarianceOf(moves: Float32Array[], present: Float32Array[]): Matrix {
  const covariance = Matrix.eye(moves.length)
  for (let a = 0; a < moves.length; a++) {
    for (let b = 0; b < a; b++) {
      const x = moves[a]
      const y = moves[b]
      const hasX = present[a]
      const hasY = present[b]
      let total = 0
      let count = 0
      for (let day = 0; day < x.length; day++) {
        total += x[day] * y[day]
        count += hasX[day] * hasY[day]
      }
      // A short overlap says little: the ten extra days shrink it towards zero.
      covariance.set(a, b, total / (count + 10)).set(b, a, total / (count + 10))
    }
  }
  return covariance
}

/**
 * Factor analysis of standardised moves, given as [stock][day] with zeros where absent. With u = ownPrecision ⊙ move,
 * u − F·Fᵀ·u has uncorrelated parts of unit variance: what stocks share on one day is gone.
 */
export function fitWhitening(moves: Float32Array[], present: Float32Array[]): Whitening {
  const stocks = moves.length
  const covariance = covarianceOf(moves, present)
  const candidates = Math.max(1, Math.min(MAX_FACTORS, Math.floor(stocks / 3)))
  // Marchenko and Pastur: noise alone gives eigenvalues up to this.
  const noiseEdge = (1 + Math.sqrt(stocks / moves[0].length)) ** 2
  const random = Random.seeded(0)

  let basis: Matrix = Matrix.rand(stocks, candidates, { random: () => random.normal() })
  let precision = new Array<number>(stocks).fill(1)
  let spikes: number[] = []
  const timesScaledCovariance = (x: Matrix) =>
    covariance.mmul(x.clone().mulColumnVector(precision)).mulColumnVector(precision)

  for (let iteration = 0; iteration < ITERATIONS; iteration++) {
    // One round of subspace iteration for the leading eigenvectors, then each stock's own variance given those.
    const span = new QrDecomposition(timesScaledCovariance(basis)).orthogonalMatrix
    const eigen = new EigenvalueDecomposition(span.transpose().mmul(timesScaledCovariance(span)), {
      assumeSymmetric: true
    })
    basis = span.mmul(eigen.eigenvectorMatrix)
    spikes = eigen.realEigenvalues.map((value) => (value > noiseEdge ? value : 1))
    if (iteration === ITERATIONS - 1) break
    precision = precision.map((current, stock) => {
      const shared = spikes.reduce((sum, spike, factor) => sum + (spike - 1) * basis.get(stock, factor) ** 2, 0)
      return Math.max(MIN_OWN_VARIANCE, 1 - shared / current ** 2) ** -0.5
    })
  }

  const factors = basis.mulRowVector(spikes.map((spike) => Math.sqrt(1 - spike ** -0.5)))
  return {
    ownPrecision: Float32Array.from(precision),
    factors: Float32Array.from(factors.to1DArray()),
    factorCount: candidates
  }
}
