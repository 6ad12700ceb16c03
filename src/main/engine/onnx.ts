import { mapKeys } from 'es-toolkit'
import type { Graph, GraphNode } from './graph'
import { ATTRIBUTE_TYPE, DATA_TYPE, encodeModel } from './onnx-schema'

/** ONNX has one name space, and a result may be called what an input is. */
export const outputName = (name: string): string => `output:${name}`
export const updateName = (name: string): string => `next:${name}`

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
      case 'max':
        return apply(`Reduce${capitalised(node.op)}`, [...args, integers(node.axes)])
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
