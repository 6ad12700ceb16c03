import { quickselect } from 'simple-statistics'
import type { Stock } from '@contract/datasets'
import { CERTAIN, CHANNELS, edgeKey, type Edge, type LearnedEdge } from '@contract/graphs'
import { edgeFinder } from '../model/graph-prior'
import type { RunResults, WeighedEdges } from './run-results'
import { trendOf, WINDOWS } from './windows'

const logOddsOf = (probability: number): number =>
  Math.max(-CERTAIN, Math.min(CERTAIN, Math.log(probability / (1 - probability))))

export const awaitsWeighing = ({ falseRate, bySize }: RunResults): boolean => Boolean(falseRate && !bySize)

/** A run's edges at one false discovery rate. An edge's index is its place in a [lag, source, target] matrix. */
export class LearnedGraph {
  /** Undefined for a model that does not fit returns: its own σ and σ·Ĝ then stand in, and nothing is discovered. */
  readonly discovery?: WeighedEdges
  /** Whether its figures come from the test of an earlier version. Nothing is discovered until they are weighed again. */
  readonly awaitsWeighing: boolean
  readonly probability: Float32Array
  readonly strength: Float32Array
  readonly score: Float32Array
  readonly indicesOf: ReturnType<typeof edgeFinder>
  private readonly trackedAt: Map<number, number>
  private readonly truth?: Set<string>

  constructor(
    readonly stocks: Stock[],
    readonly lags: number,
    private readonly results: RunResults,
    readonly fdr: number,
    truth?: Edge[]
  ) {
    this.discovery = results.bySize && results
    this.awaitsWeighing = awaitsWeighing(results)
    this.probability = results.probability ?? results.modelProbability
    this.strength = results.strength ?? results.modelStrength
    this.score = results.score ?? results.modelProbability.map(logOddsOf)
    this.indicesOf = edgeFinder(
      stocks.map(({ ticker }) => ticker),
      lags
    )
    this.trackedAt = new Map(Array.from(this.discovery?.tracked ?? [], (index, at) => [index, at]))
    this.truth = truth && new Set(truth.map(edgeKey))
  }

  /** Indices, best first. */
  get discovered(): number[] {
    return this.byScore([...this.trackedAt.keys()].filter((index) => this.isDiscovered(index)))
  }

  /** Those discovered overall or in some window, best first. */
  get everDiscovered(): number[] {
    return this.byScore([...this.trackedAt.keys()].filter((index) => this.overTime(index)))
  }

  /** The `count` best indices, with every one that was ever discovered. */
  best(count: number): number[] {
    const scores = this.score.slice()
    const cut = Math.max(0, this.score.length - count)
    quickselect(scores as unknown as number[], cut)
    const lowest = scores[cut]
    const top: number[] = []
    this.score.forEach((score, index) => score >= lowest && top.push(index))
    return this.byScore([...new Set([...this.byScore(top).slice(0, count), ...this.everDiscovered])])
  }

  ends(index: number): { lag: number; source: number; target: number } {
    const count = this.stocks.length
    return { lag: Math.floor(index / count ** 2) + 1, source: Math.floor(index / count) % count, target: index % count }
  }

  edgeAt(index: number): LearnedEdge {
    const { lag, source, target } = this.ends(index)
    const edge = { source: this.stocks[source].ticker, target: this.stocks[target].ticker, lag }
    return {
      ...edge,
      probability: this.probability[index],
      strength: this.strength[index],
      score: this.score[index],
      discovered: this.isDiscovered(index),
      required: this.score[index] > CERTAIN / 2,
      channel: this.discovery ? CHANNELS[this.discovery.bySize[index]] : null,
      stability: this.discovery?.stability[index] ?? null,
      falseRate: this.discovery?.falseRate[index] ?? null,
      modelProbability: this.results.modelProbability[index],
      trend: this.overTime(index)?.trend ?? null,
      real: this.truth?.has(edgeKey(edge)) ?? null
    }
  }

  /** For an edge that is discovered overall or in some window. */
  overTime(index: number) {
    const at = this.trackedAt.get(index)
    if (at === undefined || !this.discovery) return
    const { windowEffect, windowError, windowFalseRate } = this.discovery
    const [effects, errors, rates] = [windowEffect, windowError, windowFalseRate].map((all) =>
      all.subarray(at * WINDOWS, (at + 1) * WINDOWS)
    )
    if (!this.isDiscovered(index) && Math.min(...rates) > this.fdr) return
    return {
      trend: trendOf(effects, errors),
      estimates: Array.from(effects, (effect, window) => ({ effect, standardError: errors[window] }))
    }
  }

  /** [source, target]: one lag's strengths, or their mean over the lags. */
  matrix(lag: number | null): Float32Array {
    const cells = this.stocks.length ** 2
    if (lag) return this.strength.slice((lag - 1) * cells, lag * cells)
    const mean = new Float32Array(cells)
    this.strength.forEach((strength, index) => (mean[index % cells] += strength / this.lags))
    return mean
  }

  private isDiscovered(index: number): boolean {
    return this.discovery !== undefined && this.discovery.falseRate[index] <= this.fdr
  }

  private byScore(indices: number[]): number[] {
    return indices.sort((a, b) => this.score[b] - this.score[a])
  }
}
