import { z } from 'zod'
import { stock } from './datasets'
import { statement } from './priors'
import { performance, scores } from './results'
import { dateRange, floats, name } from './values'

export const DEFAULT_FALSE_RATE = 0.1
export const MAX_FALSE_RATE = 0.5
/** What stands for infinite log odds in the score of a required edge, and minus it in a forbidden one's. */
export const CERTAIN = 1e6

export const graphRequest = z.object({
  run: name,
  /** The share of discovered edges that may be false. */
  fdr: z.number().gt(0).max(MAX_FALSE_RATE).default(DEFAULT_FALSE_RATE)
})
export type GraphRequest = z.infer<typeof graphRequest>

export const edge = z.object({ source: z.string(), target: z.string(), lag: z.int() })
export type Edge = z.infer<typeof edge>
export const edgeKey = ({ source, target, lag }: Edge): string => JSON.stringify([source, target, lag])

/** What a target answers to: the source's move, or the size of that move whichever way it went. */
export const CHANNELS = ['move', 'size'] as const
export type Channel = (typeof CHANNELS)[number]

export const trend = z.enum(['appeared', 'held', 'faded'])
export type Trend = z.infer<typeof trend>

/** docs/graph.md defines each figure. Those that are null need a model that fits returns. */
const learnedEdge = edge.extend({
  probability: z.number(),
  strength: z.number(),
  score: z.number(),
  discovered: z.boolean(),
  /** By the prior, whatever the data say. */
  required: z.boolean(),
  channel: z.enum(CHANNELS).nullable(),
  stability: z.number().nullable(),
  falseRate: z.number().nullable(),
  modelProbability: z.number(),
  /** For an edge that is discovered overall or in some window. */
  trend: trend.nullable(),
  /** Whether a simulated market was built with it. */
  real: z.boolean().nullable()
})
export type LearnedEdge = z.infer<typeof learnedEdge>

/** The edges that make up the graph. The rest are candidates. */
export const isInGraph = ({ discovered, required }: LearnedEdge): boolean => discovered || required

export const graphOverview = z.object({
  stocks: z.array(stock),
  lags: z.int(),
  range: dateRange,
  possibleEdges: z.int(),
  discoveredEdges: z.int(),
  /** What was found, or why nothing was. */
  verdict: z.string(),
  /** The run is from an earlier version, and nothing is discovered until its edges are weighed again. */
  awaitsWeighing: z.boolean(),
  /** The best by score, every discovered one among them. */
  edges: z.array(learnedEdge),
  /** For a simulated market: how many edges it has, and how many of them were discovered. */
  truth: z.object({ edges: z.int(), found: z.int() }).nullable()
})
export type GraphOverview = z.infer<typeof graphOverview>

/** [source, target], for one lag or averaged over all. */
export const strengthMatrix = floats

const estimate = z.object({ effect: z.number(), standardError: z.number() })

export const edgeEvidence = z.object({
  edge: learnedEdge,
  overall: estimate.extend({ z: z.number() }).nullable(),
  /** The target's mean return, by how the source moved `lag` days before. Both in percent, on training days. */
  response: z.array(
    z.object({ sourceMove: z.number(), targetMove: z.number(), standardError: z.number(), days: z.int() })
  )
})
export type EdgeEvidence = z.infer<typeof edgeEvidence>

export const graphHistory = z.object({
  windows: z.array(dateRange),
  edges: z.array(edge.extend({ trend, estimates: z.array(estimate) }))
})
export type GraphHistory = z.infer<typeof graphHistory>

export const influence = z.object({
  /** Strongest first. */
  stocks: z.array(stock.extend({ outgoing: z.number(), followers: z.int() })),
  /** Of outgoing strength with market value, where enough stocks have one. */
  spearman: z.object({ correlation: z.number(), pValue: z.number(), stocks: z.int() }).nullable()
})
export type Influence = z.infer<typeof influence>

const side = z.object({ run: name, discoveredEdges: z.int(), scores, portfolio: performance })

export const comparison = z.object({
  /** Scores and portfolios are on validation days only, so that comparing never tunes to the test period. */
  before: side,
  after: side,
  /** Why the two sides' figures cannot be set against each other, if they cannot. */
  caveat: z.string().nullable(),
  /** Discovered in either run, between stocks of both. A side is null where its run lacks the lag. */
  edges: z.array(
    edge.extend({
      change: z.enum(['gained', 'lost', 'kept']),
      before: learnedEdge.nullable(),
      after: learnedEdge.nullable()
    })
  ),
  /** The beliefs of the second run's prior, against the data alone. */
  beliefs: z.array(statement.extend({ verdict: z.enum(['contradicted', 'undecided', 'supported']) }))
})
export type Comparison = z.infer<typeof comparison>
