import { chunk, range } from 'es-toolkit'
import type { Random } from '../market/random'
import type { Span } from '../market/split'
import type { Sizes } from '../model/causal-model'
import type { Channel, Examples } from './examples'
import type { Arrays, Shapes } from './program'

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

/** `starts` are the stretches' first target days. Only days within `scored` are labelled. */
export function buildBatch(examples: Examples, layout: Layout, starts: number[], scored: Span): Arrays {
  const { stocks, days } = examples
  const { lags, stretches, stretchDays } = layout

  function windows(source: Float32Array, width: number, offset: number, length: number, within: Span): Float32Array {
    const batch = new Float32Array(stocks * stretches * length * width)
    starts.forEach((start, stretch) => {
      const first = start + offset
      const [from, to] = [Math.max(first, within.start), Math.min(first + length, within.end, days)]
      for (let stock = 0; from < to && stock < stocks; stock++) {
        const values = source.subarray((stock * days + from) * width, (stock * days + to) * width)
        batch.set(values, ((stock * stretches + stretch) * length + from - first) * width)
      }
    })
    return batch
  }
  const history = (source: Float32Array, width = 1) =>
    windows(source, width, -lags, stretchDays + lags - 1, { start: 0, end: days })
  const targets = (source: Float32Array) => windows(source, 1, 0, stretchDays, scored)
  const newsOf = ({ values, width, present }: Channel) => ({ news: history(values, width), hasNews: history(present) })

  return {
    prices: history(examples.prices.values, examples.prices.width),
    hasPrices: history(examples.prices.present),
    ...(examples.news && newsOf(examples.news)),
    moves: targets(examples.moves.values),
    rises: targets(examples.rises),
    labelled: targets(examples.moves.present)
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
