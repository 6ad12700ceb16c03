import { resolve } from 'node:path'
import type { ImportRequest, PriceHistory, StockCoverage } from '@contract/datasets'
import type { Job } from '@contract/jobs'
import { columnOf, PRICE_FIELDS, type PriceField } from '../market/bars'
import { rangeOf, toIsoDate } from '../market/days'
import type { Store } from '../store/database'
import { countNews } from '../store/news'
import { marketData, requireDataset, type MarketData } from './market-data'
import type { Workspace } from './workspace'

export const SAMPLE_DATASET = 'Sample market'

export function startImport({ jobs }: Workspace, request: ImportRequest): Job {
  return jobs.submit('import', request.dataset, { ...request, paths: request.paths.map((path) => resolve(path)) })
}

export function startSample({ jobs }: Workspace): Job {
  return jobs.submit('sample', SAMPLE_DATASET, { dataset: SAMPLE_DATASET })
}

const latest = (store: Store, dataset: string): MarketData => marketData(store, requireDataset(store, dataset))

export function listCoverage(store: Store, dataset: string): StockCoverage[] {
  const { stocks, series, version } = latest(store, dataset)
  const news = countNews(store, version)
  return stocks.map(({ id, ...stock }, index) => {
    const days = columnOf(series[index], 'day')
    return { ...stock, range: rangeOf(days), prices: days.length, news: news.get(id) ?? 0 }
  })
}

export function priceHistory(store: Store, dataset: string, ticker: string): PriceHistory {
  const data = latest(store, dataset)
  const series = data.series[data.indexOf(ticker)]
  const columns = Object.fromEntries(PRICE_FIELDS.map((field) => [field, columnOf(series, field)]))
  return { dates: Array.from(columnOf(series, 'day'), toIsoDate), ...(columns as Record<PriceField, Float64Array>) }
}
