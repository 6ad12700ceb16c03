import { memoize } from 'es-toolkit'
import { buildInputs, type Batching } from '../dataset/batches'
import type { Examples } from '../dataset/examples'
import type { Scaling } from '../dataset/scaling'
import type { Span } from '../market/split'
import type { GraphPrior } from '../model/graph-prior'
import type { Model } from '../model/model'
import { sigmoid } from '../numerics/logistic'
import type { Arrays, Engine, Executable, Program } from '../numerics/program'
import type { Problem } from '../training/problem'
import { graphProgram, logitProgram, type MeanGraph, type Member } from './programs'

const DAYS_PER_PASS = 64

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

/** One seed's graph. */
export type MemberGraph = Arrays<MeanGraph>

/** The seeds of a run, forecasting together: the mean of their log odds, each on its mean graph, so no chance enters. */
export class Ensemble implements AsyncDisposable {
  private readonly programs = new Map<string, Promise<Executable<unknown, unknown>>>()

  constructor(
    private readonly engine: Engine,
    readonly model: Model,
    readonly fit: Fit
  ) {}

  /** Compiles a program the first time that its name is asked for. */
  compiled<Inputs, State, Outputs>(
    name: string,
    define: () => Program<Inputs, State, Outputs>
  ): Promise<Executable<Inputs, Outputs>> {
    if (!this.programs.has(name)) this.programs.set(name, this.engine.compile(define()))
    return this.programs.get(name) as Promise<Executable<Inputs, Outputs>>
  }

  readonly graphs = memoize(async (prior: GraphPrior): Promise<MemberGraph[]> => {
    const program = await this.compiled('graph', () => graphProgram(this.model))
    const graphs: MemberGraph[] = []
    for (const weights of this.fit.members) graphs.push(await program.run({ ...weights, ...prior }))
    return graphs
  })

  /** Each seed on its mean graph under a prior. */
  async members(prior: GraphPrior): Promise<Arrays<Member>[]> {
    const { members, referencePrices } = this.fit
    const { ownAllowed } = prior
    return (await this.graphs(prior)).map(({ edges }, at) => ({ ...members[at], referencePrices, ownAllowed, edges }))
  }

  batchingOf(stretchDays: number, stretches = 1): Batching {
    return { lags: this.model.settings.lags, stretches, stretchDays }
  }

  /** The program that gives one seed's log odds on a stretch of days. */
  forward(days: number) {
    return this.compiled(`forward ${days}`, () => logitProgram(this.model, this.batchingOf(days)))
  }

  /** [day, stock] over the span, which may run past the data: before calibration, and NaN with no recent price. */
  async logits({ examples, priorOn }: History, span: Span): Promise<Float32Array> {
    const { stocks } = examples
    const program = await this.forward(DAYS_PER_PASS)
    const logits = new Float32Array((span.end - span.start) * stocks)
    for (let start = span.start, end; start < span.end; start = end) {
      // A belief dated after training takes hold on its day, and leaves the forecasts before it alone.
      const prior = priorOn(start)
      for (end = start + 1; end < Math.min(span.end, start + DAYS_PER_PASS) && priorOn(end) === prior;) end++
      const inputs = buildInputs(examples, this.batchingOf(DAYS_PER_PASS), [start])
      const members = await this.members(prior)
      for (const member of members) {
        const { logit } = await program.run({ ...member, ...inputs })
        for (let day = start; day < end; day++)
          for (let stock = 0; stock < stocks; stock++)
            logits[(day - span.start) * stocks + stock] += logit[stock * DAYS_PER_PASS + day - start] / members.length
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
