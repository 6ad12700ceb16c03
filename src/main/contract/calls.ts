import { z } from 'zod'
import { coverage, dataset, priceHistory, stockCoverage } from './datasets'
import type { Failure } from './errors'
import { experiment, experimentRequest, experimentResults } from './experiments'
import { exportRequest } from './exports'
import {
  dayRequest,
  explainRequest,
  explanation,
  forecastRequest,
  forecasts,
  journalEntry,
  spread,
  whatIf,
  whatIfRequest
} from './forecasts'
import {
  comparison,
  edge,
  edgeEvidence,
  graphHistory,
  graphOverview,
  graphRequest,
  influence,
  strengthMatrix
} from './graphs'
import { finding, repairRequest } from './health'
import { downloadRequest, importRequest, preview, previewRequest } from './imports'
import { job, type Job } from './jobs'
import { priorContent, priorEdit, priorName, priorVersion } from './priors'
import { backtest, backtestRequest, breakdown, evaluation, position, scores } from './results'
import { device, epoch, retrainRequest, run, runEdit, split, trainRequest } from './runs'
import {
  catalogueModel,
  correction,
  datasetScorer,
  distributions,
  estimate,
  listedItem,
  newsQuery,
  scoreRequest,
  scorerSpec,
  sentimentSeries,
  trial
} from './scoring'
import { id, isoDate, name } from './values'

const nothing = z.undefined()
const done = z.void()
const ofDataset = z.object({ dataset: name })
const ofStock = ofDataset.extend({ ticker: z.string() })
const ofFolder = z.object({ folder: z.string() })
const ofRun = z.object({ run: name })
/** Null where the user closed the dialog. */
const savedPath = z.string().nullable()

const call = <Input extends z.ZodType, Output extends z.ZodType>(input: Input, output: Output) => ({ input, output })

/** Everything that the window can ask for. */
export const calls = {
  'files.choose': call(z.enum(['files', 'folder', 'file']), z.array(z.string())),
  'files.export': call(exportRequest, savedPath),
  'files.saveTable': call(
    z.object({
      title: z.string(),
      header: z.array(z.string()),
      rows: z.array(z.array(z.union([z.string(), z.number(), z.nan(), z.boolean(), z.null()])))
    }),
    savedPath
  ),
  'files.saveChart': call(
    z.object({ title: z.string(), format: z.enum(['png', 'svg']), bytes: z.instanceof(Uint8Array) }),
    savedPath
  ),

  'workspace.about': call(z.object({}), z.object({ folder: z.string(), version: z.string() })),
  'workspace.backUp': call(ofFolder, job),
  'workspace.restore': call(ofFolder, done),
  'workspace.move': call(ofFolder, done),
  'engines.list': call(z.object({}), z.array(device)),

  'jobs.list': call(nothing, z.array(job)),
  'jobs.cancel': call(z.object({ id }), done),

  'datasets.list': call(nothing, z.array(dataset)),
  'datasets.import': call(importRequest, job),
  'datasets.preview': call(previewRequest, preview),
  'datasets.download': call(downloadRequest, job),
  'datasets.health': call(ofDataset, z.array(finding)),
  'datasets.repair': call(repairRequest, job),
  'datasets.coverage': call(ofDataset, coverage),
  'datasets.split': call(ofDataset, split),
  'datasets.delete': call(ofDataset, job),
  'datasets.createSample': call(nothing, job),
  'datasets.stocks': call(ofDataset, z.array(stockCoverage)),
  'datasets.prices': call(ofStock, priceHistory),
  'datasets.exchanges': call(nothing, z.array(z.string())),

  'news.list': call(newsQuery.required({ page: true }), z.array(listedItem)),
  'news.distributions': call(newsQuery, distributions),
  'news.sentiment': call(newsQuery.required({ ticker: true }), sentimentSeries),
  'news.correct': call(correction, done),

  'scoring.scorers': call(ofDataset, z.array(datasetScorer)),
  'scoring.lastUsed': call(nothing, scorerSpec.nullable()),
  'scoring.estimate': call(scoreRequest, estimate),
  'scoring.start': call(scoreRequest, job),
  'scoring.try': call(trial, z.object({ label: z.string(), scores: z.array(z.number()) })),
  'scoring.saveKey': call(z.object({ url: z.url(), key: z.string().trim() }), done),
  'models.list': call(nothing, z.array(catalogueModel)),
  'models.download': call(z.object({ key: z.string() }), job),

  'priors.list': call(ofDataset, z.array(priorVersion)),
  'priors.history': call(priorName, z.array(priorVersion)),
  'priors.read': call(priorName.extend({ version: id.optional() }), priorContent),
  'priors.save': call(priorEdit, priorVersion),
  'priors.import': call(priorName.extend({ file: z.string() }), priorVersion),

  'runs.list': call(nothing, z.array(run)),
  'runs.start': call(trainRequest, job),
  'runs.retrain': call(retrainRequest, job),
  'runs.resume': call(ofRun, job),
  'runs.edit': call(runEdit, done),
  'runs.delete': call(ofRun, done),
  'runs.epochs': call(ofRun, z.array(epoch)),
  'runs.validate': call(ofRun, scores),
  'runs.evaluate': call(ofRun, evaluation),
  'runs.breakdown': call(ofRun, breakdown),
  'runs.skill': call(ofRun, z.string()),
  'runs.looks': call(ofRun, z.string()),
  'runs.backtest': call(backtestRequest, backtest),
  'runs.positions': call(backtestRequest.extend({ date: isoDate }), z.array(position)),

  'forecasts.list': call(forecastRequest, forecasts),
  'forecasts.spread': call(dayRequest, spread),
  'forecasts.explain': call(explainRequest, explanation),
  'forecasts.whatIf': call(whatIfRequest, whatIf),
  'forecasts.journal': call(ofDataset, z.array(journalEntry)),

  'experiments.list': call(
    z.object({}),
    z.object({ started: z.array(experiment), shipped: z.array(experiment.pick({ name: true, title: true })) })
  ),
  'experiments.start': call(experimentRequest, job),
  'experiments.resume': call(z.object({ name }), job),
  'experiments.results': call(z.object({ name }), experimentResults),
  'experiments.delete': call(z.object({ name }), done),

  'graphs.overview': call(graphRequest, graphOverview),
  'graphs.matrix': call(graphRequest.extend({ lag: id.nullable() }), strengthMatrix),
  'graphs.evidence': call(graphRequest.extend(edge.shape), edgeEvidence),
  'graphs.history': call(graphRequest, graphHistory),
  'graphs.influence': call(graphRequest, influence),
  'graphs.compare': call(graphRequest.extend({ other: name }), comparison)
}

export type CallName = keyof typeof calls
export type Input<Name extends CallName> = z.input<(typeof calls)[Name]['input']>
export type Output<Name extends CallName> = z.output<(typeof calls)[Name]['output']>
export type Handlers = {
  [Name in CallName]: (input: z.output<(typeof calls)[Name]['input']>) => Output<Name> | Promise<Output<Name>>
}

export type Reply<Value> = { value: Value } | { failure: Failure }

/** In the order of the work. */
export const SCREEN_NAMES = [
  'Data',
  'News',
  'Prior',
  'Training',
  'Graph',
  'Evaluation',
  'Forecast',
  'Portfolio',
  'Experiments'
] as const
export type Screen = (typeof SCREEN_NAMES)[number] | 'Settings'

export interface Events {
  'menu.chosen': Screen | 'Import'
  'jobs.changed': Job
}

/** What the preload script gives the page. */
export interface Bridge {
  call<Name extends CallName>(name: Name, input: Input<Name>): Promise<Reply<Output<Name>>>
  /** The paths of files that the user dropped on the window, which counts as choosing them. */
  drop(files: object[]): string[]
  /** Returns the function that unsubscribes. */
  subscribe<Name extends keyof Events>(name: Name, listener: (event: Events[Name]) => void): () => void
}
