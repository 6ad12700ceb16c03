import { uniq } from 'es-toolkit'
import { fallsOn, nextWeekday, type Day } from './days'
import type { Market } from './market'
import { EXCHANGES } from './sessions'

/** The next weekday that is not a holiday on all the stocks' exchanges. A market that has traded on such holidays has none. */
export function nextSession({ stocks, days }: Pick<Market, 'stocks' | 'days'>, after = days[days.length - 1]): Day {
  const rules = uniq(stocks.map(({ exchange }) => exchange)).map((exchange) => EXCHANGES[exchange].holidays ?? [])
  const isHoliday = (day: Day) => rules.every((own) => own.some((rule) => fallsOn(day, rule)))
  const observes = days.filter((day) => day > after - 365 && isHoliday(day)).length < 3
  let next = nextWeekday(after)
  while (observes && isHoliday(next)) next = nextWeekday(next)
  return next
}
