import { UserError } from '@contract/errors'
import type { ForecastRequest } from '@contract/forecasts'
import { fromIsoDate, toIsoDate } from '../../market/days'
import { nextSession } from '../../market/holidays'
import { spanOf } from '../../market/split'
import type { Store } from '../../store/database'
import { listStocks, pricedIds } from '../../store/stocks'
import { marketData, RECENT_DAYS, requireDataset } from '../data/market-data'
import { requireTrainedRun } from '../runs/runs'

export type ForecastDays = ReturnType<typeof forecastDays>

/** The run's stocks as they are now, from well before the first day asked for. Without dates, that is the next trading day. */
export function forecastDays(store: Store, { run: name, from, to }: ForecastRequest) {
  const run = requireTrainedRun(store, name)
  const dataset = requireDataset(store, run.dataset)
  const seen = { id: run.datasetId, version: run.dataVersion }
  const data = marketData(store, dataset)
  const priced = pricedIds(store, seen)
  const tickers = run.stocks ?? listStocks(store, seen).flatMap(({ id, ticker }) => (priced.has(id) ? ticker : []))
  const first = from ?? (to && [to, run.split.test.from].sort()[0])
  const market = data.marketOf(tickers, {
    since: Math.min(data.lastDayOf(tickers), first ? fromIsoDate(first) : Infinity) - RECENT_DAYS,
    rules: run.priceRules
  })

  const days = [...market.days, nextSession(market)]
  const next = toIsoDate(days[days.length - 1])
  const range = { from: first ?? next, to: to ?? next }
  const span = spanOf(days, range)
  if (span.start < span.end) return { run, dataset, data, market, days, span }
  const possible = `This run can forecast from ${dataset.range?.from} to ${next}.`
  throw new UserError('no-such-days', `There is no trading day from ${range.from} to ${range.to}. ${possible}`)
}
