import type { Stock } from '@contract/datasets'
import { UserError } from '@contract/errors'
import { DEFAULT_CONFIDENCE, statementKey, type Belief, type Statement } from '@contract/priors'
import { counted, describeEdge, describeStatement } from '@contract/wording'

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

export interface Edit {
  change: string
  statements: Statement[]
}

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
  return pairs.length === 1 ? pairs : pairs.filter(({ source, target }) => source !== target)
}

/** The prior after the draft. A new statement for every lag replaces those for single lags of the same pair and date. */
export function applyDraft(statements: Statement[], draft: Draft, stocks: Stock[]): Edit {
  const { belief, lag, confidence, from, note } = draft.stance
  const pairs = pairsOf(draft, stocks)
  const pairKey = ({ source, target }: { source: string; target: string }) => JSON.stringify([source, target])
  const named = new Set(pairs.map(pairKey))
  const isReplaced = (old: Statement) =>
    (draft.replaces !== undefined && statementKey(old) === statementKey(draft.replaces)) ||
    (named.has(pairKey(old)) &&
      (old.lag === lag || (lag === null && !draft.replaces)) &&
      (old.from === from || (belief === 'unknown' && !from && !draft.replaces)))
  const kept = statements.filter((old) => !isReplaced(old))

  if (belief === 'unknown') {
    if (kept.length === statements.length)
      throw new UserError('nothing-stated', 'The prior has no such statement to take back.')
    return {
      statements: kept,
      change:
        pairs.length === 1
          ? `${describeEdge({ ...pairs[0], lag })}: unknown`
          : `Removed ${counted(statements.length - kept.length, 'statement')}`
    }
  }
  const added = pairs.map((pair) => ({ ...pair, belief, lag, confidence, from, note }))
  const ends = [draft.sources, draft.targets].map((group) => group?.replace(/^\w+:/, '')).join(' to ')
  const change =
    added.length === 1
      ? describeStatement({ ...added[0], note: '' })
      : `${ends}: ${counted(added.length, 'edge')} ${belief}`
  const replaced = statements.length - kept.length - Number(draft.replaces !== undefined)
  return { statements: [...kept, ...added], change: replaced > 0 ? `${change}, replacing ${replaced}` : change }
}
