import { mean, range, sum, sumBy } from 'es-toolkit'
import { expect, test } from 'vitest'
import { gradientProgram } from '../../src/main/training/programs'
import { onEngine } from '../support/engines'
import { smallProblem, stated, valuesFor } from '../support/markets'

/** Each preset's loss on one day, worked out one number at a time with no tensors. `at` holds every array by name. */

const D = 4
const L = 3
const DAY = 60
const ONE_DAY = { batchDays: 1, stretches: 1 }
const BELIEFS = [stated('A', 'B', 1, 'present'), stated('B', 'C', null, 'absent')]

const sigmoid = (x) => 1 / (1 + Math.exp(-x))
const dot = (a, b) => sum(a.map((value, k) => value * b[k]))
const rowOf = (values, width, row) => [...values.subarray(row * width, (row + 1) * width)]

function dense(at, name, x, copy = 0, copies = 1) {
  const width = at[`${name}.bias`].length / copies
  return range(width).map(
    (k) =>
      at[`${name}.bias`][copy * width + k] +
      sum(x.map((value, row) => value * at[`${name}.weight`][(copy * x.length + row) * width + k]))
  )
}

const network = (at, name, layers, x, ...copy) =>
  range(layers).reduce(
    (h, layer) => dense(at, `${name}.${layer}`, layer ? h.map((v) => Math.max(0, v)) : h, ...copy),
    x
  )

const encode = (at, name, layers, x) => network(at, name, layers, dense(at, `${name}.embedding.0`, x))

/** Eq. 4 to 8: each edge with its G·Ĝ, and E[log p(G)] + H(q). `skip` is 1 where u is added to h(u). */
function graphOf(at, sparsity, skip, isForbidden = () => false) {
  let elbo = 0
  const edges = range(L * D * D).flatMap((edge) => {
    const lag = Math.floor(edge / D ** 2) + 1
    const j = Math.floor(edge / D) % D
    const i = edge % D
    if (isForbidden(lag, j, i)) return []
    const [u, v] = ['u', 'v'].map((name) => {
      const own = at[`graph.${name}`]
      return skip * own[edge] + dense(at, `graph.h_${name}.0`, [own[edge], own[edge - D * D] ?? 0])[0]
    })
    // E‖G − G^p‖² is 1 − σ where G^p is 1, and σ where it is 0. The constant 1 is left out.
    const belief = { '1,0,1': sparsity + Math.log(9) }[[lag, j, i].join()] ?? (j === 1 && i === 2 ? -Math.log(9) : 0)
    const sigma = Math.exp(u + belief) / (Math.exp(u + belief) + Math.exp(v))
    elbo += (belief - sparsity) * sigma - sigma * Math.log(sigma) - (1 - sigma) * Math.log(1 - sigma)
    return { lag, j, i, gain: Number(at.graphNoise[edge] > 1 - sigma) * at['graph.weights'][edge] }
  })
  return { edges, elbo }
}

/** Eq. 9, 11, 12 and 14 for one stock. */
function directionLoss(at, i, y, g) {
  const sigma = Math.exp(at['noise.direction'][i])
  const logLikelihood = -((g - y) ** 2) / (2 * sigma ** 2) - Math.log(sigma * Math.sqrt(2 * Math.PI))
  return -logLikelihood - 0.01 * (g * Math.log(y) + (1 - g) * Math.log(1 - y))
}

async function expectLoss(problem, at, loss) {
  expect((await onEngine(gradientProgram(problem), at)).loss[0] / loss).toBeCloseTo(1, 5)
}

test("the paper's loss is equations 4 to 14", async () => {
  const problem = smallProblem('paper', { statements: BELIEFS, settings: ONE_DAY })
  const at = valuesFor(problem, 1, [DAY])
  const { prices, news, rises, days } = problem.examples
  const encoded = (name, { values, width, present }, cell) =>
    encode(at, name, 3, rowOf(values, width, cell)).map((value) => value * present[cell])

  const { edges, elbo } = graphOf(at, 1, 0)
  const parents = range(D).map(() => new Array(6).fill(0))
  for (const { lag, j, i, gain } of edges) {
    const cell = j * days + DAY - lag
    const features = [...encoded('prices', prices, cell), ...encoded('news', news, cell)]
    features.forEach((value, k) => (parents[i][k] += gain * value))
  }
  const dataLoss = sumBy(range(D), (i) =>
    directionLoss(at, i, sigmoid(network(at, 'head', 3, parents[i], i, D)[0]), rises[i * days + DAY])
  )
  await expectLoss(problem, at, (dataLoss - elbo) / D)
})

/** Returns s(stock, prices): the return and ℓ's residuals, mixed, and scaled to a mean square of 1 on the reference days. */
function signalOf(at) {
  const RETURN = 3
  const reference = range(at.referencePrices.length / 4).map((row) => rowOf(at.referencePrices, 4, row))
  const returns = reference.map((prices) => prices[RETURN])
  const meanReturn = mean(returns)
  const centred = returns.map((value) => value - meanReturn)
  const residuals = range(3).map((k) => {
    const channel = (prices) => encode(at, 'prices', 2, prices)[k]
    const centre = mean(reference.map(channel))
    const slope = dot(centred, reference.map(channel)) / dot(centred, centred)
    const residual = (prices) => channel(prices) - centre - slope * prices[RETURN]
    const scale = Math.sqrt(mean(reference.map((prices) => residual(prices) ** 2)) + 1e-6)
    return (prices) => residual(prices) / scale
  })
  const basis = (prices) => [prices[RETURN], ...residuals.map((residual) => residual(prices))]
  const sample = reference.map(basis)
  return (stock, prices) => {
    const mix = [1, ...at['signal.shared']].map((shared, k) => shared + at['signal.own'][stock * 4 + k])
    return dot(mix, basis(prices)) / Math.sqrt(mean(sample.map((x) => dot(mix, x) ** 2)))
  }
}

// The priors are far larger than one day's loss, which is therefore also checked alone. C has no price on day 44.
test.each([
  [DAY, 0],
  [DAY, 1 / 80],
  [44, 0],
  [47, 0]
])("the default's loss on day %i, with a share of %f of the priors", async (day, priorShare) => {
  const statements = [...BELIEFS, stated('D', 'D', 2, 'forbidden')]
  const isForbidden = (lag, j, i) => lag === 2 && j === 3 && i === 3
  const problem = smallProblem('default', { statements, settings: ONE_DAY })
  const at = valuesFor(problem, priorShare, [day])
  const { prices, news, moves, rises, days } = problem.examples
  const signal = signalOf(at)
  const cellOf = (stock, lag = 0) => stock * days + day - lag
  const pricesAt = (cell) => rowOf(prices.values, 4, cell)
  const newsAt = (cell) => news.present[cell] * mean(encode(at, 'news', 2, rowOf(news.values, 5, cell)))

  const { edges, elbo } = graphOf(at, 4, 1, isForbidden)
  const expected = new Array(D).fill(0)
  const own = new Array(D).fill(0)
  for (const { lag, j, i, gain } of edges) {
    const cell = cellOf(j, lag)
    expected[i] += gain * (prices.present[cell] * signal(j, pricesAt(cell)) + newsAt(cell))
    if (j === i) own[i] += dot(rowOf(at['prices.own'], 4, lag - 1), pricesAt(cell))
  }
  for (const i of range(D)) expected[i] += sumBy(range(L), (l) => at['news.own'][l] * newsAt(cellOf(i, l + 1)))

  // Four stocks have one factor.
  const labelled = range(D).filter((i) => moves.present[cellOf(i)])
  const residual = (i) => at.ownPrecision[i] * (moves.values[cellOf(i)] - expected[i])
  const common = sumBy(labelled, (i) => at.factors[i] * residual(i))
  expect(common).not.toBe(0)
  const dataLoss = sumBy(labelled, (i) => {
    const zeta = network(at, 'head', 2, [expected[i]])[0] + dense(at, 'head.linear.0', [expected[i]])[0]
    const y = sigmoid(1.6 * expected[i] + zeta + own[i])
    const scale = Math.exp(at['noise.return'][i])
    const t = (residual(i) - at.factors[i] * common) / scale
    return 0.2 * directionLoss(at, i, y, rises[cellOf(i)]) - Math.log((1 + t ** 2 / 5) ** -3 / scale)
  })

  const squares = (...names) => sumBy(names, (name) => dot([...at[name]], at[name]))
  const weightPrior = (100 * squares('graph.weights', 'prices.own') + 6 * squares('signal.shared', 'signal.own')) / 2
  await expectLoss(problem, at, (dataLoss + priorShare * (weightPrior - elbo)) / D)
})
