import { range } from 'es-toolkit'
import type { GraphNode } from '../graph'
import { coordinatesOf, indexOf, type Scope } from './expressions'
import type { Place } from './memory'
import { joinParts, reduction } from './reductions'
import { THREADS, type Kernel, type KernelWriter } from './shaders'
import { tilingFor } from './tiling'

/** A product with a side shorter than this would leave most of each tile idle. */
const THIN = 16

/** One operand, read by its batch, its place along its own axis, and its place along the shared one. */
interface Side {
  length: number
  sharedLast: boolean
  element(scope: Scope, batch: string, own: string, shared: string): string
}

/**
 * A workgroup multiplies out one tile, taking `step` of the shared axis at a time into its local memory and fetching the next
 * meanwhile. The four values of a vector lie a quarter of the tile apart, so that neighbouring threads touch neighbouring addresses.
 */
function tiled(writer: KernelWriter, sides: Side[], batches: number, depth: number, to: Place): Kernel[] {
  const [rows, columns] = sides.map(({ length }) => length)
  const { threads, quads, slots, down, across, pitch, step, parts, partDepth } = tilingFor(
    rows,
    columns,
    depth,
    batches
  )
  const tiles = batches * down * across
  const target = parts > 1 ? writer.scratch(parts * to.size) : to

  const fetches = sides.flatMap((operand, side) =>
    range(0, slots[side] * step, THREADS).map((first) => {
      const n = `(lane + ${first}u)`
      const name = `next${side}_${first}`
      const [slot, k] = operand.sharedLast
        ? [`${n} / ${step}u`, `${n} % ${step}u`]
        : [`${n} % ${slots[side]}u`, `${n} / ${slots[side]}u`]
      const isWanted = first + THREADS <= slots[side] * step ? 'true' : `${n} < ${slots[side] * step}u`
      // Past the tile's edge the last row is read again, and its results are never stored.
      const own = (quarter: number) =>
        `min(corner[${side}] + ${slot} + ${quarter * slots[side]}u, ${operand.length - 1}u)`
      const quad = (scope: Scope) => range(4).map((at) => operand.element(scope, 'batch', own(at), `(start + ${k})`))
      return {
        declare: `var ${name} = vec4f();`,
        read: `${name} = vec4f();\nif (${isWanted} && start + ${k} < ${depth}u) {\n${writer.block((scope) => `${name} = vec4f(${quad(scope).join(', ')});`)}\n}`,
        keep: `if (${isWanted}) { local[${k} * ${pitch}u + ${side * slots[0]}u + ${slot}] = ${name}; }`
      }
    })
  )
  const each = (part: keyof (typeof fetches)[number]) => fetches.map((fetch) => fetch[part]).join('\n')
  const sums = range(4 * quads[0]).flatMap((row) =>
    range(quads[1]).map((quad) => ({ row, quad, name: `sum${row}_${quad}` }))
  )
  const held = (side: number, k: number) =>
    range(quads[side]).map(
      (quad) =>
        `let side${side}_${quad} = local[${k * pitch + side * slots[0] + quad * threads[side]}u + seat[${side}]];`
    )
  const multiplyOut = (k: number) => `{ ${[...held(0, k), ...held(1, k)].join(' ')}
    ${sums.map(({ row, quad, name }) => `${name} = fma(vec4f(side0_${row >> 2}[${row & 3}]), side1_${quad}, ${name});`).join(' ')} }`
  const store = ({ row, quad, name }: (typeof sums)[number], column: number) => {
    const at = [
      `(origin.x + ${(row >> 2) * threads[0] + (row & 3) * slots[0]}u)`,
      `(origin.y + ${quad * threads[1] + column * slots[1]}u)`
    ]
    const index = indexOf(['part', 'batch', ...at], [parts, batches, rows, columns])
    return `if (${at[0]} < ${rows}u && ${at[1]} < ${columns}u) { ${writer.cell(target, index)} = ${name}[${column}]; }`
  }
  const body = `let part = group / ${tiles}u;
    let batch = group % ${tiles}u / ${down * across}u;
    let corner = vec2u(group / ${across}u % ${down}u * ${4 * slots[0]}u, group % ${across}u * ${4 * slots[1]}u);
    let seat = vec2u(lane / ${threads[1]}u, lane % ${threads[1]}u);
    ${sums.map(({ name }) => `var ${name} = vec4f();`).join(' ')}
    ${each('declare')}
    var start = part * ${partDepth}u;
    let end = min(start + ${partDepth}u, ${depth}u);
    ${each('read')}
    while (start < end) {
      ${each('keep')}
      workgroupBarrier();
      start += ${step}u;
      if (start < end) { ${each('read')} }
      ${range(step).map(multiplyOut).join('\n')}
      workgroupBarrier();
    }
    let origin = corner + seat;
    ${sums.flatMap((sum) => range(4).map((column) => store(sum, column))).join('\n')}`
  const first = { ...writer.kernel(tiles * parts, body, step * pitch), isHeavy: true }
  return parts > 1 ? [first, ...joinParts(writer, 'sum', target, to)] : [first]
}

export function multiply(writer: KernelWriter, node: GraphNode & { op: 'matMul' }, to: Place): Kernel[] {
  const { args, shape, transposeA, transposeB } = node
  const [rows, columns] = shape.slice(-2)
  const depth = args[0].shape.at(transposeA ? -2 : -1) as number
  const batches = to.size / rows / columns
  const sideOf = (operand: GraphNode, length: number, sharedLast: boolean): Side => ({
    length,
    sharedLast,
    element: (scope, batch, own, shared) =>
      scope.value(
        operand,
        sharedLast
          ? indexOf([batch, own, shared], [batches, length, depth])
          : indexOf([batch, shared, own], [batches, depth, length])
      )
  })
  const a = sideOf(args[0], rows, !transposeA)
  const b = sideOf(args[1], columns, transposeB)
  if (Math.min(rows, columns, depth) >= THIN) return tiled(writer, [a, b], batches, depth, to)
  return reduction(writer, {
    op: 'sum',
    to,
    length: depth,
    adjacent: (rows > columns ? a : b).sharedLast || to.size === batches ? 'terms' : 'results',
    termOf(scope, result, term) {
      const [batch, row, column] = coordinatesOf(result, [batches, rows, columns])
      return `${a.element(scope, batch, row, term)} * ${b.element(scope, batch, column, term)}`
    }
  })
}
