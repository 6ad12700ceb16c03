import type { Tensor } from '@tensorflow/tfjs-core'
import { chunk, range } from 'es-toolkit'
import type { Settings } from '@contract/settings'
import type { Span } from '../market/split'
import type { Arrays, Shapes } from '../numerics/program'
import type { Random } from '../numerics/random'
import type { Examples } from './examples'
import { lastKnownDay } from './question'

export interface Sizes {
  stocks: number
  priceWidth: number
  /** 0 for a model without news. */
  newsWidth: number
}

/** A batch holds stretches of consecutive target days, so that each day of history is encoded once. */
export interface Batching {
  lags: number
  stretches: number
  stretchDays: number
}

/** All that a forecast may read. Each is [stock, stretch, day of history, feature], and a mask has one feature. */
export type Inputs = {
  prices: Tensor
  hasPrices: Tensor
  /** Only for a model with news. */
  news?: Tensor
  hasNews?: Tensor
}

/** What then happened, as [stock, target day]: see `Examples`. */
export type Labels = {
  moves: Tensor
  rises: Tensor
  /** 1 where the case counts. */
  labelled: Tensor
}

export type Batch = Inputs & Labels

export function inputShapes({ stocks, priceWidth, newsWidth }: Sizes, batching: Batching): Shapes<Inputs> {
  const history = [stocks, batching.stretches, batching.stretchDays + batching.lags - 1]
  return {
    prices: [...history, priceWidth],
    hasPrices: [...history, 1],
    ...(newsWidth ? { news: [...history, newsWidth], hasNews: [...history, 1] } : {})
  }
}

export function batchShapes(sizes: Sizes, batching: Batching): Shapes<Batch> {
  const targets = [sizes.stocks, batching.stretches * batching.stretchDays]
  return { ...inputShapes(sizes, batching), moves: targets, rises: targets, labelled: targets }
}

export function trainingBatching({ lags, batchDays, stretches }: Settings, { start, end }: Span): Batching {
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

/** `starts` are the stretches' first target days. */
export function buildInputs(examples: Examples, { lags, stretchDays }: Batching, starts: number[]): Arrays<Inputs> {
  const { stocks, days, prices, news } = examples
  const firstDays = starts.map((day) => lastKnownDay(day) - lags + 1)
  const history = (source: Float32Array, width = 1) =>
    windowsOf(source, { stocks, days, width }, firstDays, stretchDays + lags - 1)
  return {
    prices: history(prices.values, prices.width),
    hasPrices: history(prices.present),
    ...(news && { news: history(news.values, news.width), hasNews: history(news.present) })
  }
}

/** Stretches that `starts` leaves out are empty. Only days within `scored` are labelled. */
export function buildBatch(examples: Examples, batching: Batching, starts: number[], scored: Span): Arrays<Batch> {
  const { stocks, days, moves, rises } = examples
  const firstDays = range(batching.stretches).map((stretch) => starts[stretch] ?? days + batching.lags)
  const targets = (source: Float32Array) =>
    windowsOf(source, { stocks, days, width: 1 }, firstDays, batching.stretchDays, scored)
  return {
    ...buildInputs(examples, batching, firstDays),
    moves: targets(moves.values),
    rises: targets(rises),
    labelled: targets(moves.present)
  }
}

/** One epoch: each day of the span once, in stretches that are cut at a random phase and shuffled. */
export function epochBatches(span: Span, { stretches, stretchDays }: Batching, random: Random): number[][] {
  const starts = range(span.start - random.below(stretchDays), span.end, stretchDays)
  return chunk(random.shuffled(starts), stretches)
}

export function daysWithin(starts: number[], { stretchDays }: Batching, span: Span): number {
  return starts.reduce((days, start) => days + Math.min(start + stretchDays, span.end) - Math.max(start, span.start), 0)
}
