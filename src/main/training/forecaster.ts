import { buildBatch } from '../dataset/batches'
import type { Span } from '../market/split'
import type { Arrays, Engine } from '../numerics/program'
import type { Problem } from './problem'
import { forecastProgram } from './programs'

const DAYS_PER_PASS = 64

interface Assessment {
  /** [day, stock] over the span: the probability of a rise. */
  rise: Float32Array
  /** The mean data loss and the accuracy of the labelled cases. */
  loss: number
  accuracy: number
  expectedEdges: number
}

export interface Forecaster {
  /** The span may end one day past the data. */
  assess(weights: Arrays, span: Span): Promise<Assessment>
  dispose(): Promise<void>
}

export async function createForecaster(engine: Engine, problem: Problem): Promise<Forecaster> {
  const { examples, model } = problem
  const batching = { lags: model.settings.lags, stretches: 1, stretchDays: DAYS_PER_PASS }
  const program = await engine.compile(forecastProgram(problem, batching))
  program.write(problem.fixed.values)

  async function assess(weights: Arrays, span: Span): Promise<Assessment> {
    program.write(weights)
    const rise = new Float32Array((span.end - span.start) * examples.stocks)
    let dataLoss = 0
    let right = 0
    let cases = 0
    let moved = 0
    let expectedEdges = 0
    for (let start = span.start; start < span.end; start += DAYS_PER_PASS) {
      const batch = buildBatch(examples, batching, [start], span)
      const outputs = await program.run(batch)
      dataLoss += outputs.dataLoss[0]
      expectedEdges = outputs.expectedEdges[0]
      outputs.rise.forEach((probability, cell) => {
        const day = start + (cell % DAYS_PER_PASS)
        if (day >= span.end) return
        rise[(day - span.start) * examples.stocks + Math.floor(cell / DAYS_PER_PASS)] = probability
        cases += batch.labelled[cell]
        if (batch.rises[cell] !== 0.5) moved += batch.labelled[cell]
        if (Number(probability > 0.5) === batch.rises[cell]) right += batch.labelled[cell]
      })
    }
    return { rise, loss: dataLoss / cases, accuracy: right / (moved || 1), expectedEdges }
  }
  return { assess, dispose: () => program.dispose() }
}
