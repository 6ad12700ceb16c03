import { availableParallelism } from 'node:os'
import { mapValues, sumBy } from 'es-toolkit'
import { defineEngine, sizeOf, type Arrays, type Engine, type Executable, type Program } from '../numerics/program'
import { outputName, toOnnx, updateName } from './onnx'
import { loadOnnxRuntime } from './onnx-runtime'
import { record } from './recorder'
import { splitTails } from './tail'
import { compileTails } from './tail-kernels'

/** For a graph that computes fewer values than this, waking threads costs more than they save. */
const WORTH_THREADS = 5e7
const WORTH_FREEING = 2 ** 16

/** The garbage collector would let gigabytes of these pile up. */
function free(values: Float32Array): void {
  if (values.length > WORTH_FREEING) (values.buffer as ArrayBuffer).transfer(0)
}

/** ONNX Runtime's binding copies every result, so the optimiser's state stays outside it and is updated in place. */
async function compile(program: Program, threads: number): Promise<Executable> {
  const { InferenceSession, Tensor } = await loadOnnxRuntime()
  const graph = record(program)
  const { rest, tails } = splitTails(graph)
  const values = sumBy(graph.nodes, ({ shape }) => sizeOf(shape))
  const session = await InferenceSession.create(toOnnx(rest), {
    intraOpNumThreads: values < WORTH_THREADS ? 1 : threads,
    // Idle threads would otherwise spin between runs, on the cores that the next batch is being built on.
    extra: { session: { force_spinning_stop: '1' } },
    logSeverityLevel: 3
  })
  const shapes = { ...program.inputs, ...program.state }
  const fused = compileTails(tails)
  const state: Arrays = { ...fused.state }

  return {
    write(values) {
      for (const name in values) {
        if (name in fused.state) state[name].set(values[name])
        else state[name] = name in rest.updates ? values[name].slice() : values[name]
      }
    },
    read: (names) => Promise.resolve(Object.fromEntries(names.map((name) => [name, state[name].slice()]))),
    async run(inputs) {
      const feeds = session.inputNames.map(
        (name) => [name, new Tensor((name in program.inputs ? inputs : state)[name], shapes[name])] as const
      )
      const results = await session.run(Object.fromEntries(feeds))
      const outputs = mapValues(rest.outputs, (_, name) => results[outputName(name)].data as Float32Array)
      fused.run(outputs)
      for (const name in outputs) if (!(name in graph.outputs)) free(outputs[name])
      for (const name in rest.updates) {
        free(state[name])
        state[name] = results[updateName(name)].data as Float32Array
      }
      return mapValues(graph.outputs, (_, name) => outputs[name])
    },
    dispose: () => session.release()
  }
}

export const cpuEngineWith = (threads: number): Engine =>
  defineEngine({
    name: 'cpu',
    compile: (program) => compile(program, threads)
  })
export const cpuEngine = cpuEngineWith(availableParallelism())
