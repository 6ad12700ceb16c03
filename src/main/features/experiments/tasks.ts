import { availableParallelism, cpus, totalmem } from 'node:os'
import { chunk, once, orderBy, uniqBy } from 'es-toolkit'
import PQueue from 'p-queue'
import { toFailure, UserError } from '@contract/errors'
import type { ExperimentRequest } from '@contract/experiments'
import { counted } from '@contract/wording'
import { cpuEngineWith } from '../../engine/cpu'
import type { Cell, CellResult } from '../../experiments/cell'
import { runCell } from '../../experiments/run-cell'
import type { TaskContext } from '../../jobs/context'
import { paced } from '../../jobs/pace'
import { runInWorker } from '../../jobs/worker-process'
import { findResult, saveResult } from '../../store/experiments'
import { marketData } from '../data/market-data'
import { observationsOf } from '../runs/run-inputs'
import { requirePlan } from './experiments'
import { planExperiment } from './plans'

const BYTES_PER_WORKER = 3 * 2 ** 30
/** A worker reads the data once for this many cells. */
const CELLS_PER_WORKER = 3
/** A model this wide takes minutes, beside which reading the data is nothing. */
const WIDE = 100

export const plan = (request: ExperimentRequest, { store }: TaskContext) => planExperiment(store, request)

/** Cells that read the same data. Each runs on one thread, so its result does not depend on how many cores there are. */
export async function cells(
  { cells, save }: { cells: Cell[]; save: boolean },
  context: TaskContext
): Promise<CellResult[]> {
  const { store } = context
  const [{ source }] = cells
  const results = [] as CellResult[]
  const observations = once(() => {
    const data = marketData(store, source)
    return observationsOf(
      data,
      data.marketOf(source.stocks ?? null, { rules: source.priceRules ?? 'first' }),
      source.scorerId,
      source.revision
    )
  })
  for (const cell of cells) {
    const report = () =>
      context.report({ stage: `Training ${cell.model} on ${cell.dataset}`, fraction: results.length / cells.length })
    const result = { ...(await runCell(cpuEngineWith(1), cell, observations(), report)), machine: cpus()[0].model }
    if (save) saveResult(store, result)
    results.push(result)
  }
  return results
}

/** One cell's failure does not stop the others. */
export async function experiment({ name }: { name: string }, context: TaskContext): Promise<void> {
  const { store } = context
  const left = uniqBy(requirePlan(store, name).cells, ({ key }) => key).filter(({ key }) => !findResult(store, key))
  const concurrency = Math.max(1, Math.min(availableParallelism(), Math.floor(totalmem() / BYTES_PER_WORKER)))
  const size = Math.min(CELLS_PER_WORKER, Math.ceil(left.length / concurrency / 2) || 1)
  // The slow ones go first, so that no core idles at the end and the time left errs on the long side.
  const slowFirst = orderBy(left, [({ settings }) => settings.hidden], ['desc'])
  const batches = [...Map.groupBy(slowFirst, ({ dataset, model }) => `${dataset}\n${model}`).values()].flatMap(
    (alike) => chunk(alike, alike[0].settings.hidden >= WIDE ? 1 : size)
  )
  const advance = paced(context, 'Cells', left.length || 1)
  const failures = [] as string[]

  await new PQueue({ concurrency }).addAll(
    batches.map((batch) => async () => {
      await runInWorker(
        { task: 'cells', input: { cells: batch, save: true }, workspace: store.folder },
        { isHelper: true }
      ).catch((error: unknown) =>
        failures.push(`${batch[0].model} on ${batch[0].dataset}: ${toFailure(error).message}`)
      )
      advance(batch.length)
    })
  )
  if (failures.length) throw new UserError('cells-failed', `${failures[0]} The cells that finished are kept.`)
  context.commit(() => [`${counted(left.length, 'cell')} run.`])
}
