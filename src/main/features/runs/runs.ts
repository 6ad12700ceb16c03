import type { Dataset } from '@contract/datasets'
import { UserError } from '@contract/errors'
import type { Job } from '@contract/jobs'
import type { EngineName, RetrainRequest, RunEdit, Split, TrainRequest } from '@contract/runs'
import { settings as settingsSchema } from '@contract/settings'
import type { DateRange } from '@contract/values'
import type { Workspace } from '../../jobs/queue'
import { BENCHMARKS } from '../../market/benchmarks'
import { fromIsoDate } from '../../market/days'
import { closeOf } from '../../market/sessions'
import { PRESETS } from '../../model/presets'
import { transaction, type Store } from '../../store/database'
import { readJob } from '../../store/jobs'
import { readNews } from '../../store/news'
import { removeRun } from '../../store/removal'
import { skipTakenRunIds } from '../../store/run-files'
import {
  assignJob,
  findRun,
  insertRun,
  listMembers,
  listRuns,
  updateRun,
  type NewRun,
  type StoredRun
} from '../../store/runs'
import { latestRevision } from '../../store/scores'
import { WARM_START } from '../../training/walk-forward'
import { marketData, requireDataset } from '../data/market-data'
import { splitOf } from '../data/split'
import { coverageWarning, hindsightWarning, rankedScorers, requireScorer } from '../news/scorers'
import { requirePrior } from '../priors/priors'

export function requireRun(store: Store, name: string): StoredRun {
  const run = findRun(store, name)
  if (run) return run
  const known = listRuns(store).map((each) => each.name)
  const remedy = known.length ? `The workspace has: ${known.join(', ')}.` : 'Train one first.'
  throw new UserError('no-such-run', `There is no run named "${name}". ${remedy}`)
}

export function requireTrainedRun(store: Store, name: string): StoredRun {
  const run = requireRun(store, name)
  if (run.status === 'trained') return run
  const state =
    run.status === 'training' ? 'is still training. Wait for it to finish.' : 'was interrupted. Resume it first.'
  throw new UserError('not-trained', `The run "${name}" ${state}`)
}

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
function subsetOf(store: Store, dataset: Dataset, asked: string[]): string[] {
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
function planRun(store: Store, request: TrainRequest): NewRun {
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

/** A run whose models are all trained outlives a failure in what follows, and can be resumed. */
function abandon(store: Store, runId: number): void {
  const jobId = listRuns(store).find(({ id }) => id === runId)?.jobId
  const isTrained = listMembers(store, runId).every(({ bestEpoch }) => bestEpoch !== null)
  if (!(isTrained && jobId && readJob(store, jobId).status === 'failed')) removeRun(store, runId)
}

function submitTraining(
  workspace: Workspace,
  runId: number,
  name: string,
  undo?: () => void,
  engine?: EngineName
): Job {
  const job = workspace.jobs.submit('train', name, { run: name, engine }, { undo })
  assignJob(workspace, runId, job.id)
  return job
}

function requireFreeName(store: Store, name: string): void {
  const taken = findRun(store, name)
  if (!taken) return
  const remedy = taken.status === 'interrupted' ? 'Resume it, delete it' : 'Delete it'
  throw new UserError('name-taken', `There is already a run named "${name}". ${remedy} or choose another name.`)
}

export function editRun(store: Store, { run, name = run, note }: RunEdit): void {
  transaction(store, () => {
    const found = requireRun(store, run)
    if (name !== run && found.status === 'training')
      throw new UserError('busy', `The run "${run}" is training. Rename it afterwards.`)
    if (name !== run) requireFreeName(store, name)
    updateRun(store, found.id, name, note ?? found.note)
  })
}

function startRun(workspace: Workspace, run: NewRun): Job {
  return transaction(workspace, () => {
    requireFreeName(workspace, run.name)
    skipTakenRunIds(workspace)
    const id = insertRun(workspace, run)
    return submitTraining(workspace, id, run.name, () => abandon(workspace, id))
  })
}

export const startTraining = (workspace: Workspace, request: TrainRequest): Job =>
  startRun(workspace, planRun(workspace, request))

/** The same data, days and settings as the first run, with another prior. */
export function startRetraining(workspace: Workspace, { from, run: name, prior, engine }: RetrainRequest): Job {
  const parent = requireTrainedRun(workspace, from)
  const priorVersionId = requirePrior(workspace, { dataset: parent.dataset, prior }).id
  const settings = { ...parent.settings, ...WARM_START }
  return startRun(workspace, { ...parent, engine, name, priorVersionId, parentId: parent.id, settings })
}

/** On the engine that it began on, unless another is named. */
export function resumeTraining(workspace: Workspace, name: string, engine?: EngineName): Job {
  return transaction(workspace, () => {
    const { id, status } = requireRun(workspace, name)
    if (status !== 'interrupted')
      throw new UserError('not-interrupted', `The run "${name}" is ${status}, so there is nothing to resume.`)
    return submitTraining(workspace, id, name, undefined, engine)
  })
}

/** Weighs a trained run's edges with today's test. Its models and forecasts stay as they are. */
export function startWeighing(workspace: Workspace, name: string): Job {
  if (!requireTrainedRun(workspace, name).settings.fitReturns)
    throw new UserError('no-evidence', `The run "${name}" does not fit returns, so it has no edges to weigh.`)
  return workspace.jobs.submit('weigh', name, { run: name })
}

export function deleteRun(store: Store, name: string): void {
  const { id, status } = requireRun(store, name)
  if (status === 'training') throw new UserError('busy', `The run "${name}" is training. Cancel it first.`)
  const child = listRuns(store).find((run) => run.parentId === id && run.status !== 'trained')
  if (child)
    throw new UserError(
      'busy',
      `The run "${child.name}" still needs the weights of "${name}". Finish or delete it first.`
    )
  removeRun(store, id)
}
