import { meanBy, memoize, minBy, uniq } from 'es-toolkit'
import type { JournalEntry } from '@contract/forecasts'
import { isInTime, outcomeOf, type Outcome } from '../../dataset/question'
import { accuracyOf, countOf, tallyOf } from '../../evaluation/tallies'
import { toIsoDate, type Day } from '../../market/days'
import { nextSession, type Venue } from '../../market/holidays'
import type { Market } from '../../market/market'
import { rankingOf } from '../../portfolio/ranking'
import type { Store } from '../../store/database'
import { readJournal, type FrozenForecast } from '../../store/journal'
import { everListed } from '../../store/stocks'
import { marketData, RECENT_DAYS, requireDataset } from '../data/market-data'

const TOP = 3

/** The session that it was made for. Where that was not stored, it is worked out from the days that were known then. */
function sessionOf({ day, lastDay }: FrozenForecast, stocks: Venue[], days: Day[]): Day {
  return day ?? nextSession({ stocks, days: days.filter((each) => each <= lastDay) }, lastDay)
}

/** Finds what came of a forecast, if the prices have its move: over its one session, from a close that it knew. */
function outcomeFinder(market: Market, calendars: Map<string, Day[]>) {
  const sessionAfter = memoize((exchange: string) => {
    const stocks = market.stocks.filter((stock) => stock.exchange === exchange).slice(0, 1)
    return memoize((day: Day) => nextSession({ stocks, days: calendars.get(exchange) ?? [] }, day))
  })
  const indexOf = new Map(market.days.map((day, index) => [day, index]))
  return (stock: number | undefined, probability: number, lastDay: Day, session: Day): Outcome | undefined => {
    const day = indexOf.get(session)
    if (stock === undefined || day === undefined) return
    const since = market.days[market.previous[stock][day]]
    const isOneSession = since <= lastDay && sessionAfter(market.stocks[stock].exchange)(since) >= session
    return isOneSession ? outcomeOf(market, stock, day, probability) : undefined
  }
}

/** Every frozen forecast of a data set, newest first, scored on the prices as they are now. */
export function journalOf(store: Store, name: string): JournalEntry[] {
  const dataset = requireDataset(store, name)
  const frozen = readJournal(store, dataset.id)
  const oldest = minBy(frozen, ({ lastDay }) => lastDay)
  if (!oldest) return []
  const data = marketData(store, dataset)
  const market = data.marketOf(null, { since: oldest.lastDay - RECENT_DAYS })
  const indexOf = new Map(market.stocks.map(({ ticker }, stock) => [ticker, stock]))
  const findOutcome = outcomeFinder(market, data.calendars)
  const seen = new Set<string>()

  return frozen.map((forecast) => {
    const { runId, run, madeAt, lastDay, tickers, probability } = forecast
    const own = tickers.map((ticker) => indexOf.get(ticker))
    const known = own.flatMap((stock) => (stock === undefined ? [] : market.stocks[stock]))
    const stocks = known.length ? known : everListed(store, dataset.id, tickers)
    const date = sessionOf(forecast, stocks, market.days)
    const ranked = [...rankingOf(probability).stocks]
    const top = ranked.slice(0, TOP)
    const outcomesOf = (places: number[]) =>
      places.flatMap((at) => findOutcome(own[at], probability[at], lastDay, date) ?? [])
    const outcomes = outcomesOf(ranked)
    const tally = tallyOf(outcomes)
    const meanMove = (some: Outcome[]) => (some.length ? meanBy(some, ({ move }) => move) : null)
    const exchanges = uniq(stocks.filter(({ kind }) => kind === 'stock').map(({ exchange }) => exchange))
    const inTime = exchanges.every((exchange) => isInTime(madeAt, exchange, date))
    // One that was made late cannot replace one that was made in time.
    const superseded = seen.has(`${runId} ${date} ${inTime}`)
    seen.add(`${runId} ${date} ${inTime}`)
    return {
      run,
      madeAt,
      dataUpTo: toIsoDate(lastDay),
      date: toIsoDate(date),
      inTime,
      superseded,
      top: top.map((at) => tickers[at]).join(', '),
      count: countOf(tally) || null,
      accuracy: countOf(tally) ? accuracyOf(tally) : null,
      topReturn: meanMove(outcomesOf(top)),
      marketReturn: meanMove(outcomes),
      skipped: !outcomes.length && date <= market.days[market.days.length - 1]
    }
  })
}
