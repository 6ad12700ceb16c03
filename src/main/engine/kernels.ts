import * as tf from '@tensorflow/tfjs-core'
import type { GraphBuilder } from './builder'
import type { BinaryOp, GraphNode, UnaryOp } from './graph'

/** The attributes of all the kernels below; each reads only its own. */
export type Attributes = tf.BatchMatMulAttrs &
  tf.ReshapeAttrs &
  tf.TransposeAttrs &
  tf.SliceAttrs &
  tf.PadV2Attrs &
  tf.TileAttrs &
  tf.StepAttrs &
  tf.CastAttrs &
  tf.SplitVAttrs & { keepDims: boolean; dim: number; value: number }

type Kernel = (
  graph: GraphBuilder,
  inputs: Record<string, GraphNode>,
  attributes: Attributes
) => GraphNode | GraphNode[]

const unary =
  (op: UnaryOp): Kernel =>
  (graph, { x }) =>
    graph.node({ op }, [x], x.shape)

const binary =
  (op: BinaryOp): Kernel =>
  (graph, { a, b }) =>
    graph.binary(op, a, b)

const axisOf = (axis: number, rank: number): number => (axis + rank) % rank
const withNewAxis = (graph: GraphBuilder, x: GraphNode, axis: number): GraphNode =>
  graph.reshape(x, x.shape.toSpliced(axisOf(axis, x.shape.length + 1), 0, 1))

function supported(condition: boolean, what: string): void {
  if (!condition) throw new Error(`The recorder does not support ${what}`)
}

/** Each tfjs kernel that can be recorded, in terms of the graph's operations. */
export const kernels: Record<string, Kernel> = {
  [tf.Neg]: unary('neg'),
  [tf.Abs]: unary('abs'),
  [tf.Exp]: unary('exp'),
  [tf.Log]: unary('log'),
  [tf.Sqrt]: unary('sqrt'),
  [tf.Sigmoid]: unary('sigmoid'),
  [tf.Tanh]: unary('tanh'),
  [tf.Softplus]: unary('softplus'),
  [tf.Relu]: unary('relu'),
  [tf.Add]: binary('add'),
  [tf.Sub]: binary('sub'),
  [tf.Multiply]: binary('mul'),
  [tf.RealDiv]: binary('div'),
  [tf.Greater]: binary('greater'),
  [tf.Equal]: binary('equal'),
  [tf.Square]: (graph, { x }) => graph.binary('mul', x, x),
  [tf.Step]: (graph, { x }, { alpha }) => {
    const positive = graph.binary('greater', x, graph.fill(0, []))
    return graph.binary('add', graph.binary('mul', positive, graph.fill(1 - alpha, [])), graph.fill(alpha, []))
  },

  [tf.Identity]: (_, { x }) => x,
  [tf.Cast]: (_, { x }, { dtype }) => {
    supported(dtype === 'float32', `a cast to ${dtype}`)
    return x
  },
  [tf.Fill]: (graph, _, { shape, value }) => graph.fill(value, shape),
  [tf.ZerosLike]: (graph, { x }) => graph.fill(0, x.shape),
  [tf.OnesLike]: (graph, { x }) => graph.fill(1, x.shape),

  [tf.Sum]: (graph, { x }, { axis, keepDims }) => graph.reduce('sum', x, axis, keepDims),
  [tf.Mean]: (graph, { x }, { axis, keepDims }) => {
    const total = graph.reduce('sum', x, axis, keepDims)
    return graph.binary(
      'mul',
      total,
      graph.fill(tf.util.sizeFromShape(total.shape) / tf.util.sizeFromShape(x.shape), [])
    )
  },
  [tf.Softmax]: (graph, { logits }, { dim }) => {
    const shifted = graph.binary('sub', logits, graph.reduce('max', logits, dim, true))
    const weights = graph.node({ op: 'exp' }, [shifted], shifted.shape)
    return graph.binary('div', weights, graph.reduce('sum', weights, dim, true))
  },
  [tf.BatchMatMul]: (graph, { a, b }, { transposeA, transposeB }) => {
    const batch = a.shape.slice(0, -2)
    // tfjs's gradient forgets to sum over a broadcast batch axis.
    supported(tf.util.arraysEqual(batch, b.shape.slice(0, -2)), 'a matrix product with unequal batch axes')
    const shape = [...batch, a.shape[batch.length + (transposeA ? 1 : 0)], b.shape[batch.length + (transposeB ? 0 : 1)]]
    return graph.node({ op: 'matMul', transposeA, transposeB }, [a, b], shape)
  },

  [tf.Reshape]: (graph, { x }, { shape }) =>
    graph.reshape(x, tf.util.inferFromImplicitShape(shape, tf.util.sizeFromShape(x.shape))),
  [tf.ExpandDims]: (graph, { input }, { dim }) => withNewAxis(graph, input, dim),
  [tf.Transpose]: (graph, { x }, { perm }) =>
    graph.node(
      { op: 'transpose', order: perm },
      [x],
      perm.map((axis) => x.shape[axis])
    ),
  [tf.Tile]: (graph, { x }, { reps }) => {
    const spaced = graph.reshape(
      x,
      x.shape.flatMap((length) => [1, length])
    )
    const tiled = graph.broadcast(
      spaced,
      x.shape.flatMap((length, axis) => [reps[axis], length])
    )
    return graph.reshape(
      tiled,
      x.shape.map((length, axis) => reps[axis] * length)
    )
  },
  [tf.Slice]: (graph, { x }, { begin, size }) => {
    const [start, lengths] = tf.slice_util.parseSliceParams(
      { dataId: x, shape: x.shape, dtype: 'float32' },
      begin,
      size
    )
    return graph.slice(x, start, lengths)
  },
  [tf.PadV2]: (graph, { x }, { paddings, constantValue }) => {
    supported(constantValue === 0, 'padding with anything but zeros')
    const shape = paddings.map(([before, after], axis) => before + x.shape[axis] + after)
    return graph.node({ op: 'pad', begin: paddings.map(([before]) => before) }, [x], shape)
  },
  [tf.Concat]: (graph, parts, { axis }) => graph.concat(Object.values(parts), axisOf(axis, parts[0].shape.length)),
  [tf.SplitV]: (graph, { x }, { numOrSizeSplits, axis }) => {
    const along = axisOf(axis, x.shape.length)
    const info = { dataId: x, shape: x.shape, dtype: 'float32' } as const
    return graph.split(x, along, tf.backend_util.prepareSplitSize(info, numOrSizeSplits, along))
  },
  [tf.Pack]: (graph, parts, { axis }) =>
    graph.concat(
      Object.values(parts).map((part) => withNewAxis(graph, part, axis)),
      axisOf(axis, parts[0].shape.length + 1)
    ),
  [tf.Unpack]: (graph, { value }, { axis }) => {
    const along = axisOf(axis, value.shape.length)
    const pieces = graph.split(value, along, new Array<number>(value.shape[along]).fill(1))
    return pieces.map((piece) => graph.reshape(piece, value.shape.toSpliced(along, 1)))
  }
}
