import { mapKeys } from 'es-toolkit'
import { sizeOf } from '../numerics/program'
import type { Graph, GraphNode } from './graph'
import { ATTRIBUTE_TYPE, DATA_TYPE, encodeModel } from './onnx-schema'

/** ONNX has one name space, and a result may be called what an input is. */
export const outputName = (name: string): string => `output:${name}`
export const updateName = (name: string): string => `next:${name}`

const MANY_ROWS = 1000

const capitalised = (word: string): string => word[0].toUpperCase() + word.slice(1)

function describe(name: string, shape: number[]): object {
  return { name, type: { tensor: { dataType: DATA_TYPE.float, shape: { axes: shape.map((length) => ({ length })) } } } }
}

/** Writes a recorded graph as an ONNX model that uses standard operators only. */
export function toOnnx(graph: Graph, naming = { outputName, metadata: {} as Record<string, string> }): Uint8Array {
  const nodes: object[] = []
  const constants: object[] = []
  const inputs: object[] = []
  const names = new Map<GraphNode, string>()

  function constant(values: Float32Array | BigInt64Array, shape: number[]): string {
    const name = `constant:${constants.length}`
    const dataType = values instanceof Float32Array ? DATA_TYPE.float : DATA_TYPE.int64
    constants.push({ name, shape, dataType, data: new Uint8Array(values.buffer, values.byteOffset, values.byteLength) })
    return name
  }
  const integers = (values: number[]): string => constant(BigInt64Array.from(values, BigInt), [values.length])

  function apply(op: string, args: string[], settings: Record<string, number | number[]> = {}): string {
    const output = `value:${nodes.length}`
    const attributes = Object.entries(settings).map(([name, value]) =>
      Array.isArray(value)
        ? { name, ints: value, type: ATTRIBUTE_TYPE.ints }
        : { name, int: value, type: ATTRIBUTE_TYPE.int }
    )
    nodes.push({ op, inputs: args, outputs: [output], attributes })
    return output
  }

  /** ONNX Runtime sums many short rows, as in a bias's gradient, several times faster as a product with ones. */
  function sum(x: string, from: number[], { axes, shape }: GraphNode & { axes: number[] }): string {
    const rows = sizeOf(from) / sizeOf(shape)
    const lastSummed = Math.max(...axes)
    if (rows < MANY_ROWS || sizeOf(shape) === 1 || sizeOf(shape.slice(0, lastSummed)) > 1)
      return apply('ReduceSum', [x, integers(axes)])
    const total = apply('MatMul', [
      constant(new Float32Array(rows).fill(1), [1, rows]),
      apply('Reshape', [x, integers([rows, sizeOf(shape)])])
    ])
    return apply('Reshape', [total, integers(shape)])
  }

  function emit(node: GraphNode): string {
    const args = node.args.map((arg) => names.get(arg) as string)
    const { shape } = node
    switch (node.op) {
      case 'input':
        inputs.push(describe(node.name, shape))
        return node.name
      case 'constant':
        return constant(node.values, shape)
      case 'fill': {
        const scalar = constant(Float32Array.of(node.value), [])
        return shape.length ? apply('Expand', [scalar, integers(shape)]) : scalar
      }
      case 'broadcast':
        return apply('Expand', [...args, integers(shape)])
      case 'reshape':
        return apply('Reshape', [...args, integers(shape)])
      case 'transpose':
        return apply('Transpose', args, { perm: node.order })
      case 'concat':
        return apply('Concat', args, { axis: node.axis })
      case 'slice':
        return apply('Slice', [...args, integers(node.begin), integers(node.begin.map((at, axis) => at + shape[axis]))])
      case 'pad': {
        const after = node.begin.map((before, axis) => shape[axis] - before - node.args[0].shape[axis])
        return apply('Pad', [...args, integers([...node.begin, ...after])])
      }
      case 'sum':
        return sum(args[0], node.args[0].shape, node)
      case 'max':
        return apply('ReduceMax', [...args, integers(node.axes)])
      case 'softplus':
        // ONNX Runtime's own Softplus takes one value at a time, and these take many.
        return apply('Sub', [apply('Relu', args), apply('Log', [apply('Sigmoid', [apply('Abs', args)])])])
      case 'greater':
      case 'equal':
        return apply('Cast', [apply(capitalised(node.op), args)], { to: DATA_TYPE.float })
      case 'matMul': {
        // ONNX Runtime folds these transposes into the product.
        const perm = [...shape.keys()].toSpliced(-2, 2, shape.length - 1, shape.length - 2)
        const flipped = [node.transposeA, node.transposeB]
        return apply(
          'MatMul',
          args.map((arg, side) => (flipped[side] ? apply('Transpose', [arg], { perm }) : arg))
        )
      }
      default:
        return apply(capitalised(node.op), args)
    }
  }

  for (const node of graph.nodes) names.set(node, emit(node))
  const results = {
    ...mapKeys(graph.outputs, (_, name) => naming.outputName(name)),
    ...mapKeys(graph.updates, (_, name) => updateName(name))
  }
  const outputs = Object.entries(results).map(([name, node]) => {
    nodes.push({ op: 'Identity', inputs: [names.get(node)], outputs: [name] })
    return describe(name, node.shape)
  })
  return encodeModel({ name: 'recording', nodes, constants, inputs, outputs }, naming.metadata)
}
