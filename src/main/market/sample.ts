import { SCORE_NAMES, SCORE_SCALES } from '@contract/datasets'
import type { Edge } from '@contract/graphs'
import world from '@resources/sample-market.json'
import { Random } from '../numerics/random'
import { toSeries, type Bar } from './bars'
import { DAY_MS, fromIsoDate, nextWeekday, type Day } from './days'
import type { Delivery, Headline } from './delivery'

const FIRST_DAY = fromIsoDate('2019-01-01')
const DAYS = 1500
const SUPPLIER_LAGS = [1, 1, 1, 2, 2, 3]
const HEADLINES_PER_DAY = 0.3
/** The move, in percent, that follows a headline whose sentiment and impact are at their highest. */
const NEWS_EFFECT = 1.6

const companies = world.sectors.flatMap(({ name, companies }, tier) =>
  Object.entries(companies as Record<string, string | undefined>).map(([ticker, company = '']) => ({
    ticker,
    company,
    sector: name,
    tier
  }))
)

/** Sectors are listed in the order of the supply chain. Each company buys from one or two in the sectors just before it. */
function drawSupplyChain(random: Random) {
  return companies.flatMap(({ tier }, target) => {
    const suppliers = [...companies.keys()].filter((source) => [1, 2].includes(tier - companies[source].tier))
    return random
      .shuffled(suppliers)
      .slice(0, 1 + random.below(2))
      .map((source) => ({
        source,
        target,
        lag: random.pick(SUPPLIER_LAGS),
        weight: random.uniform(0.12, 0.25) * (random.below(6) ? 1 : -1)
      }))
  })
}

function drawHeadline(stock: number, day: Day, random: Random): { item: Headline; effect: number } {
  const { scores, headlines } = random.pick(world.stories)
  // As a scorer would give them: near the truth, not on it.
  const features = Float32Array.from(SCORE_NAMES, (name, index) => {
    const [low, high] = SCORE_SCALES[name]
    const perUnit = high === 1 ? 10 : 1
    return Math.min(high, Math.max(low, Math.round(scores[index] * perUnit + random.normal()) / perUnit))
  })
  // From 14:30 to 19:30 UTC, New York is open in summer and in winter.
  const publishedAt = day * DAY_MS + (14.5 * 60 + random.below(300)) * 60_000
  const { ticker, company } = companies[stock]
  const item = {
    ticker,
    publishedAt,
    timeKnown: true,
    headline: random.pick(headlines).replace('{}', company),
    features
  }
  return { item, effect: (NEWS_EFFECT * scores[1] * scores[3]) / 10 }
}

function drawBar(day: Day, lastClose: number, move: number, random: Random): Bar {
  const cents = (price: number) => Math.round(price * 100) / 100
  const reach = () => Math.exp(0.004 * Math.abs(random.normal()))
  const open = cents(lastClose * Math.exp((0.3 * move + 0.3 * random.normal()) / 100))
  const close = cents(lastClose * Math.exp(move / 100))
  const high = cents(Math.max(open, close) * reach())
  const low = cents(Math.min(open, close) / reach())
  return {
    day,
    open,
    high,
    low,
    close,
    adjClose: close,
    volume: Math.round(8e5 * Math.exp(0.3 * random.normal() + 0.2 * Math.abs(move)))
  }
}

/** A made-up market in which suppliers lead their customers and headlines move the next day's price. */
export function sampleMarket(seed = 1): { delivery: Delivery; truth: Edge[] } {
  const random = Random.seeded(seed)
  const links = drawSupplyChain(random)
  const betas = companies.map(() => random.uniform(0.5, 1))
  const firstPrices = companies.map(() => random.uniform(40, 200))
  const bars: Bar[][] = companies.map(() => [])
  const news: Headline[] = []
  /** [day][stock], in percent. */
  const moves: number[][] = []
  let newsEffects = companies.map(() => 0)

  for (let index = 0, day = FIRST_DAY; index < DAYS; index++, day = nextWeekday(day)) {
    const market = 0.02 + 0.8 * random.normal()
    const sectors = world.sectors.map(() => 0.4 * random.normal())
    const today = companies.map(
      ({ tier }, stock) => betas[stock] * market + sectors[tier] + random.normal() + newsEffects[stock]
    )
    for (const { source, target, lag, weight } of links) today[target] += weight * (moves[index - lag]?.[source] ?? 0)
    moves.push(today)
    today.forEach((move, stock) =>
      bars[stock].push(drawBar(day, bars[stock].at(-1)?.close ?? firstPrices[stock], move, random))
    )

    newsEffects = companies.map((_, stock) => {
      if (random.uniform() > HEADLINES_PER_DAY) return 0
      const { item, effect } = drawHeadline(stock, day, random)
      news.push(item)
      return effect
    })
  }

  return {
    delivery: {
      prices: new Map(companies.map(({ ticker }, stock) => [ticker, toSeries(bars[stock])])),
      facts: new Map(companies.map(({ ticker, company, sector }) => [ticker, { company, sector }])),
      news
    },
    truth: links.map(({ source, target, lag }) => ({
      source: companies[source].ticker,
      target: companies[target].ticker,
      lag
    }))
  }
}
