import { chunk, partition, uniq } from 'es-toolkit'
import { SCORE_NAMES } from '@contract/datasets'
import type { NewsQuery } from '@contract/scoring'
import { DAY_MS, fromIsoDate, type Day } from '../../market/days'
import { closeOf } from '../../market/sessions'
import type { Store } from '../../store/database'
import {
  readNewsIds,
  readScoreColumn,
  type NewsFilter,
  type PublicationWindow,
  type ScoreVersion
} from '../../store/news'
import type { MarketData } from '../data/market-data'

/** Headlines are stored by their moment of publication. Here they are picked by session, and put in order. */

const IDS_PER_QUERY = 2000
const NEWEST_FIRST = { by: 'time', descending: true } as const

type SessionItem = ReturnType<MarketData['news']> extends Generator<infer Item> ? Item : never

function exchangesOf(data: MarketData) {
  return uniq(data.stocks.map(({ exchange }) => exchange)).map((name) => ({
    name,
    sessionOf: data.sessionFinderOf(name)
  }))
}

/** The moments of publication that belong to the sessions `from` and `to`, and to those between. */
export function sessionWindows(data: MarketData, { from, to }: Pick<NewsQuery, 'from' | 'to'>): PublicationWindow[] {
  return exchangesOf(data).flatMap(({ name, sessionOf }) => {
    const stockIds = data.stocks
      .filter(({ exchange }) => exchange === name)
      .flatMap(({ ticker }) => data.newsIds(ticker))
    return [true, false].map((timeKnown) => {
      const firstMomentOf = (session: Day) => {
        let previous = session - 1
        while (sessionOf({ publishedAt: (previous - 1) * DAY_MS, timeKnown: false }) >= session) previous--
        return timeKnown ? closeOf(name, previous) : previous * DAY_MS
      }
      return {
        stockIds,
        timeKnown,
        since: from ? firstMomentOf(fromIsoDate(from)) : Number.MIN_SAFE_INTEGER,
        before: to ? firstMomentOf(fromIsoDate(to) + 1) : Number.MAX_SAFE_INTEGER
      }
    })
  })
}

/**
 * Items that come in order of publication are nearly in order of session: exchanges close apart, and a bare date counts
 * as after its close. Each is held back only until no item still to come can go before it.
 */
function* bySession(data: MarketData, items: Iterable<SessionItem>, descending: boolean): Generator<SessionItem> {
  const exchanges = exchangesOf(data)
  const sign = descending ? -1 : 1
  const inOrder = (a: SessionItem, b: SessionItem) => sign * (a.session - b.session)
  let held: SessionItem[] = []
  let today: Day | undefined
  for (const item of items) {
    const day = Math.floor(item.publishedAt / DAY_MS)
    if (day !== today) {
      // The moment that bounds all that is still to come.
      const bound = { publishedAt: (descending ? day + 1 : day) * DAY_MS, timeKnown: !descending }
      const next = Math.min(...exchanges.map(({ sessionOf }) => sign * sessionOf(bound)))
      yield* held.filter(({ session }) => sign * session <= next).sort(inOrder)
      held = held.filter(({ session }) => sign * session > next)
      today = day
    }
    held.push(item)
  }
  yield* held.sort(inOrder)
}

function* withIds(data: MarketData, scores: ScoreVersion, allIds: number[]): Generator<SessionItem> {
  for (const ids of chunk(allIds, IDS_PER_QUERY)) {
    const items = new Map(data.news(scores, { ids }).map((item) => [item.id, item]))
    yield* ids.map((id) => items.get(id) as SessionItem)
  }
}

/** The items that pass the filter, sorted as a whole before any page is cut from them. */
export function sortedNews(
  store: Store,
  data: MarketData,
  scores: ScoreVersion,
  filter: NewsFilter,
  { sort, page }: Pick<NewsQuery, 'sort' | 'page'>
): IteratorObject<SessionItem> {
  if (!sort) return data.news(scores, { ...filter, page })
  const { by, descending } = sort
  const cut = (items: IteratorObject<SessionItem>) => (page ? items.drop(page.offset).take(page.limit) : items)

  if (by === 'session')
    return cut(bySession(data, data.news(scores, { ...filter, order: { by: 'time', descending } }), descending))
  if (by === 'ticker') {
    const tickers = data.stocks.map(({ ticker }) => ticker)
    const newsOf = (ticker: string) => {
      const stockIds = data.newsIds(ticker).filter((id) => filter.stockIds?.includes(id) ?? true)
      return stockIds.length ? data.news(scores, { ...filter, stockIds, order: NEWEST_FIRST }) : []
    }
    return cut((descending ? tickers.toReversed() : tickers).values().flatMap(newsOf))
  }
  if (by === 'headline') return data.news(scores, { ...filter, order: { by, descending }, page })

  const column = readScoreColumn(store, scores, SCORE_NAMES.indexOf(by))
  const passing = readNewsIds(store, data.version, scores, { ...filter, order: NEWEST_FIRST })
  const [unscored, scored] = partition(passing, (id) => Number.isNaN(column[id]))
  const ids = scored.sort((a, b) => (descending ? column[b] - column[a] : column[a] - column[b])).concat(unscored)
  return withIds(data, scores, page ? ids.slice(page.offset, page.offset + page.limit) : ids)
}
