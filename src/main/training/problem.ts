import { range } from 'es-toolkit'
import { UserError } from '@contract/errors'
import type { Statement } from '@contract/priors'
import type { Period, Split } from '@contract/runs'
import type { Settings } from '@contract/settings'
import { trainingBatching, type Batching } from '../dataset/batches'
import { buildExamples, rowsIn, type Examples, type Observations } from '../dataset/examples'
import { toIsoDate } from '../market/days'
import { nextSession } from '../market/holidays'
import { spansOf, type Span } from '../market/split'
import { priorTimeline, type GraphPrior } from '../model/graph-prior'
import { createModel, type Model } from '../model/model'
import { fixedShapes, REFERENCE_DAYS, type Fixed } from '../model/tensors'
import type { Arrays, Shapes } from '../numerics/program'
import { Random } from '../numerics/random'
import { fitWhitening, type Whitening } from '../numerics/whitening'

/** What all the members of a run share. */
export interface Problem {
  model: Model
  examples: Examples
  spans: Record<Period, Span>
  batching: Batching
  /** The prior as it stands on a day; the day after the last is allowed. Training uses its own last day's. */
  priorOn: (day: number) => GraphPrior
  /** [target]: where given, only the edges into the targets marked 1 are trained. */
  movableTargets?: Float32Array
  whitening: Whitening
  /** Read by the model beside its parameters, and never trained. */
  fixed: { values: Arrays<Fixed>; shapes: Shapes<Fixed> }
}

function referencePrices({ prices, stocks, days }: Examples, train: Span): Float32Array {
  const trainingCells = range(stocks).flatMap((stock) => range(stock * days + train.start, stock * days + train.end))
  const cells = trainingCells.filter((cell) => prices.present[cell])
  const random = Random.seeded(0)
  const sample = range(REFERENCE_DAYS).map(() => random.pick(cells) * prices.width)
  return Float32Array.from(sample.flatMap((at) => [...prices.values.subarray(at, at + prices.width)]))
}

export function defineProblem(
  observations: Observations,
  statements: Statement[],
  split: Split,
  settings: Settings
): Problem {
  const spans = spansOf(observations.market.days, split)
  const examples = buildExamples(observations, settings, spans.train)
  const { stocks, prices, moves } = examples
  for (const [period, span] of Object.entries(spans) as [Period, Span][]) {
    if (rowsIn(moves.present, examples, span).some((row) => row.includes(1))) continue
    const days = `from ${split[period].from} to ${split[period].to}`
    throw new UserError(
      'empty-split',
      `No stock has prices on two trading days in a row ${days}. Import more prices or choose other dates.`
    )
  }
  const model = createModel(settings, { stocks, priceWidth: prices.width, newsWidth: examples.news?.width ?? 0 })
  const { market } = observations
  const priorAt = priorTimeline(
    statements,
    split.train.to,
    market.stocks.map(({ ticker }) => ticker),
    settings
  )
  const priorOn = (day: number) => priorAt(toIsoDate(market.days[day] ?? nextSession(market)))

  const training = (matrix: Float32Array) => rowsIn(matrix, examples, spans.train)
  const whitening = settings.fitReturns
    ? fitWhitening(training(moves.values), training(moves.present))
    : { factorCount: 1, ownPrecision: new Float32Array(stocks), factors: new Float32Array(stocks) }
  const fixed = {
    values: {
      ...priorOn(spans.train.end - 1),
      ownPrecision: whitening.ownPrecision,
      factors: whitening.factors,
      referencePrices: referencePrices(examples, spans.train)
    },
    shapes: fixedShapes(model, whitening.factorCount)
  }
  return { model, examples, spans, batching: trainingBatching(settings, spans.train), whitening, fixed, priorOn }
}
