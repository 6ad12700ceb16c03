import * as tf from '@tensorflow/tfjs-core'
import '@tensorflow/tfjs-core/dist/register_all_gradients'
import { mapValues } from 'es-toolkit'
import type { Program, Shapes, Tensors } from '../numerics/program'
import { GraphBuilder } from './builder'
import { graphOf, type Graph, type GraphNode } from './graph'
import { kernels, type Attributes } from './kernels'

const BACKEND = 'recorder'

/** A tensor here has no data: its handle only points at the node that would compute it. */
interface Handle {
  node: GraphNode
}

const nodeOf = (tensor: tf.TensorInfo): GraphNode => (tensor.dataId as Handle).node

class RecordingBackend extends tf.KernelBackend {
  readonly graph = new GraphBuilder()

  override write(values: tf.backend_util.BackendValues, shape: number[]): Handle {
    return { node: this.graph.constant(Float32Array.from(values as ArrayLike<number>), shape) }
  }
  override readSync(): never {
    throw new Error('A recorded function cannot read the values of its tensors, nor use a tensor made outside it')
  }
  override floatPrecision = () => 32 as const
  override numDataIds = () => 0
  override disposeData = () => true
  override incRef = () => undefined
  override dispose = () => undefined
}

for (const [kernelName, kernel] of Object.entries(kernels)) {
  tf.registerKernel({
    kernelName,
    backendName: BACKEND,
    kernelFunc: ({ inputs, attrs, backend }) => {
      const nodes = mapValues({ ...inputs } as Record<string, tf.TensorInfo>, nodeOf)
      const result = kernel((backend as RecordingBackend).graph, nodes, attrs as unknown as Attributes)
      const describe = (node: GraphNode): tf.TensorInfo => ({ dataId: { node }, shape: node.shape, dtype: 'float32' })
      return Array.isArray(result) ? result.map(describe) : describe(result)
    }
  })
}

/** Runs a program once, gradients and all, and returns the operations that it performed. */
export function record(program: Program): Graph {
  const backend = new RecordingBackend()
  const previous = tf.getBackend()
  const placeholders = (shapes: Shapes): Tensors =>
    mapValues(shapes, (shape, name) => {
      const handle: Handle = { node: backend.graph.node({ op: 'input', name }, [], shape) }
      return tf.engine().makeTensorFromTensorInfo({ dataId: handle, shape, dtype: 'float32' })
    })

  // Both calls finish at once for a backend that is made synchronously.
  tf.registerBackend(BACKEND, () => backend)
  void tf.setBackend(BACKEND)
  tf.engine().startScope()
  try {
    const { outputs, state = {} } = program.run(placeholders(program.inputs), placeholders(program.state))
    return graphOf(mapValues(outputs, nodeOf), mapValues(state, nodeOf))
  } finally {
    tf.engine().endScope()
    tf.removeBackend(BACKEND)
    if (previous) void tf.setBackend(previous)
  }
}
