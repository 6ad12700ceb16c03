import { expect, test } from 'vitest'
import { ALL_STOCKS, applyDraft, draftFor, sectorGroup, stockGroup, usualStance } from '../../src/renderer/prior/drafts'
import { stated } from '../support/markets'

const STOCKS = [
  ['A', 'Chips'],
  ['B', 'Chips'],
  ['C', 'Cars']
].map(([ticker, sector]) => ({ ticker, sector }))
const apply = (statements, sources, targets, stance) =>
  applyDraft(statements, { sources, targets, stance: { ...usualStance(), ...stance } }, STOCKS).statements
const pairs = (statements) => statements.map(({ source, target }) => source + target)
const [A, B] = ['A', 'B'].map(stockGroup)

test("a rule covers its groups and leaves out a stock's edge to itself", () => {
  expect(pairs(apply([], sectorGroup('Chips'), sectorGroup('Cars')))).toEqual(['AC', 'BC'])
  expect(pairs(apply([], A, ALL_STOCKS))).toEqual(['AB', 'AC'])
  expect(pairs(apply([], A, A))).toEqual(['AA'])
})

test('a statement replaces those that it covers, and a dated one stands beside them', () => {
  const before = [stated('A', 'B', 1, 'present'), stated('A', 'B', 2, 'present')]
  expect(apply(before, A, B, { belief: 'absent', lag: 2 })).toEqual([before[0], stated('A', 'B', 2, 'absent')])
  expect(apply(before, A, B, { belief: 'forbidden' })).toEqual([stated('A', 'B', null, 'forbidden')])
  expect(apply(before, A, B, { belief: 'forbidden', from: '2024-05-01' })).toHaveLength(3)
})

test('editing a statement for every lag keeps its exceptions', () => {
  const before = [stated('A', 'B', null, 'present'), stated('A', 'B', 1, 'forbidden')]
  const draft = draftFor(before[0])
  expect(applyDraft(before, { ...draft, stance: { ...draft.stance, note: 'Supplier' } }, STOCKS).statements).toContain(
    before[1]
  )
})

test('unknown takes statements back, and an edit moves the one that it started from', () => {
  const before = [stated('A', 'B', 1, 'present'), stated('A', 'B', null, 'absent', { from: '2024-05-01' })]
  expect(apply(before, A, B, { belief: 'unknown' })).toEqual([])
  expect(() => apply(before, B, A, { belief: 'unknown' })).toThrow(/no such statement/)
  const draft = draftFor(before[0])
  expect(applyDraft(before, { ...draft, stance: { ...draft.stance, lag: 3 } }, STOCKS).statements).toEqual([
    before[1],
    stated('A', 'B', 3, 'present')
  ])
})
