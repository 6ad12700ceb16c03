import { backend_util, util } from '@tensorflow/tfjs-core'
import type { BinaryOp, GraphNode, Operation } from './graph'

const isFill = (node: GraphNode, value: number): boolean => node.op === 'fill' && node.value === value

/** Makes nodes, sharing repeats and dropping the ones and zeros that tfjs's gradients are full of. */
export class GraphBuilder {
  private count = 0
  private readonly known = new Map<string, GraphNode>()

  node(operation: Operation, args: GraphNode[], shape: number[]): GraphNode {
    const key = operation.op === 'constant' ? this.count : JSON.stringify([operation, args.map(({ id }) => id), shape])
    const node = this.known.get(String(key)) ?? { ...operation, id: this.count++, args, shape: [...shape] }
    this.known.set(String(key), node)
    return node
  }

  fill(value: number, shape: number[]): GraphNode {
    // JSON, and so the key of a node, cannot tell the infinities from each other.
    if (!Number.isFinite(value)) throw new Error(`A recorded constant must be finite, not ${value}`)
    return this.node({ op: 'fill', value }, [], shape)
  }

  constant(values: Float32Array, shape: number[]): GraphNode {
    const uniform = values.every((value) => value === values[0])
    return uniform ? this.fill(values[0], shape) : this.node({ op: 'constant', values }, [], shape)
  }

  reshape(x: GraphNode, shape: number[]): GraphNode {
    if (x.op === 'fill') return this.fill(x.value, shape)
    const source = x.op === 'reshape' ? x.args[0] : x
    return util.arraysEqual(source.shape, shape) ? source : this.node({ op: 'reshape' }, [source], shape)
  }

  broadcast(x: GraphNode, shape: number[]): GraphNode {
    if (x.op === 'fill') return this.fill(x.value, shape)
    return util.arraysEqual(x.shape, shape) ? x : this.node({ op: 'broadcast' }, [x], shape)
  }

  binary(op: BinaryOp, a: GraphNode, b: GraphNode): GraphNode {
    const shape = backend_util.assertAndGetBroadcastShape(a.shape, b.shape)
    const neutral = { add: 0, sub: 0, mul: 1, div: 1, greater: NaN, equal: NaN }[op]
    if (isFill(b, neutral)) return this.broadcast(a, shape)
    if (isFill(a, neutral) && (op === 'add' || op === 'mul')) return this.broadcast(b, shape)

    // The operation broadcasts by itself, so its operands need not be spelled out first.
    const args = [a, b].map((x) => (x.op === 'fill' ? this.fill(x.value, []) : x.op === 'broadcast' ? x.args[0] : x))
    const compact = backend_util.assertAndGetBroadcastShape(args[0].shape, args[1].shape)
    return this.broadcast(this.node({ op }, args, compact), shape)
  }

  reduce(op: 'sum' | 'max', x: GraphNode, axis: number | number[] | undefined, keepDims: boolean): GraphNode {
    const axes = util.parseAxisParam(axis ?? [...x.shape.keys()], x.shape)
    const kept = x.shape.map((length, index) => (axes.includes(index) ? 1 : length))
    const reduced = util.arraysEqual(kept, x.shape) ? x : this.node({ op, axes }, [x], kept)
    return keepDims
      ? reduced
      : this.reshape(
          reduced,
          x.shape.filter((_, index) => !axes.includes(index))
        )
  }

  slice(x: GraphNode, begin: number[], size: number[]): GraphNode {
    return util.arraysEqual(size, x.shape) ? x : this.node({ op: 'slice', begin: [...begin] }, [x], size)
  }

  concat(parts: GraphNode[], axis: number): GraphNode {
    const shape = parts[0].shape.with(axis, util.sum(parts.map((part) => part.shape[axis])))
    return parts.length === 1 ? parts[0] : this.node({ op: 'concat', axis }, parts, shape)
  }

  /** Cuts `x` along an axis into pieces of the given lengths. */
  split(x: GraphNode, axis: number, lengths: number[]): GraphNode[] {
    const origin = x.shape.map(() => 0)
    return lengths.map((length, index) =>
      this.slice(x, origin.with(axis, util.sum(lengths.slice(0, index))), x.shape.with(axis, length))
    )
  }
}
