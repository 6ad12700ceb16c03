import { isBan, limitedStatements, pairKey } from '@contract/precedence'
import type { Statement } from '@contract/priors'
import { counted, describeStatement } from '@contract/wording'
import type { Outcome } from './drafts'

export interface Consequence {
  heading: string
  lines: string[]
}

const LISTED = 20

function consequence(heading: string, statements: Statement[], describe = describeStatement): Consequence[] {
  const lines = statements.slice(0, LISTED).map((each) => describe(each))
  const rest = statements.length > LISTED ? [`and ${counted(statements.length - LISTED, 'other')}`] : []
  return lines.length ? [{ heading, lines: [...lines, ...rest] }] : []
}

/** What the analyst is told before an edit: what it loses, and how it fares against bans. */
export function consequencesOf({ kept, added, replaced, spared }: Outcome): Consequence[] {
  const named = new Set(added.map(pairKey))
  const neighbours = kept.filter((each) => named.has(pairKey(each)))
  const banned = new Set([...neighbours, ...added].filter(isBan).map(pairKey))
  const isNearBan = (each: Statement) => banned.has(pairKey(each))
  const before = limitedStatements(neighbours.filter(isNearBan))
  const after = limitedStatements([...neighbours, ...added].filter(isNearBan))
  const limited = [...after.keys()].filter((each) => after.get(each)?.text !== before.get(each)?.text)
  return [
    // Those with a note first, since they cost most to write again.
    ...consequence(
      `This ${added.length ? 'replaces' : 'erases'} ${counted(replaced.length, 'statement')}:`,
      replaced.toSorted((a, b) => Number(!a.note) - Number(!b.note))
    ),
    ...consequence(`The rule leaves out ${counted(spared.length, 'forbidden edge')}:`, spared),
    ...consequence(
      'These will not hold in full:',
      limited,
      (each) => `${describeStatement(each)}. Holds: ${after.get(each)?.text ?? ''}`
    )
  ]
}
