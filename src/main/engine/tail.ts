import { pickBy } from 'es-toolkit'
import { sizeOf } from '../numerics/program'
import { graphOf, inputsOf, readersOf, type Graph, type GraphNode } from './graph'

/** WebAssembly's instruction for each operation that a tail may hold. */
export const TAIL_OPS: Partial<Record<GraphNode['op'], string>> = {
  add: 'f32x4.add',
  sub: 'f32x4.sub',
  mul: 'f32x4.mul',
  div: 'f32x4.div',
  sqrt: 'f32x4.sqrt',
  neg: 'f32x4.neg'
}

/** The element-wise end of a graph that turns some state into its next value, such as Adam's step for one parameter. */
export interface Tail {
  size: number
  /** In order of evaluation. */
  nodes: GraphNode[]
  updates: Record<string, GraphNode>
  /** What it reads, besides constants and the state that it updates: whole tensors, and single numbers. */
  operands: GraphNode[]
}

export const operandName = ({ id }: GraphNode): string => `operand ${id}`

function tailNodes(graph: Graph): Set<GraphNode> {
  const readers = readersOf(graph)
  const outputs = new Set(Object.values(graph.outputs))
  const updates = new Set(Object.values(graph.updates))
  const tail = new Set<GraphNode>()
  for (const node of graph.nodes.toReversed()) {
    const size = sizeOf(node.shape)
    const own = readers.get(node) ?? []
    const isPlain = node.op in TAIL_OPS && node.args.every(({ shape }) => [1, size].includes(sizeOf(shape)))
    const isRead =
      own.every((reader) => tail.has(reader) && sizeOf(reader.shape) === size) &&
      (size > 1 || updates.has(node) || own.length === 1)
    if (isPlain && isRead && !outputs.has(node)) tail.add(node)
  }
  // Each operand has to be copied out of ONNX Runtime, so two are better combined there.
  const isOperand = (node: GraphNode) => !tail.has(node) && node.op !== 'input' && sizeOf(node.shape) > 1
  const remove = (node: GraphNode): unknown => tail.delete(node) && node.args.forEach(remove)
  for (const node of graph.nodes) if (tail.has(node) && new Set(node.args.filter(isOperand)).size > 1) remove(node)
  return tail
}

/** Takes the tails off a graph. What is left gives their operands as further outputs. */
export function splitTails(graph: Graph): { rest: Graph; tails: Tail[] } {
  const members = tailNodes(graph)
  const inputs = inputsOf(graph)
  const moved = Object.entries(graph.updates).filter(([, node]) => members.has(node))
  const state = new Set(moved.map(([name]) => inputs.get(name)))

  // Tails that share a node or a state are one, since they write in place.
  let groups: { touched: Set<GraphNode | undefined>; names: string[] }[] = []
  for (const [name, last] of moved) {
    const touched = new Set([inputs.get(name), last])
    for (const node of touched)
      for (const arg of node?.args ?? []) if (members.has(arg) || state.has(arg)) touched.add(arg)
    touched.delete(undefined)
    const joined = groups.filter((group) => !group.touched.isDisjointFrom(touched))
    const merged = {
      touched: joined.reduce((all, group) => all.union(group.touched), touched),
      names: [...joined.flatMap(({ names }) => names), name]
    }
    groups = [...groups.filter((group) => !joined.includes(group)), merged]
  }

  const tails = groups.flatMap(({ touched, names }): Tail[] => {
    const nodes = graph.nodes.filter((node) => touched.has(node) && members.has(node))
    const sizes = new Set([...touched].map((node) => sizeOf(node?.shape ?? [])))
    const operands = [...new Set(nodes.flatMap(({ args }) => args))].filter(
      (arg) => !touched.has(arg) && arg.op !== 'fill'
    )
    return sizes.size > 1
      ? []
      : [
          {
            size: [...sizes][0],
            nodes,
            operands,
            updates: Object.fromEntries(names.map((name) => [name, graph.updates[name]]))
          }
        ]
  })
  const operands = Object.fromEntries(tails.flatMap((tail) => tail.operands.map((node) => [operandName(node), node])))
  const left = pickBy(graph.updates, (_, name) => !tails.some(({ updates }) => name in updates)) as Graph['updates']
  return { rest: graphOf({ ...graph.outputs, ...operands }, left), tails }
}
