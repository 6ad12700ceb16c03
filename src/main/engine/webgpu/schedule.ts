import { partition } from 'es-toolkit'
import { sizeOf } from '../../numerics/program'
import { readersOf, type Graph, type GraphNode } from '../graph'
import { isArithmetic } from './expressions'

/** An expression that has grown past this many operations is stored, to keep shaders quick to compile. */
const MAX_COST = 48
/** One that is this cheap is worked out again for each reader. */
const FREE_COST = 3

/** One kernel, or two for a long sum. Element-wise steps may compute several nodes of one size. */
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

/** Neighbours of one size share a step if they touch the same values, and only in step, as Adam's three results do. */
function stepsOf(graph: Graph, stored: Set<GraphNode>): Step[] {
  const steps: Step[] = []
  for (const node of graph.nodes.filter((each) => stored.has(each) && !isSource(each))) {
    const reads = readsOf(node, stored)
    const last = steps.at(-1)
    const fits = (other: GraphNode) =>
      isElementwise(other) && sizeOf(other.shape) === sizeOf(node.shape) && (reads.get(other) ?? true)
    const isRelated =
      last && [...reads].some(([arg, aligned]) => aligned && (last.nodes.includes(arg) || last.reads.has(arg)))
    if (!isRelated || !isElementwise(node) || last.nodes.length === MAX_NODES || !last.nodes.every(fits))
      steps.push({ nodes: [node], reads })
    else {
      for (const [arg, aligned] of reads)
        if (!last.nodes.includes(arg)) last.reads.set(arg, aligned && (last.reads.get(arg) ?? true))
      last.nodes.push(node)
    }
  }
  return steps
}

/**
 * The steps of a stage read only what earlier stages wrote. Each step runs as early as it can, except that those which nothing reads
 * come last: by then the state that they replace is no longer needed.
 */
export function schedule(graph: Graph): { stages: Step[][]; stored: Set<GraphNode> } {
  const stored = storedNodes(graph)
  const steps = stepsOf(graph, stored)
  const read = new Set(steps.flatMap(({ reads }) => [...reads.keys()]))
  const [early, last] = partition(steps, ({ nodes }) => nodes.some((node) => read.has(node)))
  const stages = [] as Step[][]
  const readyAt = new Map<GraphNode, number>()
  for (const step of early) {
    const stage = Math.max(0, ...[...step.reads.keys()].map((node) => readyAt.get(node) ?? 0))
    ;(stages[stage] ??= []).push(step)
    for (const node of step.nodes) readyAt.set(node, stage + 1)
  }
  return { stages: [...stages, last], stored }
}
