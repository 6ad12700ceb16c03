// Simulates a market whose lagged causal graph is known. It shares no code with the product, so it can judge it.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

const LAG_ODDS = [0.5, 0.25, 0.15, 0.05, 0.05]
const SECTORS = 5
const PARENTS = 2

export interface MarketKind {
  stocks: number
  days: number
  strength: number
  /** What a source passes on of its move, on a day. */
  link: (move: number, source: number, day: number) => number
}

export interface PlantedEdge {
  source: number
  target: number
  lag: number
  weight: number
}

const linear = (move: number): number => move
/** Odd-numbered stocks act through the size of their move, which no linear test can see. */
const magnitude = (move: number, source: number): number => (source % 2 ? 1.6 * (Math.abs(move) - 1.1) : move)

export const MARKETS = {
  linear: { stocks: 30, days: 2500, strength: 0.12, link: linear },
  magnitude: { stocks: 30, days: 2500, strength: 0.12, link: magnitude },
  wide: { stocks: 60, days: 750, strength: 0.12, link: linear },
  none: { stocks: 30, days: 2500, strength: 0, link: linear }
} satisfies Record<string, MarketKind>

export function seededRandom(seed: number) {
  let state = Math.imul(seed + 1, 0x9e3779b1)
  const uniform = (low = 0, high = 1): number => {
    state = (state + 0x9e3779b9) | 0
    let bits = Math.imul(state ^ (state >>> 16), 0x85ebca6b)
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35)
    return low + (high - low) * ((((bits ^ (bits >>> 16)) >>> 0) + 0.5) / 2 ** 32)
  }
  const normal = (): number => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform())
  /** Student's t with five degrees of freedom, scaled to unit variance. */
  const fatTailed = (): number => normal() * Math.sqrt(3 / [0, 0, 0, 0, 0].reduce((sum) => sum + normal() ** 2, 0))
  return { uniform, normal, fatTailed }
}
type Random = ReturnType<typeof seededRandom>

function drawEdges({ stocks, strength }: MarketKind, { uniform }: Random): PlantedEdge[] {
  const edges: PlantedEdge[] = []
  for (let target = 0; strength > 0 && target < stocks; target++) {
    const sources = new Set<number>()
    while (sources.size < PARENTS) sources.add((target + Math.floor(uniform(1, stocks))) % stocks)
    for (const source of sources) {
      let draw = uniform()
      const lag = 1 + LAG_ODDS.findIndex((odds) => (draw -= odds) <= 0)
      edges.push({ source, target, lag, weight: strength * uniform(0.7, 1.3) * (uniform() < 0.3 ? -1 : 1) })
    }
  }
  return edges
}

/** Daily log returns in percent, [day][stock]: a market factor with clustered volatility, sectors, noise, edges. */
function drawReturns(
  { stocks, days, link }: MarketKind,
  edges: PlantedEdge[],
  { uniform, normal, fatTailed }: Random
): number[][] {
  const exposures = Array.from({ length: stocks }, () => ({
    beta: uniform(0.56, 1.04),
    sector: Math.floor(uniform(0, SECTORS))
  }))
  const returns: number[][] = []
  for (let day = 0, variance = 1; day < days; day++) {
    const market = fatTailed() * Math.sqrt(variance)
    variance = 0.05 + 0.85 * variance + 0.1 * market ** 2
    const sectors = Array.from({ length: SECTORS }, normal)
    const today = exposures.map(({ beta, sector }) => beta * market + 0.5 * sectors[sector] + fatTailed())
    for (const { source, target, lag, weight } of edges) {
      if (day >= lag) today[target] += weight * link(returns[day - lag][source], source, day)
    }
    returns.push(today)
  }
  return returns
}

export function weekdays(count: number): string[] {
  const dates: string[] = []
  for (const date = new Date('2012-01-02'); dates.length < count; date.setUTCDate(date.getUTCDate() + 1)) {
    if (date.getUTCDay() % 6) dates.push(date.toISOString().slice(0, 10))
  }
  return dates
}

export const ticker = (stock: number): string => `S${String(stock).padStart(3, '0')}`

/** Writes prices.csv, with a row per stock and day, and truth.csv, with source, target and lag. */
export function plantMarket(market: MarketKind, seed: number, folder: string) {
  const random = seededRandom(seed)
  const edges = drawEdges(market, random)
  const returns = drawReturns(market, edges, random)
  const dates = weekdays(market.days)
  const wiggle = (scale: number) => Math.exp(scale * Math.abs(random.normal()))
  const rows = ['date,ticker,open,high,low,close,adj_close,volume']
  for (let stock = 0; stock < market.stocks; stock++) {
    let close = 100
    dates.forEach((date, day) => {
      const open = close * Math.exp(0.003 * random.normal())
      close *= Math.exp(returns[day][stock] / 100)
      const prices = [open, Math.max(open, close) * wiggle(0.004), Math.min(open, close) / wiggle(0.004), close, close]
      rows.push([date, ticker(stock), ...prices.map((price) => price.toFixed(4)), Math.round(1e6 * wiggle(0.4))].join())
    })
  }
  const truth = edges.map(({ source, target, lag }) => [ticker(source), ticker(target), lag].join())
  mkdirSync(folder, { recursive: true })
  writeFileSync(join(folder, 'prices.csv'), rows.join('\n') + '\n')
  writeFileSync(join(folder, 'truth.csv'), ['source,target,lag', ...truth].join('\n') + '\n')
  return { prices: join(folder, 'prices.csv'), dates, returns, edges, truth }
}

/** Five scores for each stock on every day, unrelated to its price. */
export function writeScoredNews({ stocks, days }: MarketKind, seed: number, path: string): void {
  const { uniform } = seededRandom(seed)
  const rows = ['published_utc,ticker,headline,correlation,sentiment,importance,impact,duration']
  for (const date of weekdays(days)) {
    for (let stock = 0; stock < stocks; stock++) {
      const scores = [uniform(0, 10), uniform(-1, 1), uniform(0, 10), uniform(0, 10), uniform(0, 10)]
      rows.push(
        [`${date}T15:00:00Z`, ticker(stock), `Report ${rows.length}`, ...scores.map((score) => score.toFixed(1))].join()
      )
    }
  }
  writeFileSync(path, rows.join('\n') + '\n')
}
