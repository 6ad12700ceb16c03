import { minBy } from 'es-toolkit'
import { toFailure, UserError } from '@contract/errors'
import type { EngineChoice, EngineName } from '@contract/runs'
import { cpuEngine } from '../../engine/cpu'
import { OPENERS, type OpenEngine } from '../../engine/engines'
import type { TaskContext } from '../../jobs/context'
import type { Engine } from '../../numerics/program'
import type { Problem } from '../../training/problem'
import { trialStep } from '../../training/trial-step'
import { listDevices } from './engines'

/** A model with fewer parameters trains on the processor in about the time that a GPU takes to compile its shaders. */
const WORTH_A_TRIAL = 250_000
/** A GPU has to win clearly, so that the choice, and with it the result of a seed, does not turn on timing noise. */
const MARGIN = 1.3
const LOSS_TOLERANCE = 0.01

export async function probe(name: EngineName): Promise<Omit<OpenEngine, 'engine'>> {
  const { device, isGpu } = await OPENERS[name]()
  return { device, isGpu }
}

/** The fastest of the GPU engines that give the processor's loss, or else the processor. */
export async function fastestOf(rivals: Engine[], problem: Problem): Promise<Engine> {
  if (!rivals.length) return cpuEngine
  const cpu = await trialStep(cpuEngine, problem)
  const timed = [{ engine: cpuEngine, milliseconds: cpu.milliseconds / MARGIN }]
  for (const engine of rivals) {
    const tried = await trialStep(engine, problem).catch(() => undefined)
    if (tried && Math.abs(tried.loss / cpu.loss - 1) < LOSS_TOLERANCE)
      timed.push({ engine, milliseconds: tried.milliseconds })
  }
  return minBy(timed, ({ milliseconds }) => milliseconds)?.engine ?? cpuEngine
}

export async function chooseEngine(
  choice: EngineChoice,
  problem: Problem,
  context: TaskContext
): Promise<{ engine: Engine; notes: string[] }> {
  if (choice === 'auto') {
    const devices = problem.model.parameters.count < WORTH_A_TRIAL ? [] : await listDevices(context.store)
    const rivals: Engine[] = []
    for (const { engine } of devices.filter(({ isGpu }) => isGpu)) rivals.push((await OPENERS[engine]()).engine)
    if (rivals.length) context.report({ stage: 'Trying the engines', fraction: 0 })
    return { engine: await fastestOf(rivals, problem), notes: [] }
  }
  const { engine, device, isGpu } = await OPENERS[choice]().catch((error: unknown) => {
    throw new UserError('no-engine', `The ${choice} engine is not available. ${toFailure(error).message}`, 'engine')
  })
  return {
    engine,
    notes: isGpu || choice === 'cpu' ? [] : [`The ${choice} engine ran on no GPU. Its device: ${device}.`]
  }
}
