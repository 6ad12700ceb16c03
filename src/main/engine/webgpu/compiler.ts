import { compact, mapValues, uniq } from 'es-toolkit'
import { sizeOf, type Shapes } from '../../numerics/program'
import type { Graph, GraphNode } from '../graph'
import { Memory, type Place } from './memory'
import { multiply } from './products'
import { reduce } from './reductions'
import { schedule, type Step } from './schedule'
import { KernelWriter, mergeKernels, type Kernel, type Shader } from './shaders'

export interface Compiled {
  /** The number of values in each buffer. */
  pages: number[]
  shaders: Shader[]
  /** Of the inputs and the state, by name. */
  places: Record<string, Place>
  constants: [Place, Float32Array][]
  outputs: Record<string, Place>
}

export interface Limits {
  /** The most values in a buffer. */
  pageValues: number
  /** The most buffers in a shader. */
  bindable: number
}

function kernelsOf(writer: KernelWriter, targets: [GraphNode, Place][]): Kernel[] {
  const [[node, place]] = targets
  if (node.op === 'matMul') return multiply(writer, node, place)
  return 'axes' in node ? reduce(writer, node, place) : [writer.elementwise(targets)]
}

/** Turns a graph into shaders over a few buffers. `shapes` names all inputs and state, even what the graph never reads. */
export function compileGraph(graph: Graph, shapes: Shapes, { pageValues, bindable }: Limits): Compiled {
  const { stages, stored } = schedule(graph)
  const memory = new Memory(pageValues)
  const places = mapValues(shapes, (shape) => memory.take(sizeOf(shape)))
  const held = new Map<GraphNode, Place>()
  const constants = [] as Compiled['constants']
  for (const node of stored) {
    if (node.op === 'input') held.set(node, places[node.name])
    if (node.op !== 'constant') continue
    held.set(node, memory.take(node.values.length))
    constants.push([held.get(node) as Place, node.values])
  }
  const results = new Set([...Object.values(graph.outputs), ...Object.values(graph.updates)])
  const inputNamed = (name: string) => graph.nodes.find((node) => node.op === 'input' && node.name === name)
  const scratch: Place[] = []
  const writer = new KernelWriter(
    (node) => held.get(node),
    (size) => scratch[scratch.push(memory.take(size)) - 1]
  )

  /** An update is written straight over its state if no step that is still to finish needs the old value. */
  function placeFor(node: GraphNode, step: Step, unfinished: Step[]): Place {
    const name = Object.keys(graph.updates).find((each) => graph.updates[each] === node)
    const old = name === undefined ? undefined : inputNamed(name)
    const isSpent =
      !old ||
      (!results.has(old) &&
        unfinished.every((each) => (each === step ? step.reads.get(old) !== false : !each.reads.has(old))))
    return name !== undefined && isSpent ? places[name] : memory.take(sizeOf(node.shape))
  }

  const shaders = stages.flatMap((steps, stage) => {
    const unfinished = stages.slice(stage).flat()
    const later = stages.slice(stage + 1).flat()
    const kernels = steps.map((step) => {
      const targets = step.nodes.map((node): [GraphNode, Place] => [node, placeFor(node, step, unfinished)])
      const written = kernelsOf(writer, targets)
      for (const [node, own] of targets) held.set(node, own)
      return written
    })
    const dead = uniq(steps.flatMap(({ nodes, reads }) => [...reads.keys(), ...nodes])).filter(
      (node) => node.args.length && !results.has(node) && !later.some(({ reads }) => reads.has(node))
    )
    for (const spare of [...scratch.splice(0), ...dead.map((node) => held.get(node) as Place)]) memory.release(spare)
    return [0, 1].flatMap((pass) => mergeKernels(compact(kernels.map((own) => own.at(pass))), bindable))
  })

  // A result that is an input as it stands is set aside, before the updates that were not made in place overwrite it.
  const asides = [...results]
    .filter(({ op }) => op === 'input')
    .map((node) => {
      const from = held.get(node) as Place
      const aside = memory.take(sizeOf(node.shape))
      held.set(node, aside)
      return writer.copy(from, aside)
    })
  const overwrites = Object.entries(graph.updates).flatMap(([name, node]) =>
    held.get(node) === places[name] ? [] : writer.copy(held.get(node) as Place, places[name])
  )
  shaders.push(...mergeKernels(asides, bindable), ...mergeKernels(overwrites, bindable))
  return {
    pages: memory.pages,
    shaders,
    places,
    constants,
    outputs: mapValues(graph.outputs, (node) => held.get(node) as Place)
  }
}
