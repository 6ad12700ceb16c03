import { availableParallelism } from 'node:os'
import { mapValues, sumBy } from 'es-toolkit'
import { sizeOf, type Arrays, type Engine, type Executable, type Program } from '../training/program'
import { outputName, toOnnx, updateName } from './onnx'
import { loadOnnxRuntime } from './onnx-runtime'
import { record } from './recorder'

/** For a graph that computes fewer values than this, waking threads costs more than they save. */
const WORTH_THREADS = 5e7

async function compile(program: Program, threads: number): Promise<Executable> {
  const { InferenceSession, Tensor } = await loadOnnxRuntime()
  const graph = record(program)
  const values = sumBy(graph.nodes, ({ shape }) => sizeOf(shape))
  const session = await InferenceSession.create(toOnnx(graph), {
    intraOpNumThreads: values < WORTH_THREADS ? 1 : threads,
    // Idle threads would otherwise spin between runs, on the cores that the next batch is being built on.
    extra: { session: { force_spinning_stop: '1' } },
    logSeverityLevel: 3
  })
  const shapes = { ...program.inputs, ...program.state }
  const state: Arrays = {}

  return {
    write(values) {
      for (const name in values) state[name] = name in graph.updates ? values[name].slice() : values[name]
    },
    read: (names) => Promise.resolve(Object.fromEntries(names.map((name) => [name, state[name].slice()]))),
    async run(inputs) {
      const feeds = session.inputNames.map(
        (name) => [name, new Tensor((name in program.inputs ? inputs : state)[name], shapes[name])] as const
      )
      const results = await session.run(Object.fromEntries(feeds))
      for (const name in graph.updates) {
        // Frees the old value now: the garbage collector would let gigabytes of them pile up.
        ;(state[name].buffer as ArrayBuffer).transfer(0)
        state[name] = results[updateName(name)].data as Float32Array
      }
      return mapValues(graph.outputs, (_, name) => results[outputName(name)].data as Float32Array)
    },
    dispose: () => session.release()
  }
}

export const cpuEngineWith = (threads: number): Engine => ({
  name: 'cpu',
  compile: (program) => compile(program, threads)
})
export const cpuEngine = cpuEngineWith(availableParallelism())
