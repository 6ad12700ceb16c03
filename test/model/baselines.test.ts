import { range } from 'es-toolkit'
import { describe, expect, test } from 'vitest'
import { cpuEngine } from '../../src/main/engine/cpu'
import { accuracyOf } from '../../src/main/evaluation/tallies'
import { runCell } from '../../src/main/experiments/run-cell'
import { splitDays } from '../../src/main/market/split'
import { BASELINES, PRESETS } from '../../src/main/model/presets'
import { Random } from '../../src/main/numerics/random'
import { totalOf } from '../../src/main/numerics/resampling'
import { marketOf } from '../support/markets'

const STOCKS = 6
const DAYS = 1200

/** `signalOf` is given each stock's past moves, latest first, and its news of the day before. */
function planted(signalOf) {
  const random = Random.seeded(1)
  const moves = range(STOCKS).map(() => range(5).map(() => random.normal()))
  const closes = range(STOCKS).map(() => [100])
  const tones = range(STOCKS).map(() => range(DAYS).map(() => random.normal()))
  for (const day of range(1, DAYS)) {
    const next = range(STOCKS).map((stock) => signalOf(moves, stock, tones[stock][day - 1]) + 0.6 * random.normal())
    next.forEach((move, stock) => {
      moves[stock].unshift(move)
      closes[stock].push(closes[stock].at(-1) * (1 + move / 100))
    })
  }
  const market = marketOf({ ...closes })
  const news = market.days.flatMap((session, day) =>
    range(STOCKS).map((stock) => ({ stock, session, features: Float32Array.of(tones[stock][day]) }))
  )
  return { market, news }
}

async function accuracy(observations, settings) {
  const cell = {
    seed: 1,
    settings: { ...settings, priceFeatures: 'same-day', seeds: 1 },
    split: splitDays(observations.market.days, {})
  }
  return accuracyOf(totalOf((await runCell(cpuEngine, cell, observations, () => {})).tallies))
}

const withoutNews = ({ market }) => ({ market, news: [] })
const ownPast = withoutNews(planted((moves, stock) => -0.8 * moves[stock][2]))
/** A rise follows strong news of either tone, which no straight line can tell. */
const strong = planted((_, __, tone) => 0.8 * Math.sign(Math.abs(tone) - 0.67))
const leader = withoutNews(planted((moves, stock) => (stock ? 1.3 * moves[0][0] : 0)))
const toned = planted((_, __, tone) => 0.8 * tone)

/** 720 test moves put chance within 0.04 of a half. */
const learns = async (...args) => expect(await accuracy(...args)).toBeGreaterThan(0.66)
const misses = async (...args) => expect(await accuracy(...args)).toBeLessThan(0.6)

describe.each(Object.keys(BASELINES))('%s', (name) => {
  const settings = { ...BASELINES[name], networkRate: 0.01, epochs: 12 }
  test("learns from a stock's own past and its news", async () => {
    await learns(ownPast, settings)
    await learns(toned, settings)
  })
  test(`${name === 'logistic' ? 'cannot learn' : 'learns'} a pattern that is not linear`, () =>
    (name === 'logistic' ? misses : learns)(strong, settings))
  test(`${name === 'dtml' ? 'learns' : 'cannot learn'} from another stock`, () =>
    (name === 'dtml' ? learns : misses)(leader, settings))
})

describe('the variants of CausalStock', () => {
  test.each([
    [{}],
    [{ linkAbsence: false }],
    [{ edgeContext: 'none' }],
    [{ edgeContext: 'variable' }],
    [{ graph: 'full' }],
    [{ volatilityScaling: true }]
  ])('%j follows a leader', (change) => learns(leader, { ...PRESETS.default, ...change }))
  test('without discovery it cannot, and without news it cannot read the news', async () => {
    await misses(leader, { ...PRESETS.default, graph: 'own' })
    await learns(toned, PRESETS.default)
    await misses(withoutNews(toned), PRESETS.default)
  })
})
