import { UserError } from '@contract/errors'
import type { ForecastRequest, Forecasts } from '@contract/results'
import { nextWeekday, toIsoDate } from '../market/days'
import { spanOf } from '../market/split'
import type { Store } from '../store/database'
import { latestRevision } from '../store/scores'
import { requireDataset } from './market-data'
import { openResults } from './results'
import { runInWorker } from './worker-process'

/** From the data set as it is now. Without dates, for the next trading day. */
export async function forecast(store: Store, { run: name, from, to }: ForecastRequest): Promise<Forecasts> {
  const { run, market, results } = openResults(store, name)
  const sameScores = run.scorerId === null || latestRevision(store) === run.scoreRevision
  const { days: priced, rise } =
    sameScores && requireDataset(store, run.dataset).version === run.dataVersion
      ? { days: market.days, rise: results.rise }
      : await runInWorker({ task: 'forecast', input: { run: name }, workspace: store.folder })

  const last = priced[priced.length - 1]
  const days = [...priced, nextWeekday(last)]
  const [first, next] = [toIsoDate(days[0]), toIsoDate(nextWeekday(last))]
  const range = { from: from ?? (to ? [to, run.split.test.from].sort()[0] : next), to: to ?? next }
  const { start, end } = spanOf(days, range)
  if (start >= end) {
    throw new UserError(
      'no-such-days',
      `There is no trading day from ${range.from} to ${range.to}. This run can forecast from ${first} to ${next}.`
    )
  }

  const notes: string[] = []
  if (run.simulated) notes.push('This market is simulated.')
  if (end === days.length)
    notes.push(`Data up to ${toIsoDate(last)}, for ${next}; if that is a holiday, for the trading day after it.`)
  if (toIsoDate(days[start]) <= run.split.valid.to) {
    notes.push(
      `The model was fitted or chosen on days up to ${run.split.valid.to}, so its forecasts for those are no test of it.`
    )
  }
  const tickers = market.stocks.map(({ ticker }) => ticker)
  return {
    dates: days.slice(start, end).map(toIsoDate),
    tickers,
    probability: rise.slice(start * tickers.length, end * tickers.length),
    notes
  }
}
