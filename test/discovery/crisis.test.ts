import { range } from 'es-toolkit'
import { expect, test } from 'vitest'
import { seededRandom, ticker } from '../../bench/planted-market.ts'
import { discover } from '../../src/main/discovery/discover'
import { cpuEngine } from '../../src/main/engine/cpu'
import { splitDays } from '../../src/main/market/split'
import { PRESETS } from '../../src/main/model/presets'
import { defineProblem } from '../../src/main/training/problem'
import { marketOf } from '../support/markets'

const DAYS = 800

/** Twelve stocks with no lead between them, and two months in which all move five times as much. */
function crisisMarket(seed) {
  const { fatTailed } = seededRandom(seed)
  const shared = range(DAYS).map(fatTailed)
  const closes = () => {
    let close = 100
    return shared.map(
      (move, day) => (close *= Math.exp((day > 200 && day < 240 ? 0.03 : 0.006) * (move + fatTailed())))
    )
  }
  return Object.fromEntries(range(12).map((stock) => [ticker(stock), closes()]))
}

function discoverIn(prices) {
  const market = marketOf(prices)
  return discover(cpuEngine, defineProblem({ market, news: [] }, [], splitDays(market.days, {}), PRESETS.default))
}

test('of twenty markets with a crisis and no leads, three at most show an edge', async () => {
  let fooled = 0
  for (const seed of range(20)) {
    const { falseRate, windowFalseRate } = await discoverIn(crisisMarket(seed))
    fooled += Number([...falseRate, ...windowFalseRate].some((rate) => rate <= 0.1))
  }
  expect(fooled).toBeLessThanOrEqual(3)
})

test('the test days have no say in any figure', async () => {
  const prices = crisisMarket(1)
  const changed = {
    ...prices,
    S000: prices.S000.map((close, day) => (day < 0.9 * DAYS ? close : close * (1 + (day % 3) / 20)))
  }
  expect(await discoverIn(changed)).toEqual(await discoverIn(prices))
})
