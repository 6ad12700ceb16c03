import { chunk, range } from 'es-toolkit'
import type { Settings } from '@contract/settings'
import type { Span } from '../market/split'
import type { Arrays, Shapes } from '../numerics/program'
import type { Random } from '../numerics/random'
import type { Examples } from './examples'

export interface Sizes {
  stocks: number
  priceWidth: number
  /** 0 for a model without news. */
  newsWidth: number
}

/** A batch holds stretches of consecutive target days, so that each day of history is encoded once. */
export interface Layout {
  lags: number
  stretches: number
  stretchDays: number
}

export function batchShapes(
  { stocks, priceWidth, newsWidth }: Sizes,
  { lags, stretches, stretchDays }: Layout
): Shapes {
  const history = [stocks, stretches, stretchDays + lags - 1]
  const targets = [stocks, stretches * stretchDays]
  return {
    prices: [...history, priceWidth],
    hasPrices: [...history, 1],
    ...(newsWidth ? { news: [...history, newsWidth], hasNews: [...history, 1] } : {}),
    moves: targets,
    rises: targets,
    labelled: targets
  }
}

export function trainingLayout({ lags, batchDays, stretches }: Settings, { start, end }: Span): Layout {
  return {
    lags,
    stretches,
    stretchDays: Math.ceil((batchDays === 'auto' ? (end - start) / 10 : batchDays) / stretches)
  }
}

/** Cuts [stock, window, day, width] out of [stock, day, width]. Days outside the data or the span are zero. */
export function windowsOf(
  source: Float32Array,
  { stocks, days, width }: { stocks: number; days: number; width: number },
  firstDays: number[],
  length: number,
  within: Span = { start: 0, end: days }
): Float32Array {
  const windows = new Float32Array(stocks * firstDays.length * length * width)
  firstDays.forEach((first, window) => {
    const from = Math.max(first, within.start)
    const to = Math.min(first + length, within.end, days)
    for (let stock = 0; from < to && stock < stocks; stock++) {
      const values = source.subarray((stock * days + from) * width, (stock * days + to) * width)
      windows.set(values, ((stock * firstDays.length + window) * length + from - first) * width)
    }
  })
  return windows
}

/** `starts` are the stretches' first target days; missing stretches are empty. Only days within `scored` are labelled. */
export function buildBatch(
  examples: Examples,
  { lags, stretches, stretchDays }: Layout,
  starts: number[],
  scored: Span
): Arrays {
  const { stocks, days, prices, news, moves, rises } = examples
  const firstDays = range(stretches).map((stretch) => starts[stretch] ?? days + lags)
  const history = (source: Float32Array, width = 1) =>
    windowsOf(
      source,
      { stocks, days, width },
      firstDays.map((day) => day - lags),
      stretchDays + lags - 1
    )
  const targets = (source: Float32Array) =>
    windowsOf(source, { stocks, days, width: 1 }, firstDays, stretchDays, scored)
  return {
    prices: history(prices.values, prices.width),
    hasPrices: history(prices.present),
    ...(news && { news: history(news.values, news.width), hasNews: history(news.present) }),
    moves: targets(moves.values),
    rises: targets(rises),
    labelled: targets(moves.present)
  }
}

/** One epoch: each day of the span once, in stretches that are cut at a random phase and shuffled. */
export function epochBatches(span: Span, { stretches, stretchDays }: Layout, random: Random): number[][] {
  const starts = range(span.start - random.below(stretchDays), span.end, stretchDays)
  return chunk(random.shuffled(starts), stretches)
}

export function daysWithin(starts: number[], { stretchDays }: Layout, span: Span): number {
  return starts.reduce((days, start) => days + Math.min(start + stretchDays, span.end) - Math.max(start, span.start), 0)
}
