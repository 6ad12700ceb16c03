import * as tf from '@tensorflow/tfjs-core'
import { memoize } from 'es-toolkit'
import { batchShapes, buildBatch, type Layout } from '../dataset/batches'
import type { Examples, Scaling } from '../dataset/examples'
import type { Span } from '../market/split'
import type { GraphPrior } from '../model/graph-prior'
import type { Model } from '../model/model'
import { sigmoid } from '../numerics/logistic'
import type { Arrays, Engine, Executable, Program, Shapes, Tensors } from '../numerics/program'
import { REFERENCE_DAYS, type Problem } from '../training/problem'

const BLOCK_DAYS = 64

/** All that training settled. */
export interface Fit {
  scaling: Scaling
  referencePrices: Float32Array
  /** What the mean log odds are multiplied by: see `fitSlope`. */
  slope: number
  /** The weights of each seed. */
  members: Arrays[]
}

export const fitOf = ({ examples, fixed }: Problem, members: Arrays[]): Fit => ({
  scaling: examples.scaling,
  referencePrices: fixed.values.referencePrices,
  slope: 1,
  members
})

/** Days to forecast from. */
export type History = Pick<Problem, 'examples' | 'priorOn'>

/** One seed's graph. Each matrix is [lag, source, target]: σ, Ĝ and their product. */
export type MemberGraph = Record<'probability' | 'weights' | 'edges', Float32Array> & Pick<GraphPrior, 'ownAllowed'>

/** The seeds of a run, forecasting together: the mean of their log odds, each on its mean graph, so no chance enters. */
export class Ensemble implements AsyncDisposable {
  private readonly programs = new Map<string, Promise<Executable>>()
  private readonly edgeShape: number[]

  constructor(
    private readonly engine: Engine,
    readonly model: Model,
    readonly fit: Fit
  ) {
    this.edgeShape = [model.settings.lags, model.sizes.stocks, model.sizes.stocks]
  }

  private compiled(name: string, define: () => Program): Promise<Executable> {
    if (!this.programs.has(name)) this.programs.set(name, this.engine.compile(define()))
    return this.programs.get(name) as Promise<Executable>
  }

  readonly graphs = memoize(async (prior: GraphPrior): Promise<MemberGraph[]> => {
    const { model, edgeShape } = this
    const program = await this.compiled('graph', () => ({
      inputs: { ...model.parameters.shapes, beliefShift: edgeShape, free: edgeShape, required: edgeShape },
      state: {},
      run(values) {
        const { probability, weights } = model.posterior(values)
        return { outputs: { probability, weights, edges: tf.mul(probability, weights) } }
      }
    }))
    const graphs: MemberGraph[] = []
    for (const weights of this.fit.members)
      graphs.push({ ...((await program.run({ ...weights, ...prior })) as MemberGraph), ownAllowed: prior.ownAllowed })
    return graphs
  })

  /** Returns a function that runs `outputsOf` on one seed. It is given the log odds as a function of a batch. */
  async program(
    name: string,
    layout: Layout,
    outputsOf: (logitOf: (batch: Tensors) => tf.Tensor, batch: Tensors) => Tensors,
    more: Shapes = {}
  ): Promise<(member: number, graph: MemberGraph, batch: Arrays) => Promise<Arrays>> {
    const { model, fit, edgeShape } = this
    const fixed = {
      edges: edgeShape,
      ownAllowed: [...edgeShape.slice(0, 2), 1, 1],
      referencePrices: [REFERENCE_DAYS, model.sizes.priceWidth]
    }
    const program = await this.compiled(name, () => ({
      inputs: { ...model.parameters.shapes, ...fixed, ...batchShapes(model.sizes, layout), ...more },
      state: {},
      run: (values) => ({ outputs: outputsOf((batch) => model.predict(values, batch, values.edges).logit, values) })
    }))
    return (member, { edges, ownAllowed }, batch) =>
      program.run({ ...fit.members[member], referencePrices: fit.referencePrices, edges, ownAllowed, ...batch })
  }

  layoutOf(stretchDays: number, stretches = 1): Layout {
    return { lags: this.model.settings.lags, stretches, stretchDays }
  }

  /** The output `logit` is [stock, day]. */
  forward(days: number): ReturnType<Ensemble['program']> {
    return this.program(`forward ${days}`, this.layoutOf(days), (logitOf, batch) => ({ logit: logitOf(batch) }))
  }

  /** [day, stock] over the span, which may run past the data: before calibration, and NaN with no recent price. */
  async logits({ examples, priorOn }: History, span: Span): Promise<Float32Array> {
    const { stocks } = examples
    const run = await this.forward(BLOCK_DAYS)
    const logits = new Float32Array((span.end - span.start) * stocks)
    for (let start = span.start, end; start < span.end; start = end) {
      // A belief dated after training takes hold on its day, and leaves the forecasts before it alone.
      const prior = priorOn(start)
      for (end = start + 1; end < Math.min(span.end, start + BLOCK_DAYS) && priorOn(end) === prior;) end++
      const batch = buildBatch(examples, this.layoutOf(BLOCK_DAYS), [start], span)
      const graphs = await this.graphs(prior)
      for (const [member, graph] of graphs.entries()) {
        const { logit } = await run(member, graph, batch)
        for (let day = start; day < end; day++)
          for (let stock = 0; stock < stocks; stock++)
            logits[(day - span.start) * stocks + stock] += logit[stock * BLOCK_DAYS + day - start] / graphs.length
      }
    }
    return logits.map((logit, cell) =>
      this.isLive(examples, cell % stocks, span.start + Math.floor(cell / stocks)) ? logit : NaN
    )
  }

  private isLive({ prices, days, lastDays }: Examples, stock: number, day: number): boolean {
    if (day > lastDays[stock]) return false
    const last = Math.min(day, days) - 1
    for (let earlier = last; earlier >= Math.max(0, last + 1 - this.model.settings.lags); earlier--)
      if (prices.present[stock * days + earlier]) return true
    return false
  }

  readonly probabilityOf = (logit: number): number => sigmoid(this.fit.slope * logit)

  /** [day, stock]: the calibrated probability of a rise. */
  async forecast(history: History, span: Span): Promise<Float32Array> {
    return (await this.logits(history, span)).map(this.probabilityOf)
  }

  async [Symbol.asyncDispose](): Promise<void> {
    for (const program of this.programs.values()) await (await program).dispose()
  }
}
