import { mapValues } from 'es-toolkit'
import { sizeOf, type Shapes } from '../../training/program'
import type { Graph, GraphNode } from '../graph'
import { Memory, type Place } from './memory'
import { schedule } from './schedule'
import { ShaderWriter, type Shader } from './shaders'

export interface Compiled {
  /** The number of values in each buffer. */
  pages: number[]
  shaders: Shader[]
  /** Of the inputs and the state, by name. */
  places: Record<string, Place>
  constants: [Place, Float32Array][]
  outputs: Record<string, Place>
}

/** Turns a graph into shaders over a few buffers. `shapes` names all inputs and state, even what the graph never reads. */
export function compileGraph(graph: Graph, shapes: Shapes, pageValues: number): Compiled {
  const [{ steps, stored }, memory] = [schedule(graph), new Memory(pageValues)]
  const places = mapValues(shapes, (shape) => memory.take(sizeOf(shape)))
  const [held, constants] = [new Map<GraphNode, Place>(), [] as Compiled['constants']]
  for (const node of stored) {
    if (node.op === 'input') held.set(node, places[node.name])
    if (node.op !== 'constant') continue
    held.set(node, memory.take(node.values.length))
    constants.push([held.get(node) as Place, node.values])
  }
  const results = new Set([...Object.values(graph.outputs), ...Object.values(graph.updates)])
  const lastRead = new Map(steps.flatMap(({ reads }, step) => [...reads.keys()].map((node) => [node, step] as const)))
  const inputNamed = (name: string) => graph.nodes.find((node) => node.op === 'input' && node.name === name)

  /** An update is written straight over its state if nothing needs the old value afterwards. */
  function placeFor(node: GraphNode, step: number): Place {
    const name = Object.keys(graph.updates).find((each) => graph.updates[each] === node)
    const old = name === undefined ? undefined : inputNamed(name)
    const isSpent =
      !old || (!results.has(old) && (lastRead.get(old) ?? 0) <= step && (steps[step].reads.get(old) ?? true))
    return name !== undefined && isSpent ? places[name] : memory.take(sizeOf(node.shape))
  }

  const shaders = steps.flatMap(({ nodes, reads }, step) => {
    const scratch: Place[] = []
    const writer = new ShaderWriter(
      (node) => held.get(node),
      (size) => scratch[scratch.push(memory.take(size)) - 1]
    )
    const targets = nodes.map((node): [GraphNode, Place] => [node, placeFor(node, step)])
    const [[first, place]] = targets
    const written =
      first.op === 'matMul'
        ? writer.multiply(first, place)
        : 'axes' in first
          ? writer.reduce(first, place)
          : [writer.elementwise(targets)]
    for (const [node, own] of targets) held.set(node, own)
    const dead = [...reads.keys(), ...nodes].filter(
      (node) => node.args.length && !results.has(node) && (lastRead.get(node) ?? step) === step
    )
    for (const spare of [...scratch, ...dead.map((node) => held.get(node) as Place)]) memory.release(spare)
    return written
  })

  // A result that is an input as it stands is set aside, before the updates that were not made in place overwrite it.
  const writer = new ShaderWriter(
    () => undefined,
    (size) => memory.take(size)
  )
  for (const node of [...results].filter(({ op }) => op === 'input')) {
    const aside = memory.take(sizeOf(node.shape))
    shaders.push(writer.copy(held.get(node) as Place, aside))
    held.set(node, aside)
  }
  for (const [name, node] of Object.entries(graph.updates))
    if (held.get(node) !== places[name]) shaders.push(writer.copy(held.get(node) as Place, places[name]))
  return {
    pages: memory.pages,
    shaders,
    places,
    constants,
    outputs: mapValues(graph.outputs, (node) => held.get(node) as Place)
  }
}
