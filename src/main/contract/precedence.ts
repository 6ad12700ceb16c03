import { partition, uniq } from 'es-toolkit'
import type { Statement } from './priors'
import { counted } from './wording'

/** Which of a prior's statements holds where several cover an edge: the same for the model and for the editor. */

/** Later than any statement's date. */
export const EVENTUALLY = '9999-12-31'

export const isBan = ({ belief }: { belief: string }): boolean => belief === 'forbidden'
export const pairKey = ({ source, target }: Pick<Statement, 'source' | 'target'>): string =>
  JSON.stringify([source, target])

/**
 * Those that have begun by a date, such that a later one overrides an earlier: by date, one lag after every lag, and bans
 * last. Only a later statement for the ban's own lag, or for every lag if the ban is, lifts it.
 */
export function statementsOn(statements: Statement[], date: string): Statement[] {
  const begun = statements.filter(({ from }) => !from || from <= date)
  begun.sort((a, b) => (a.from ?? '').localeCompare(b.from ?? '') || (a.lag ?? 0) - (b.lag ?? 0))
  const latest = new Set(new Map(begun.map((each) => [`${pairKey(each)}${each.lag}`, each])).values())
  const [bans, others] = partition(begun, (each) => isBan(each) && latest.has(each))
  return [...others, ...bans]
}

/** Of one pair's statements. A null lag stands for the lags that none of them names. */
const holderOf = (own: Statement[], lag: number | null, date: string) =>
  statementsOn(own, date).findLast((each) => each.lag === null || each.lag === lag)

export interface Reach {
  /** It decides no edge on its first day, because of a ban. */
  overruled: boolean
  /** Whether it holds, in words such as "not by 1 day; no from 2024-05-01". */
  text: string
}

function reachOf(statement: Statement, own: Statement[]): Reach {
  const start = statement.from ?? ''
  const lags = statement.lag === null ? uniq(own.map(({ lag }) => lag)) : [statement.lag]
  const lostOn = (date: string) => lags.filter((lag) => holderOf(own, lag, date) !== statement)
  const describe = (lost: (number | null)[]) => {
    if (lost.length === lags.length) return 'no'
    return lost.length ? `not by ${lost.map((lag) => counted(lag ?? 0, 'day')).join(' or ')}` : 'yes'
  }

  const overruled = lostOn(start).length === lags.length
  let state = describe(lostOn(start))
  const phases = [overruled ? 'no: banned' : state]
  for (const date of uniq(own.flatMap(({ from }) => (from && from > start ? from : []))).sort()) {
    const next = describe(lostOn(date))
    if (next !== state) phases.push(`${next} from ${date}`)
    state = next
  }
  return { overruled, text: phases.join('; ') }
}

/** For each statement that does not simply hold, where and when it does. */
export function limitedStatements(statements: Statement[]): Map<Statement, Reach> {
  const shared = [...Map.groupBy(statements, pairKey).values()].filter((own) => own.length > 1)
  const reaches = shared.flatMap((own) => own.map((each) => [each, reachOf(each, own)] as const))
  return new Map(reaches.filter(([, { text }]) => text !== 'yes'))
}
