import type { Dataset } from '@contract/datasets'
import { UserError } from '@contract/errors'
import type { Split, TrainRequest } from '@contract/runs'
import { settings as settingsSchema } from '@contract/settings'
import type { DateRange } from '@contract/values'
import { BENCHMARKS } from '../../market/benchmarks'
import { fromIsoDate } from '../../market/days'
import { closeOf } from '../../market/sessions'
import { PRESETS } from '../../model/presets'
import { type Store } from '../../store/database'
import { readNews } from '../../store/news'
import { type NewRun } from '../../store/runs'
import { latestRevision } from '../../store/scores'
import { marketData, requireDataset } from '../data/market-data'
import { splitOf } from '../data/split'
import { coverageWarning, hindsightWarning, rankedScorers, requireScorer } from '../news/scorers'
import { requirePrior } from '../priors/priors'

export function newsFor(
  store: Store,
  dataset: Dataset,
  { train, test }: Split,
  choice: TrainRequest['scorer']
): Pick<NewRun, 'scorerId' | 'scoreRevision' | 'warnings'> {
  const scoreRevision = latestRevision(store)
  const candidates =
    choice === 'none' ? [] : choice ? [requireScorer(store, dataset, choice)] : rankedScorers(store, dataset)
  const hasScoredIn = (scorerId: number, { from, to }: DateRange) => {
    const filter = { since: Date.parse(from), before: Date.parse(to), scored: true, page: { offset: 0, limit: 1 } }
    return readNews(store, dataset, { scorerId, revision: scoreRevision }, filter).toArray().length > 0
  }
  // News that begins only after training would pass through an encoder that never learned.
  const scorer = candidates.find(({ id }) => hasScoredIn(id, train))
  if (!scorer) {
    const warnings = candidates.length
      ? ['No headline of the training days is scored, so the run uses prices only.']
      : []
    return { scorerId: null, scoreRevision, warnings }
  }
  if (scorer.fittedUntil && scorer.fittedUntil >= test.from) {
    throw new UserError(
      'leak',
      `${scorer.label} learned from headlines up to ${scorer.fittedUntil}. Start the test period after that, or choose another scorer.`,
      'scorer'
    )
  }
  const warnings = [
    !dataset.simulated && hindsightWarning(scorer, test.from),
    coverageWarning(scorer, dataset),
    !hasScoredIn(scorer.id, test) && 'The test days have no scored headline, so their results say nothing of the news.'
  ]
  return { scorerId: scorer.id, scoreRevision, warnings: warnings.filter((warning) => typeof warning === 'string') }
}

/** In the data set's order, so that the order of asking changes no result. */
export function subsetOf(store: Store, dataset: Dataset, asked: string[]): string[] {
  const { tickers } = marketData(store, dataset)
  const wanted = new Set(asked.map((ticker) => ticker.trim().toUpperCase()))
  const [unknown] = wanted.difference(new Set(tickers))
  if (unknown) throw new UserError('unknown-ticker', `"${dataset.name}" has no prices for ${unknown}.`, 'stocks')
  return tickers.filter((ticker) => wanted.has(ticker))
}

const HOUR_MS = 3_600_000

function clockWarnings(store: Store, dataset: Dataset, subset?: string[]): string[] {
  const data = marketData(store, dataset)
  const exchanges = new Set(data.outlineOf(subset ?? null).stocks.map(({ exchange }) => exchange))
  const closes = [...exchanges].map((exchange) => closeOf(exchange, fromIsoDate('2024-06-03')))
  if (Math.max(...closes) - Math.min(...closes) < HOUR_MS) return []
  return [
    "These exchanges close hours apart. Forecasts for the earlier ones read later closes, so their scores and the paper's convention include a gap at the open that cannot be traded. Judge by the portfolio as it could be traded."
  ]
}

/** Pins down all that the run will see, so that later imports and edits cannot change it. */
export function newRunOf(store: Store, request: TrainRequest): NewRun {
  if ((request.settings.architecture ?? 'causal') !== 'causal')
    throw new UserError(
      'baseline',
      'A baseline has no graph, so it makes no run. Use `experiment run baselines --dataset NAME`.'
    )
  const dataset = requireDataset(store, request.dataset)
  const benchmark = dataset.benchmark ? BENCHMARKS[dataset.benchmark] : undefined
  const { validFrom, testFrom, preset, seed, prior } = request
  const stocks = request.stocks && subsetOf(store, dataset, request.stocks)
  const split = splitOf(store, dataset, { validFrom, testFrom, walk: request.walk, stocks })
  const news = newsFor(store, dataset, split, request.scorer)
  const features = preset === 'paper' && benchmark && { priceFeatures: benchmark.paperFeatures }
  return {
    name: request.run,
    datasetId: dataset.id,
    dataVersion: dataset.version,
    stocks: stocks ?? null,
    walk: request.walk ?? null,
    ...news,
    warnings: [...news.warnings, ...clockWarnings(store, dataset, stocks)],
    priorVersionId: prior === undefined ? null : requirePrior(store, { dataset: dataset.name, prior }).id,
    parentId: null,
    priceRules: 'current',
    preset,
    settings: settingsSchema.parse({ ...PRESETS[preset], ...features, ...request.settings }),
    seed,
    engine: request.engine,
    split
  }
}
