/**
 * What is forecast, and when: whether a stock's close will be above its last one. Training, evaluation, the journal and
 * backtests all take that from here.
 *
 * The rule on time: the forecast for a day is made at its cutoff, the close of the trading day before, and nothing from
 * after the cutoff may reach it.
 * - Prices: it reads days up to `lastKnownDay`, and those only `asKnownAtEachCutoff`.
 * - News: it reads the same days, and `sessionFinder` gives each headline its day.
 * - Whatever is fitted or chosen uses the training and validation days alone, whose outcomes end before the test begins.
 * test/dataset/look-ahead.test.ts holds all three.
 */
import { memoize, range } from 'es-toolkit'
import { CALENDARS, type ClosingTimes } from '../market/calendars'
import { DAY_MS, firstFrom, isWeekday, nextWeekday, type Day } from '../market/days'
import { nextSession } from '../market/holidays'
import type { Market } from '../market/market'
import { closeOf, storedCloseOf, type Publication } from '../market/sessions'
import type { Span } from '../market/split'

/** The trading days that one outcome spans. */
const HORIZON_DAYS = 1
/** The days left out between two periods, so that no outcome of the first reaches into the second. */
export const GAP_DAYS = HORIZON_DAYS - 1
/** Outcomes that overlap are not independent, so intervals treat this many days in a row as one observation. */
export const BLOCK_DAYS = HORIZON_DAYS
/** What a forecast is for, in a sentence. */
export const HORIZON_WORDS = 'the next trading day'

// When

/** By index: the last day whose prices and news the forecast for `day` may read. */
export const lastKnownDay = (day: number): number => day - 1

/** Whether an unproven move stayed in the market tells of the day after it, so a forecast reads it in neither case. */
export function asKnownAtEachCutoff(market: Market): Market {
  const returns = market.returns.map((row, stock) =>
    market.unproven[stock].reduce((own, day) => own.with(day, NaN), row)
  )
  return { ...market, returns }
}

const YEAR_OF_SESSIONS = 262

/**
 * Finds an item's session: the first trading day whose close comes after it. An item with no time of day counts as
 * after its date's close. Beyond `calendar`, the exchange's week and holidays tell the trading days. `times` are those
 * that a version of a data set was stored with; before format 5 there were none, and every weekday counted.
 */
export function sessionFinder(
  exchange: string,
  calendar: Day[],
  times: Record<string, ClosingTimes> | null = CALENDARS
): (item: Publication) => Day {
  const cutoffOn = memoize((day: Day) => storedCloseOf(exchange, day, times))
  const firstSessionFrom = memoize((day: Day) => {
    if (!times) return isWeekday(day) ? day : nextWeekday(day)
    // The nearest year shows whether this market keeps its exchange's holidays.
    const days = day < calendar[0] ? calendar.slice(0, YEAR_OF_SESSIONS) : calendar.slice(-YEAR_OF_SESSIONS)
    return nextSession({ stocks: [{ kind: 'stock', exchange }], days }, day - 1)
  })

  return ({ publishedAt, timeKnown }) => {
    let day = Math.floor(publishedAt / DAY_MS) + (timeKnown ? -1 : 1)
    while (timeKnown && cutoffOn(day) <= publishedAt) day++
    if (day >= calendar[0] && day <= calendar[calendar.length - 1]) return calendar[firstFrom(calendar, day)]
    return day < calendar[0] ? Math.min(firstSessionFrom(day), calendar[0]) : firstSessionFrom(day)
  }
}

/** Whether a forecast for `day` that was made at this moment came before its outcome. */
export const isInTime = (madeAt: string, exchange: string, day: Day): boolean =>
  Date.parse(madeAt) < closeOf(exchange, day)

// What

/** [day]: the return that the day's forecast is about, or NaN where there is none. */
const movesOf = (market: Market, stock: number): Float64Array => market.returns[stock]

/** [stock][day]: the moves that are learned and scored. A driver is read and never forecast, so it has none. */
export const targetMoves = (market: Market): Float64Array[] =>
  market.stocks.map(({ kind }, stock) =>
    kind === 'stock' ? movesOf(market, stock) : market.returns[stock].map(() => NaN)
  )

type Direction = 'rise' | 'fall' | 'unchanged'

function directionOf(move: number, { rules }: Market): Direction | undefined {
  if (Number.isNaN(move)) return
  // Runs of formats 1 to 4 counted an unchanged close as a fall, and their results depend on it.
  if (move === 0 && rules !== 'first') return 'unchanged'
  return move > 0 ? 'rise' : 'fall'
}

/** What a model learns from a move: 1 for a rise, a half for an unchanged close, and else 0. */
export function riseLabel(move: number, market: Market): number {
  const direction = directionOf(move, market)
  return direction === 'unchanged' ? 0.5 : Number(direction === 'rise')
}

/** One forecast and what came of it. */
export interface Outcome {
  stock: number
  /** Of a rise, as it was forecast. */
  probability: number
  move: number
  direction: Direction
  /** Of the stock's session before, if it had a move. */
  lastDirection?: Direction
}

/** Nothing where there was no forecast, or no move. */
export function outcomeOf(market: Market, stock: number, day: number, probability: number): Outcome | undefined {
  const moves = movesOf(market, stock)
  const direction = directionOf(moves[day], market)
  if (!direction || Number.isNaN(probability)) return
  const lastDirection = directionOf(moves[market.previous[stock][day]], market)
  return { stock, probability, move: moves[day], direction, lastDirection }
}

/** The benchmarks leave out small moves. Nothing that trades may do so: a move's size is known only afterwards. */
const isInBand = ({ move }: Outcome): boolean => move > -0.005 && move <= 0.0055

export interface DayOutcomes {
  day: Day
  outcomes: Outcome[]
}

/** For each day of the span. `rise` is [day, stock]. With `band`, the benchmarks' small moves are left out. */
export function outcomesIn(market: Market, rise: Float32Array, { start, end }: Span, band = false): DayOutcomes[] {
  const stocks = market.stocks.length
  const targets = range(stocks).filter((stock) => market.stocks[stock].kind === 'stock')
  return range(start, end).map((day) => ({
    day: market.days[day],
    outcomes: targets
      .map((stock) => outcomeOf(market, stock, day, rise[day * stocks + stock]))
      .filter((outcome) => outcome !== undefined)
      .filter((outcome) => !(band && isInBand(outcome)))
  }))
}
