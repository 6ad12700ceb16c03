import { range } from 'es-toolkit'
import { UserError } from '@contract/errors'
import type { Statement } from '@contract/priors'
import type { Period, Split } from '@contract/runs'
import type { Settings } from '@contract/settings'
import { Random } from '../market/random'
import { spansOf, type Span } from '../market/split'
import { graphPrior } from '../model/graph-prior'
import { createModel, type Model } from '../model/model'
import { buildExamples, rowsIn, type Examples, type Observations } from './examples'
import type { Arrays, Shapes } from './program'
import { fitWhitening } from './whitening'

const REFERENCE_DAYS = 512

/** What all the members of a run share. */
export interface Problem {
  model: Model
  examples: Examples
  spans: Record<Period, Span>
  /** Read by the model beside its parameters, and never trained. */
  fixed: { values: Arrays; shapes: Shapes }
}

function referencePrices({ prices, stocks, days }: Examples, train: Span): Float32Array {
  const trainingCells = range(stocks).flatMap((stock) => range(stock * days + train.start, stock * days + train.end))
  const cells = trainingCells.filter((cell) => prices.present[cell])
  if (!cells.length) throw new UserError('empty-split', 'No stock has prices on two consecutive training days.')
  const random = Random.seeded(0)
  const sample = range(REFERENCE_DAYS).map(() => random.pick(cells) * prices.width)
  return Float32Array.from(sample.flatMap((at) => [...prices.values.subarray(at, at + prices.width)]))
}

export function defineProblem(
  observations: Observations,
  prior: Statement[],
  split: Split,
  settings: Settings
): Problem {
  const { market } = observations
  const spans = spansOf(market.days, split)
  const examples = buildExamples(observations, settings, spans.train)
  const { stocks, prices, moves } = examples
  const model = createModel(settings, { stocks, priceWidth: prices.width, newsWidth: examples.news?.width ?? 0 })

  const training = (matrix: Float32Array) => rowsIn(matrix, examples, spans.train)
  const { factorCount, ...whitening } = fitWhitening(training(moves.values), training(moves.present))
  const edges = [settings.lags, stocks, stocks]
  const tickers = market.stocks.map(({ ticker }) => ticker)
  const fixed = {
    values: {
      ...graphPrior(prior, tickers, settings),
      ...whitening,
      referencePrices: referencePrices(examples, spans.train)
    },
    shapes: {
      priorLogOdds: edges,
      free: edges,
      required: edges,
      ownPrecision: [stocks, 1],
      factors: [stocks, factorCount],
      referencePrices: [REFERENCE_DAYS, prices.width]
    }
  }
  return { model, examples, spans, fixed }
}
