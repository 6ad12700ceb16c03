import { expect, test } from 'vitest'
import { consequencesOf } from '../../src/renderer/prior/consequences'
import {
  ALL_STOCKS,
  applyDraft,
  draftFor,
  outcomeOf,
  sectorGroup,
  stockGroup,
  usualStance
} from '../../src/renderer/prior/drafts'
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
  expect(apply([], sectorGroup('Cars'), sectorGroup('Cars'))).toEqual([])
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

const told = (statements, draft) =>
  consequencesOf(outcomeOf(statements, draft, STOCKS)).flatMap(({ heading, lines }) => [heading, ...lines])

test.each([
  ['lag', stated('A', 'B', 2, 'absent'), { stance: { lag: 2 } }],
  ['follower', stated('A', 'C', 1, 'absent'), { targets: stockGroup('C') }],
  ['date', stated('A', 'B', 1, 'absent', { from: '2024-05-01' }), { stance: { from: '2024-05-01' } }],
  ['ends by a rule', stated('A', 'C', 1, 'absent'), { targets: ALL_STOCKS }]
])("an edit onto another statement's %s says first what it replaces", (_, other, change) => {
  const before = [stated('A', 'B', 1, 'present'), { ...other, note: 'Hard won' }]
  const draft = draftFor(before[0])
  expect(told(before, draft)).toEqual([])
  expect(told(before, { ...draft, ...change, stance: { ...draft.stance, ...change.stance } })).toEqual([
    'This replaces 1 statement:',
    expect.stringMatching(/absent.*Hard won/)
  ])
})

test('a ban outlasts a rule or a broader belief that comes after it', () => {
  const ban = stated('A', 'C', null, 'forbidden')
  for (const from of [null, '2024-05-01'])
    expect(apply([ban], sectorGroup('Chips'), sectorGroup('Cars'), { from })).toEqual([
      ban,
      stated('B', 'C', null, 'present', { from })
    ])
  const narrow = [stated('A', 'B', 1, 'forbidden')]
  expect(apply(narrow, A, B)).toEqual([...narrow, stated('A', 'B', null, 'present')])
  expect(told(narrow, { sources: A, targets: B, stance: usualStance() })[1]).toMatch(/Holds: not by 1 day/)
})

test('a new ban replaces the dated statement that would lift it, and an old one keeps its end', () => {
  const later = stated('A', 'B', null, 'present', { from: '2024-05-01' })
  const ban = stated('A', 'B', null, 'forbidden')
  expect(apply([later], A, B, { belief: 'forbidden' })).toEqual([ban])
  expect(applyDraft([ban, later], draftFor(ban), STOCKS).statements).toEqual([later, ban])
})
