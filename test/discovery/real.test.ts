import { expect, test } from 'vitest'
import { hasArchive } from '../../bench/harness.ts'
import { edgesIn, isEastward, pricesOf, someStocks, withSignsByLot } from '../../bench/real-markets.ts'
import { QUICK, useSandbox } from '../support/sandbox'

const sandbox = useSandbox()

test("copies of KDD17 with each day's sign drawn by lot have no edges, though they hold 2008", ({ skip }) => {
  skip(!hasArchive('kdd17'), 'the archive kdd17 is absent')
  const rows = someStocks(pricesOf(sandbox, 'kdd17'), 25)
  const counts = [1, 2, 3].map((seed) => edgesIn(sandbox, `copy-${seed}`, withSignsByLot(rows, seed), ...QUICK).length)
  expect(counts).toEqual([0, 0, 0])
})

test('real American stocks lead Japanese ones', ({ skip }) => {
  skip(!hasArchive('us') || !hasArchive('japan'), 'the archives us and japan are absent')
  const rows = ['us', 'japan'].flatMap((market) => someStocks(pricesOf(sandbox, market), 20))
  const edges = edgesIn(sandbox, 'world', rows, ...QUICK)
  expect(edges.filter(isEastward).length).toBeGreaterThanOrEqual(15)
  expect(edges.filter(isEastward).length / edges.length).toBeGreaterThan(0.7)
})
