import { meanBy, minBy } from 'es-toolkit'
import type { JournalEntry } from '@contract/forecasts'
import { accuracyOf, tallyOf } from '../evaluation/tallies'
import { firstFrom, toIsoDate } from '../market/days'
import { nextSession } from '../market/holidays'
import { closeOf } from '../market/sessions'
import { rankingOf } from '../portfolio/strategies'
import type { Store } from '../store/database'
import { readJournal } from '../store/journal'
import { marketData, RECENT_DAYS, requireDataset } from './market-data'

const TOP = 3

/** Every frozen forecast of a data set, newest first, scored on the prices as they are now. */
export function journalOf(store: Store, name: string): JournalEntry[] {
  const dataset = requireDataset(store, name)
  const frozen = readJournal(store, dataset.id)
  const oldest = minBy(frozen, ({ lastDay }) => lastDay)
  if (!oldest) return []
  const market = marketData(store, dataset).marketOf(null, oldest.lastDay - RECENT_DAYS)
  const indexOf = new Map(market.stocks.map(({ ticker }, stock) => [ticker, stock]))
  const seen = new Set<string>()

  return frozen.map(({ runId, run, madeAt, lastDay, tickers, probability }) => {
    const own = tickers.map((ticker) => indexOf.get(ticker) ?? -1)
    const moveOn = (stock: number, day: number) => market.returns[stock]?.[day] ?? NaN
    let day = firstFrom(market.days, lastDay + 1)
    while (day < market.days.length && !own.some((stock) => market.price[stock]?.[day])) day++
    const date = market.days[day] ?? nextSession(market, lastDay)
    const ranked = [...rankingOf(probability).stocks]
    const outcomes = ranked
      .map((at) => ({ stock: at, probability: probability[at], move: moveOn(own[at], day), last: NaN }))
      .filter(({ move }) => !Number.isNaN(move))
    const best = outcomes.filter(({ stock }) => ranked.slice(0, TOP).includes(stock))
    const meanMove = (some: typeof outcomes) => (some.length ? meanBy(some, ({ move }) => move) : null)
    const exchanges = new Set(own.flatMap((stock) => market.stocks[stock]?.exchange ?? []))
    const inTime = [...exchanges].every((exchange) => Date.parse(madeAt) < closeOf(exchange, date))
    // One that was made late cannot replace one that was made in time.
    const superseded = seen.has(`${runId} ${lastDay} ${inTime}`)
    seen.add(`${runId} ${lastDay} ${inTime}`)
    return {
      run,
      madeAt,
      dataUpTo: toIsoDate(lastDay),
      date: toIsoDate(date),
      inTime,
      superseded,
      top: ranked
        .slice(0, TOP)
        .map((at) => tickers[at])
        .join(', '),
      count: outcomes.length || null,
      accuracy: outcomes.length ? accuracyOf(tallyOf(outcomes)) : null,
      topReturn: meanMove(best),
      marketReturn: meanMove(outcomes)
    }
  })
}
