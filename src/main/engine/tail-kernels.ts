import { sumBy } from 'es-toolkit'
import compile from 'watr/compile'
import { sizeOf, type Arrays } from '../numerics/program'
import type { GraphNode } from './graph'
import { operandName, TAIL_OPS, type Tail } from './tail'

/** Operands pass through a window of this many values, which stays in the processor's cache. */
const CHUNK = 8192
const PAGE_BYTES = 65_536
/** Well within the 4 GB that one WebAssembly memory can address. */
const BANK_VALUES = 2 ** 29

const padded = (size: number): number => 4 * Math.ceil(size / 4)
const stateValues = ({ size, updates }: Tail): number => padded(size) * Object.keys(updates).length
const isWhole = (node: GraphNode, { size }: Tail): boolean => size > 1 && sizeOf(node.shape) === size

/** A function of a byte offset into the state, a count of bytes, and the tail's single numbers. `places` is in values. */
function functionOf(tail: Tail, index: number, places: Map<string, number>): string {
  const [whole, single] = [true, false].map((wanted) => tail.operands.filter((node) => isWhole(node, tail) === wanted))
  const stateAt = (name: string) =>
    `offset=${4 * (places.get(name) as number)} (i32.add (local.get $from) (local.get $at))`
  function read(node: GraphNode): string {
    if (tail.nodes.includes(node)) return `(local.get $v${node.id})`
    if (node.op === 'fill') return `(f32x4.splat (f32.const ${Math.fround(node.value)}))`
    if (single.includes(node)) return `(f32x4.splat (local.get $s${node.id}))`
    return whole.includes(node)
      ? `(v128.load offset=${4 * CHUNK * whole.indexOf(node)} (local.get $at))`
      : `(v128.load ${stateAt((node as { name: string }).name)})`
  }
  return `(func (export "${index}") (param $from i32) (param $bytes i32) ${single.map(({ id }) => `(param $s${id} f32)`).join(' ')}
    (local $at i32) ${tail.nodes.map(({ id }) => `(local $v${id} v128)`).join(' ')}
    (loop $next
      ${tail.nodes.map((node) => `(local.set $v${node.id} (${TAIL_OPS[node.op]} ${node.args.map(read).join(' ')}))`).join('\n')}
      ${Object.entries(tail.updates)
        .map(([name, node]) => `(v128.store ${stateAt(name)} ${read(node)})`)
        .join('\n')}
      (br_if $next (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 16))) (local.get $bytes)))))`
}

function compileBank(tails: Tail[]) {
  let used = CHUNK * Math.max(...tails.map(({ operands }) => operands.length))
  const places = new Map(
    tails.flatMap(({ size, updates }) =>
      Object.keys(updates).map((name) => [name, (used += padded(size)) - padded(size)] as const)
    )
  )
  const text = `(module (memory (export "memory") ${Math.ceil((4 * used) / PAGE_BYTES)}) ${tails.map((tail, index) => functionOf(tail, index, places)).join('\n')})`
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(compile(text) as Uint8Array<ArrayBuffer>))
  const values = new Float32Array((exports.memory as WebAssembly.Memory).buffer)

  const state = tails.flatMap(({ size, updates }) =>
    Object.keys(updates).map(
      (name) => [name, new Float32Array(values.buffer, 4 * (places.get(name) as number), size)] as const
    )
  )
  const runs = tails.map((tail, index) => {
    const kernel = exports[index] as (from: number, bytes: number, ...numbers: number[]) => void
    const [whole, single] = [true, false].map((wanted) =>
      tail.operands.filter((node) => isWhole(node, tail) === wanted).map(operandName)
    )
    return (operands: Arrays) => {
      const numbers = single.map((name) => operands[name][0])
      for (let from = 0; from < tail.size; from += CHUNK) {
        whole.forEach((name, slot) => values.set(operands[name].subarray(from, from + CHUNK), slot * CHUNK))
        kernel(4 * from, 4 * Math.min(CHUNK, tail.size - from), ...numbers)
      }
    }
  })
  return { state, runs }
}

/** Each tail as one SIMD loop that updates its state in place. `state` holds views of that memory. */
export function compileTails(tails: Tail[]): { state: Arrays; run(operands: Arrays): void } {
  const banks: Tail[][] = []
  for (const tail of tails) {
    const roomy = banks.find((bank) => sumBy([...bank, tail], stateValues) <= BANK_VALUES)
    if (roomy) roomy.push(tail)
    else banks.push([tail])
  }
  const compiled = banks.map(compileBank)
  const runs = compiled.flatMap((bank) => bank.runs)
  return {
    state: Object.fromEntries(compiled.flatMap((bank) => bank.state)),
    run: (operands) => runs.forEach((run) => run(operands))
  }
}
