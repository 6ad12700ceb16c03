import { resolve } from 'node:path'
import type { Coverage, PriceHistory, StockCoverage, UndoRequest } from '@contract/datasets'
import { UserError } from '@contract/errors'
import type { DownloadRequest, ImportRequest } from '@contract/imports'
import { isActive, type Job } from '@contract/jobs'
import type { Workspace } from '../../jobs/queue'
import type { Step } from '../../jobs/tasks'
import { columnOf, PRICE_FIELDS, type PriceField } from '../../market/bars'
import { rangeOf, toIsoDate, type Day } from '../../market/days'
import { tradingDays } from '../../market/trading-days'
import type { Store } from '../../store/database'
import { removeArchive } from '../../store/removal'
import { marketData, requireDataset, type MarketData } from './market-data'

export const SAMPLE_DATASET = 'Sample market'

export function startImport({ jobs }: Workspace, request: ImportRequest): Job {
  return jobs.submit('import', request.dataset, { ...request, paths: request.paths.map((path) => resolve(path)) })
}

export function startBenchmark({ jobs, folder }: Workspace, input: DownloadRequest): Job {
  const steps: Step[] = [
    { task: 'downloadArchive', input },
    { task: 'importArchive', input }
  ]
  return jobs.submitSteps('benchmark', input.dataset, steps, { undo: () => removeArchive(folder, input.benchmark) })
}

export function startRemoval(workspace: Workspace, dataset: string): Job {
  const { name } = requireDataset(workspace, dataset)
  if (workspace.jobs.list().some(isActive))
    throw new UserError('busy', 'A job is running, and may need the data set. Wait for it, or cancel it first.')
  return workspace.jobs.submit('remove', name, { dataset: name })
}

export function startUndo(workspace: Workspace, request: UndoRequest): Job {
  const { name } = requireDataset(workspace, request.dataset)
  if (workspace.jobs.list().some((job) => isActive(job) && job.kind === 'score' && job.subject === name))
    throw new UserError('busy', "The data set's news is being scored. Wait for that, or cancel it first.")
  return workspace.jobs.submit('undo', name, request)
}

export function startSample({ jobs }: Workspace): Job {
  return jobs.submit('sample', SAMPLE_DATASET, { dataset: SAMPLE_DATASET })
}

const latest = (store: Store, dataset: string): MarketData => marketData(store, requireDataset(store, dataset))

export function listCoverage(store: Store, dataset: string): StockCoverage[] {
  const data = latest(store, dataset)
  const news = data.newsCounts()
  return data.stocks.map((stock, index) => {
    const days = columnOf(data.series[index], 'day')
    return { ...stock, range: rangeOf(days), prices: days.length, news: news.get(stock.ticker) ?? 0 }
  })
}

function countsOn(days: Iterable<Day>, lists: Iterable<Day>[]): number[] {
  const counts = new Map<Day, number>()
  for (const list of lists) for (const day of list) counts.set(day, (counts.get(day) ?? 0) + 1)
  return Array.from(days, (day) => counts.get(day) ?? 0)
}

export function coverageOf(store: Store, dataset: string): Coverage {
  const data = latest(store, dataset)
  const days = tradingDays(data.series)
  return {
    dates: days.map(toIsoDate),
    stocks: countsOn(
      days,
      data.series.map((series) => columnOf(series, 'day'))
    ),
    news: countsOn(
      days,
      data.stocks.map(({ ticker }) => data.newsSessions(ticker))
    )
  }
}

export function priceHistory(store: Store, dataset: string, ticker: string): PriceHistory {
  const data = latest(store, dataset)
  const series = data.series[data.indexOf(ticker)]
  const days = columnOf(series, 'day')
  const columns = Object.fromEntries(PRICE_FIELDS.map((field) => [field, columnOf(series, field)]))
  const news = countsOn(days, [data.newsSessions(ticker)])
  return { dates: Array.from(days, toIsoDate), news, ...(columns as Record<PriceField, Float64Array>) }
}
