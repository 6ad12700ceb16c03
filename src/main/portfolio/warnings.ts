import { STRATEGY_FACTS } from '@contract/strategies'
import { counted, listed } from '@contract/wording'
import { toIsoDate } from '../market/days'
import type { Market, LeftOutMove } from '../market/market'
import type { Span } from '../market/split'
import type { Simulation } from './simulation'

/** Why the account held nothing on a day. */
function whyIdle({ tape, rankings }: Simulation, day: number): string {
  const { trade, locked } = tape[day]
  const priced = rankings[day].stocks.filter((stock) => trade[stock] > 0)
  if (!rankings[day].stocks.length) return 'no stock had a forecast'
  if (!priced.length) return 'no stock had a price to trade at'
  return priced.every((stock) => locked?.has(stock))
    ? 'every stock was locked at its price limit'
    : 'the strategy chose no stock'
}

/** What a simulation could not do, or had to assume. `held` has the stocks at each close. */
export function warningsOn(market: Market, { start }: Span, simulation: Simulation, held: number[][]): string[] {
  const { tape, strategy, top } = simulation
  const wanted = STRATEGY_FACTS[strategy].shorts ? 2 * top : top
  const tickerOf = (stock: number) => market.stocks[stock].ticker
  const heldThrough = (isWanted: (step: LeftOutMove) => boolean) =>
    market.steps.flatMap((steps, stock) =>
      steps
        .filter((step) => isWanted(step) && [0, 1].some((back) => held[step.day - start - back]?.includes(stock)))
        .map(({ day }) => `${tickerOf(stock)} on ${toIsoDate(market.days[day])}`)
    )
  const splits = heldThrough(({ isDoubtful }) => !isDoubtful)
  const doubts = heldThrough(({ isDoubtful }) => isDoubtful)
  const stocks = market.stocks.filter(({ kind }) => kind === 'stock').length
  const idle = Map.groupBy(
    held.keys().filter((day) => !held[day].length),
    (day) => whyIdle(simulation, day)
  )
  const late = tape.filter((quotes) => quotes.late).length
  const last = held.length - 1
  const stuck = held[last].filter((stock) => !(tape[last].trade[stock] > 0))

  return [
    market.rules === 'first' &&
      'This run is from an earlier version, which let bad prices trade and took some crashes for splits. Train it again.',
    wanted > stocks && `The run has only ${counted(stocks, 'stock')}, so it cannot hold ${wanted}.`,
    ...[...idle].map(
      ([reason, days]) => `It held nothing on ${days.length} of ${counted(held.length, 'day')}: ${reason}.`
    ),
    late > 0 && `On ${counted(late, 'day')} with no opening prices it traded at the close.`,
    splits.length > 0 &&
      `It held ${counted(splits.length, 'move')} taken for a split and left out: ${listed(splits)}. If one was real, keep it in the health check and train again.`,
    doubts.length > 0 &&
      `It held ${counted(doubts.length, 'move')} that may be a split or real, and took the worse reading: ${listed(doubts)}. Decide in the health check and train again.`,
    stuck.length > 0 &&
      `It ends holding ${listed(stuck.map(tickerOf))}, with no price to sell at, and valued at the last one.`
  ].filter((warning) => warning !== false)
}
