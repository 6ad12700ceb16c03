import type { ForecastRequest, Forecasts } from '@contract/forecasts'
import { counted, listed } from '@contract/wording'
import { DAY_MS, firstFrom, fromIsoDate, toIsoDate } from '../../market/days'
import type { Store } from '../../store/database'
import type { NewForecast } from '../../store/journal'
import { RunFiles } from '../../store/run-files'
import { latestRevision } from '../../store/scores'
import type { Showing } from '../results/showing'
import { openResults } from '../runs/results'
import { forecastDays, type ForecastDays } from './forecast-days'

/** It brings the model's libraries with it, which a forecast from unchanged data does not need. */
export const liveModel = () => import('./live-model')

async function probabilitiesOf(store: Store, asked: ForecastDays): Promise<Float32Array> {
  const { run, dataset, market, days, span } = asked
  const stocks = market.stocks.length
  if (dataset.version === run.dataVersion && (run.scorerId === null || latestRevision(store) === run.scoreRevision)) {
    const rise = new RunFiles(store, run.id).readForecasts()
    const skipped = rise.length / stocks - days.length
    return rise.slice((skipped + span.start) * stocks, (skipped + span.end) * stocks)
  }
  const probability = await (await liveModel()).forecastNow(store, asked)
  // The last model of a walk has trained on earlier test days, so those keep the forecasts that were made for them.
  const tested = run.walk ? days.slice(span.start, span.end).filter((day) => day <= fromIsoDate(run.split.test.to)) : []
  for (const [offset, day] of tested.entries()) {
    const { market: seen, results } = openResults(store, run.name)
    const at = firstFrom(seen.days, day)
    if (seen.days[at] === day) probability.set(results.rise.subarray(at * stocks, (at + 1) * stocks), offset * stocks)
    else probability.fill(NaN, offset * stocks, (offset + 1) * stocks)
  }
  return probability
}

/** What is missing from the last days, which tomorrow's forecast leans on. */
function gapsBefore(store: Store, { run, data, market }: ForecastDays): string[] {
  const last = market.days.length - 1
  const recent = (stock: number) => market.price[stock].subarray(-run.settings.lags).some(Boolean)
  const late = market.stocks
    .filter(({ delistedOn }, stock) => !delistedOn && !market.price[stock][last] && recent(stock))
    .map(({ ticker }) => ticker)
  const known = new Set(market.stocks.map(({ ticker }) => ticker))
  const added = run.stocks ? [] : data.tickers.filter((ticker) => !known.has(ticker))
  const since = market.days[Math.max(0, last - run.settings.lags)] * DAY_MS
  const scores = { scorerId: run.scorerId, revision: latestRevision(store) }
  const usesNews = run.scorerId !== null
  const unscored = usesNews ? data.news(scores, { since, scored: false }).toArray().length : 0
  const noNews = usesNews && !data.news(scores, { since, page: { offset: 0, limit: 1 } }).toArray().length
  return [
    ...(late.length ? [`No price on the last day: ${listed(late)}.`] : []),
    ...(added.length ? [`Left out for being added after training: ${listed(added)}.`] : []),
    ...(noNews ? ['The run learned from news, and the last days have no headline.'] : []),
    ...(unscored ? [`Left out for not being scored by ${run.scorer}: ${counted(unscored, 'recent headline')}.`] : [])
  ]
}

/** From the data set as it is now. A forecast for the next trading day goes into the journal when it is shown. */
export async function forecast(store: Store, request: ForecastRequest): Promise<Showing<Forecasts>> {
  const asked = forecastDays(store, request)
  const { run, market, days, span } = asked
  const probability = await probabilitiesOf(store, asked)
  const tickers = market.stocks.map(({ ticker }) => ticker)
  const dates = days.slice(span.start, span.end).map(toIsoDate)

  const notes = run.simulated ? ['This market is simulated.'] : []
  let frozen: NewForecast | undefined
  if (span.end === days.length) {
    const [lastDay, day] = days.slice(-2)
    const origin = { datasetId: run.datasetId, runId: run.id, run: run.name }
    frozen = { ...origin, lastDay, day, tickers, probability: probability.slice(-tickers.length) }
    notes.push(`Data up to ${toIsoDate(lastDay)}, for ${dates.at(-1)}.`, ...gapsBefore(store, asked))
  }
  if (dates[0] <= run.split.valid.to)
    notes.push(
      `The model was fitted or chosen on days up to ${run.split.valid.to}, so its forecasts for those are no test of it.`
    )
  return { value: { dates, tickers, probability, notes }, frozen }
}
