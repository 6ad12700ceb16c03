export type UnaryOp = 'neg' | 'abs' | 'exp' | 'log' | 'sqrt' | 'sigmoid' | 'tanh' | 'softplus' | 'relu'
/** Operands broadcast as in NumPy. Comparisons give 0 or 1, since every tensor is float32. */
export type BinaryOp = 'add' | 'sub' | 'mul' | 'div' | 'greater' | 'equal'

export type Operation =
  | { op: 'input'; name: string }
  | { op: 'constant'; values: Float32Array }
  | { op: 'fill'; value: number }
  | { op: UnaryOp | BinaryOp | 'reshape' | 'broadcast' }
  | { op: 'matMul'; transposeA: boolean; transposeB: boolean }
  | { op: 'transpose'; order: number[] }
  | { op: 'slice' | 'pad'; begin: number[] }
  | { op: 'concat'; axis: number }
  /** The reduced axes stay, with length 1. */
  | { op: 'sum' | 'max'; axes: number[] }

export type GraphNode = Operation & { id: number; args: GraphNode[]; shape: number[] }

/** Where the recorder and the engines meet. */
export interface Graph {
  /** Every node that a result needs, each after its arguments. */
  nodes: GraphNode[]
  outputs: Record<string, GraphNode>
  /** The next value of each input that is carried from run to run. */
  updates: Record<string, GraphNode>
}

export function graphOf(outputs: Graph['outputs'], updates: Graph['updates']): Graph {
  // A Set's iterator visits members that are added on the way.
  const needed = new Set([...Object.values(outputs), ...Object.values(updates)])
  for (const node of needed) for (const arg of node.args) needed.add(arg)
  return { nodes: [...needed].sort((a, b) => a.id - b.id), outputs, updates }
}

/** The nodes that read each node. */
export function readersOf({ nodes }: Graph): Map<GraphNode, GraphNode[]> {
  const readers = new Map(nodes.map((node) => [node, [] as GraphNode[]]))
  for (const node of nodes) for (const arg of new Set(node.args)) readers.get(arg)?.push(node)
  return readers
}

export function inputsOf({ nodes }: Graph): Map<string, GraphNode> {
  return new Map(nodes.flatMap((node) => (node.op === 'input' ? [[node.name, node] as const] : [])))
}
