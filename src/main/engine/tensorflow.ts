import { createRequire } from 'node:module'
import type * as Core from '@tensorflow/tfjs-core'
import { mapValues } from 'es-toolkit'
import {
  defineEngine,
  EngineFailure,
  type Arrays,
  type Engine,
  type Executable,
  type Program
} from '../numerics/program'
import { readersOf, type GraphNode } from './graph'
import { record } from './recorder'

type Tf = typeof Core

function evaluate(tf: Tf, node: GraphNode, args: Core.Tensor[]): Core.Tensor {
  const [x, y] = args
  const { shape } = node
  switch (node.op) {
    case 'input':
      throw new Error(`${node.name} was given no value`)
    case 'constant':
      return tf.tensor(node.values, shape)
    case 'fill':
      return tf.fill(shape, node.value, 'float32')
    case 'reshape':
      return tf.reshape(x, shape)
    case 'broadcast':
      return tf.broadcastTo(x, shape)
    case 'transpose':
      return tf.transpose(x, node.order)
    case 'concat':
      return tf.concat(args, node.axis)
    case 'slice':
      return tf.slice(x, node.begin, shape)
    case 'pad':
      return tf.pad(
        x,
        node.begin.map((before, axis) => [before, shape[axis] - before - x.shape[axis]])
      )
    case 'matMul':
      return tf.matMul(x, y, node.transposeA, node.transposeB)
    case 'sum':
      return tf.sum(x, node.axes, true)
    case 'max':
      return tf.max(x, node.axes, true)
    case 'greater':
    case 'equal':
      return tf.cast(tf[node.op](x, y), 'float32')
    default:
      return (tf[node.op] as (...operands: Core.Tensor[]) => Core.Tensor)(...args)
  }
}

/** Runs the recorded graph one operation at a time, and frees each value after its last reader. */
function compile(tf: Tf, program: Program): Executable {
  const graph = record(program)
  const readers = readersOf(graph)
  const shapes = { ...program.inputs, ...program.state }
  const results = new Set([...Object.values(graph.outputs), ...Object.values(graph.updates)])
  const state: Record<string, Core.Tensor | undefined> = {}
  const keep = (name: string, tensor: Core.Tensor) => {
    state[name]?.dispose()
    state[name] = tf.keep(tensor)
  }
  const arrayOf = (tensor?: Core.Tensor) => Float32Array.from(tensor?.dataSync() ?? [])

  function step(inputs: Arrays): Arrays {
    const values = new Map<GraphNode, Core.Tensor>()
    const valueOf = (node: GraphNode) => values.get(node) as Core.Tensor
    for (const node of graph.nodes) {
      const given =
        node.op === 'input' &&
        (node.name in program.inputs ? tf.tensor(inputs[node.name], node.shape) : state[node.name]?.clone())
      values.set(node, given || tf.tidy(() => evaluate(tf, node, node.args.map(valueOf)).clone()))
      for (const arg of node.args) if (readers.get(arg)?.at(-1) === node && !results.has(arg)) valueOf(arg).dispose()
    }
    for (const [name, node] of Object.entries(graph.updates)) keep(name, valueOf(node).clone())
    return mapValues(graph.outputs, (node) => arrayOf(valueOf(node)))
  }

  function guarded<Result>(work: () => Result): Result {
    tf.engine().startScope()
    try {
      return work()
    } catch (error) {
      throw new EngineFailure((error as Error).message.split('\n')[0])
    } finally {
      tf.engine().endScope()
    }
  }
  return {
    write: (values) =>
      guarded(() =>
        Object.keys(values).forEach(
          (name) => name in shapes && keep(name, tf.tensor(values[name].slice(), shapes[name]))
        )
      ),
    read: (names) =>
      Promise.resolve(guarded(() => Object.fromEntries(names.map((name) => [name, arrayOf(state[name])])))),
    run: (inputs) => Promise.resolve(guarded(() => step(inputs))),
    dispose: () => Promise.resolve(Object.values(state).forEach((tensor) => tensor?.dispose()))
  }
}

export function openTensorFlow(): { engine: Engine; device: string; isGpu: boolean } {
  const load = createRequire(import.meta.url)
  // The package still calls these, which Node 23 removed.
  Object.assign(load('node:util'), {
    isNullOrUndefined: (value: unknown) => value === null || value === undefined,
    isArray: Array.isArray
  })
  process.env.TF_CPP_MIN_LOG_LEVEL ??= '3'
  // It brings a second copy of tfjs, which would warn of every gradient that the first has registered.
  const { warn } = console
  console.warn = () => undefined
  try {
    const tf = load('@tensorflow/tfjs-node-gpu') as Tf
    const isGpu = (tf.backend() as unknown as { isUsingGpuDevice: boolean }).isUsingGpuDevice
    const engine = defineEngine({ name: 'tensorflow', compile: (program) => Promise.resolve(compile(tf, program)) })
    return { engine, isGpu, device: isGpu ? 'CUDA' : 'CPU only, as CUDA was not found' }
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException
    throw new EngineFailure(
      code === 'MODULE_NOT_FOUND'
        ? 'The optional package @tensorflow/tfjs-node-gpu is not installed.'
        : message.split('\n')[0]
    )
  } finally {
    console.warn = warn
  }
}
