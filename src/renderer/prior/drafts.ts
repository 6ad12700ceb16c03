import { partition } from 'es-toolkit'
import type { Stock } from '@contract/datasets'
import { UserError } from '@contract/errors'
import { isBan, pairKey } from '@contract/precedence'
import { DEFAULT_CONFIDENCE, statementKey, type Belief, type Statement } from '@contract/priors'
import { counted, describeEdge, describeStatement } from '@contract/wording'
import { anyRefused } from '../shared/typed-values'

/** What the analyst is about to say. `unknown` takes statements back. */
export type Stance = Omit<Statement, 'source' | 'target' | 'belief'> & { belief: Belief | 'unknown' }

/** An end of a rule: `stock:` and a ticker, `sector:` and its name, or `all`. */
export type Group = string
export const stockGroup = (ticker: string): Group => `stock:${ticker}`
export const sectorGroup = (sector: string): Group => `sector:${sector}`
export const ALL_STOCKS: Group = 'all'

export interface Draft {
  sources: Group | null
  targets: Group | null
  stance: Stance
  /** The statement that is being edited. */
  replaces?: Statement
}

export const isGraded = ({ belief }: Pick<Stance, 'belief'>): boolean => belief === 'present' || belief === 'absent'

/** Whether a field that this stance needs holds text that was refused. */
export const isRefused = (stance: Stance): boolean => anyRefused(stance.from, isGraded(stance) && stance.confidence)

export interface Edit {
  change: string
  statements: Statement[]
}

/** In per cent, without the error of the multiplication. */
export const inPercent = (confidence: number): number => Number((100 * confidence).toPrecision(12))

export const usualStance = (): Stance => ({
  belief: 'present',
  lag: null,
  confidence: DEFAULT_CONFIDENCE,
  from: null,
  note: ''
})

export function draftFor(subject: Pick<Statement, 'source' | 'target' | 'lag'> | Statement): Draft {
  const { source, target, lag } = subject
  const ends = { sources: stockGroup(source), targets: stockGroup(target) }
  return 'belief' in subject
    ? { ...ends, stance: { ...subject }, replaces: subject }
    : { ...ends, stance: { ...usualStance(), lag } }
}

function membersOf(group: Group | null, stocks: Stock[]): string[] {
  const belongs = ({ ticker, sector }: Stock) =>
    [ALL_STOCKS, stockGroup(ticker), sector !== null && sectorGroup(sector)].includes(group ?? '')
  return stocks.filter(belongs).map(({ ticker }) => ticker)
}

/** A rule leaves out each stock's edge to itself; naming the same stock twice asks for it. */
export function pairsOf({ sources, targets }: Draft, stocks: Stock[]): { source: string; target: string }[] {
  const followers = membersOf(targets, stocks)
  const pairs = membersOf(sources, stocks).flatMap((source) => followers.map((target) => ({ source, target })))
  return [sources, targets].every((group) => group?.startsWith(stockGroup('')))
    ? pairs
    : pairs.filter(({ source, target }) => source !== target)
}

export interface Outcome {
  kept: Statement[]
  added: Statement[]
  /** What would be lost, apart from the statement that is being edited. */
  replaced: Statement[]
  /** The bans that a rule goes round. */
  spared: Statement[]
}

/** Whether an old statement about a pair that the draft names gives way to it. */
function givesWay(old: Statement, { stance, replaces }: Draft): boolean {
  const { belief, lag, from } = stance
  const isNewForEveryLag = lag === null && !replaces
  if (belief === 'unknown') return (old.lag === lag || isNewForEveryLag) && (old.from === from || (!from && !replaces))
  if (old.from === from) return old.lag === lag || (isNewForEveryLag && (isBan(stance) || !isBan(old)))
  // It would lift the new ban. One that was lifted before this edit was meant to be.
  const isNewBan = isBan(stance) && !(replaces && isBan(replaces) && replaces.lag === lag)
  return isNewBan && old.lag === lag && !isBan(old) && (old.from ?? '') > (from ?? '')
}

/** A new statement for every lag replaces those for single lags of the same pair and date, but for bans. */
export function outcomeOf(statements: Statement[], draft: Draft, stocks: Stock[]): Outcome {
  const { belief, lag, from, note } = draft.stance
  const edited = draft.replaces && statementKey(draft.replaces)
  const others = edited ? statements.filter((old) => statementKey(old) !== edited) : statements
  const asked = pairsOf(draft, stocks)
  const askedKeys = new Set(asked.map(pairKey))

  // A rule is too broad to speak for the one edge that was forbidden on purpose.
  const isRule = asked.length > 1 && belief !== 'unknown' && belief !== 'forbidden'
  const spared = others.filter(
    (old) => isRule && isBan(old) && old.lag === lag && (old.from ?? '') <= (from ?? '') && askedKeys.has(pairKey(old))
  )
  const named = askedKeys.difference(new Set(spared.map(pairKey)))

  const [replaced, kept] = partition(others, (old) => named.has(pairKey(old)) && givesWay(old, draft))
  const confidence = isGraded(draft.stance) ? draft.stance.confidence : DEFAULT_CONFIDENCE
  const pairs = asked.filter((pair) => named.has(pairKey(pair)))
  const added = belief === 'unknown' ? [] : pairs.map((pair) => ({ ...pair, belief, lag, confidence, from, note }))
  return { kept, added, replaced, spared }
}

/** The prior after the draft. */
export function applyDraft(statements: Statement[], draft: Draft, stocks: Stock[]): Edit {
  const { kept, added, replaced } = outcomeOf(statements, draft, stocks)
  const { belief, lag } = draft.stance
  if (belief === 'unknown') {
    if (kept.length === statements.length)
      throw new UserError('nothing-stated', 'The prior has no such statement to take back.')
    const pairs = pairsOf(draft, stocks)
    return {
      statements: kept,
      change:
        pairs.length === 1
          ? `${describeEdge({ ...pairs[0], lag })}: unknown`
          : `Removed ${counted(statements.length - kept.length, 'statement')}`
    }
  }
  const ends = [draft.sources, draft.targets].map((group) => group?.replace(/^\w+:/, '')).join(' to ')
  const change =
    added.length === 1
      ? describeStatement({ ...added[0], note: '' })
      : `${ends}: ${counted(added.length, 'edge')} ${belief}`
  return {
    statements: [...kept, ...added],
    change: replaced.length ? `${change}, replacing ${replaced.length}` : change
  }
}
