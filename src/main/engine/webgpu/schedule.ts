import { sizeOf } from '../../training/program'
import { readersOf, type Graph, type GraphNode } from '../graph'
import { isArithmetic } from './expressions'

/** An expression that has grown past this many operations is stored, to keep shaders quick to compile. */
const MAX_COST = 48
/** One that is this cheap is worked out again for each reader. */
const FREE_COST = 3

/** One dispatch, or two for a long sum. Element-wise steps may compute several nodes of one size. */
export interface Step {
  nodes: GraphNode[]
  /** The stored nodes that it reads, and whether only at the index that it writes. */
  reads: Map<GraphNode, boolean>
}

const isElementwise = ({ op }: GraphNode): boolean => op !== 'matMul' && op !== 'sum' && op !== 'max'
const isSource = ({ op }: GraphNode): boolean => op === 'input' || op === 'constant'

/** The nodes that are written to memory. Every other is fused into its readers. */
function storedNodes(graph: Graph): Set<GraphNode> {
  const readers = readersOf(graph)
  const stored = new Set([...Object.values(graph.outputs), ...Object.values(graph.updates)])
  const costs = new Map<GraphNode, number>()
  // A reader that multiplies matrices or broadcasts takes each element many times.
  const rereads = (node: GraphNode): boolean => {
    const own = readers.get(node) ?? []
    return (
      own.length > 1 ||
      own.some(
        (reader) =>
          reader.op === 'matMul' ||
          (sizeOf(reader.shape) > sizeOf(node.shape) && reader.op !== 'concat' && reader.op !== 'pad')
      )
    )
  }
  for (const node of graph.nodes) {
    const own =
      isArithmetic(node) || node.op === 'concat' || node.op === 'pad'
        ? ['mul', 'add', 'sub', 'neg', 'relu'].includes(node.op)
          ? 1
          : 4
        : 0
    const cost = node.args.reduce((sum, arg) => sum + (costs.get(arg) ?? 0), own)
    if (isSource(node) || !isElementwise(node) || cost > MAX_COST || (cost > FREE_COST && rereads(node)))
      stored.add(node)
    if (!stored.has(node)) costs.set(node, cost)
  }
  return stored
}

function readsOf(node: GraphNode, stored: Set<GraphNode>): Step['reads'] {
  const reads: Step['reads'] = new Map()
  function visit(reader: GraphNode, inStep: boolean): void {
    for (const arg of reader.args) {
      const aligned =
        inStep && sizeOf(arg.shape) === sizeOf(reader.shape) && (isArithmetic(reader) || reader.op === 'reshape')
      if (stored.has(arg)) reads.set(arg, aligned && (reads.get(arg) ?? true))
      else visit(arg, aligned)
    }
  }
  visit(node, true)
  return reads
}

/** Few enough buffers for any adapter to bind, and few enough results to keep in registers. */
const MAX_NODES = 4

/** Neighbours of one size share a step if the later reads the earlier only in step, as Adam's three results do. */
export function schedule(graph: Graph): { steps: Step[]; stored: Set<GraphNode> } {
  const [stored, steps] = [storedNodes(graph), [] as Step[]]
  for (const node of graph.nodes.filter((each) => stored.has(each) && !isSource(each))) {
    const [reads, last] = [readsOf(node, stored), steps.at(-1)]
    const fits = (other: GraphNode) =>
      isElementwise(other) && sizeOf(other.shape) === sizeOf(node.shape) && (reads.get(other) ?? true)
    if (!last || !isElementwise(node) || last.nodes.length === MAX_NODES || !last.nodes.every(fits))
      steps.push({ nodes: [node], reads })
    else {
      for (const [arg, aligned] of reads)
        if (!last.nodes.includes(arg)) last.reads.set(arg, aligned && (last.reads.get(arg) ?? true))
      last.nodes.push(node)
    }
  }
  return { steps, stored }
}
