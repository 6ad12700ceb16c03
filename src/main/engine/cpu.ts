import { availableParallelism } from 'node:os'
import { mapValues } from 'es-toolkit'
import type { Arrays, Engine, Executable, Program } from '../training/program'
import { toOnnx, updateName } from './onnx'
import { record } from './recorder'

async function loadRuntime() {
  // Read once, as the library loads. Left alone, ONNX Runtime reports its use to Microsoft.
  process.env.ORT_DISABLE_TELEMETRY = '1'
  return import('onnxruntime-node')
}

async function compile(program: Program): Promise<Executable> {
  const { InferenceSession, Tensor } = await loadRuntime()
  const graph = record(program)
  const session = await InferenceSession.create(toOnnx(graph), {
    intraOpNumThreads: availableParallelism(),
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
        (name) => [name, new Tensor(inputs[name] ?? state[name], shapes[name])] as const
      )
      const results = await session.run(Object.fromEntries(feeds))
      for (const name in graph.updates) {
        // Frees the old value now: the garbage collector would let gigabytes of them pile up.
        ;(state[name].buffer as ArrayBuffer).transfer(0)
        state[name] = results[updateName(name)].data as Float32Array
      }
      return mapValues(graph.outputs, (_, name) => results[name].data as Float32Array)
    },
    dispose: () => session.release()
  }
}

export const cpuEngine: Engine = { name: 'cpu', compile }
