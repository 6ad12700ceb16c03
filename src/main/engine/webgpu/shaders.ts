import { range } from 'es-toolkit'
import { sizeOf } from '../../training/program'
import type { GraphNode } from '../graph'
import { coordinatesOf, indexOf, Scope } from './expressions'
import type { Place } from './memory'

/** WebGPU promises at least this many threads in a workgroup, and this many workgroups along an axis. */
const THREADS = 256
const MAX_GROUPS = 65_535
/** Sums shorter than this take one thread each. Longer than `LONG_SUM`, and few, they are first summed in parts. */
const [SHORT_SUM, LONG_SUM, BUSY_GROUPS] = [48, 8192, 256]
/** A workgroup multiplies out a tile of this side, 4 × 4 for each thread, and `DEPTH` of the shared axis at a time. */
const [TILE, DEPTH] = [64, 16]

export interface Shader {
  code: string
  /** The pages that it binds, in order. */
  pages: number[]
  groups: [number, number]
}

/** Gives a term of a sum, from the indices of the result and of the term. */
type Term = (scope: Scope, result: string, term: string) => string

/** Writes the shaders of one step. `placeOf` knows the nodes that are in memory before it. */
export class ShaderWriter {
  private pages: number[] = []

  constructor(
    private readonly placeOf: (node: GraphNode) => Place | undefined,
    private readonly scratch: (size: number) => Place
  ) {}

  private cell({ page, offset }: Place, index: string): string {
    if (!this.pages.includes(page)) this.pages.push(page)
    return `page${page}[${offset}u + ${index}]`
  }

  private block(write: (scope: Scope) => string): string {
    const scope = new Scope((node, index) => {
      const place = this.placeOf(node)
      return place && this.cell(place, index)
    })
    const last = write(scope)
    return [...scope.lines, last].join('\n')
  }

  private shader(count: number, body: string, declarations = ''): Shader {
    const across = Math.min(count, MAX_GROUPS)
    const pages = this.pages
    this.pages = []
    const code = `${pages.map((page, at) => `@group(0) @binding(${at}) var<storage, read_write> page${page}: array<f32>;`).join('\n')}
      ${declarations}
      @compute @workgroup_size(${THREADS})
      fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
        let group = id.y * ${across}u + id.x;
        if (group >= ${count}u) { return; }
        ${body}
      }`
    return { code, pages, groups: [across, Math.ceil(count / across)] }
  }

  private eachElement(size: number, body: string): Shader {
    return this.shader(
      Math.ceil(size / THREADS),
      `let i = group * ${THREADS}u + lane;\nif (i >= ${size}u) { return; }\n${body}`
    )
  }

  /** All are worked out before any is stored, since a result may take the place of what it is made from. */
  elementwise(results: [GraphNode, Place][]): Shader {
    const body = this.block((scope) =>
      results.map(([node, place]) => `${this.cell(place, 'i')} = ${scope.value(node, 'i')};`).join('\n')
    )
    return this.eachElement(results[0][1].size, body)
  }

  copy(from: Place, to: Place): Shader {
    return this.eachElement(to.size, `${this.cell(to, 'i')} = ${this.cell(from, 'i')};`)
  }

  /** Terms are always combined in the same order, so a result is the same every time. */
  private reduction(op: 'sum' | 'max', to: Place, length: number, termOf: Term, parts = 1): Shader[] {
    const [start, combine] =
      op === 'sum'
        ? ['0.0', (a: string, b: string) => `${a} + ${b}`]
        : ['-3.4e38', (a: string, b: string) => `max(${a}, ${b})`]
    const gather = () => this.block((scope) => `total = ${combine('total', termOf(scope, 'i', 'k'))};`)
    if (length < SHORT_SUM) {
      const body = `var total = ${start};\nfor (var k = 0u; k < ${length}u; k++) {\n${gather()}\n}\n${this.cell(to, 'i')} = total;`
      return [this.eachElement(to.size, body)]
    }
    if (parts === 1 && length > LONG_SUM && to.size < BUSY_GROUPS) {
      const count = Math.min(Math.ceil(length / (LONG_SUM / 2)), BUSY_GROUPS)
      const partial = this.scratch(to.size * count)
      return [
        ...this.reduction(op, partial, length, termOf, count),
        ...this.reduction(op, to, count, (_, result, part) => this.cell(partial, `${result} * ${count}u + ${part}`))
      ]
    }
    // A workgroup is shared out among as many sums as leave each thread about eight terms.
    const team = Math.min(THREADS, 2 ** Math.ceil(Math.log2(length / parts / 8)))
    const body = `let slot = group * ${THREADS / team}u + lane / ${team}u;
      let i = slot / ${parts}u;
      let member = lane % ${team}u;
      var total = ${start};
      for (var k = slot % ${parts}u * ${team}u + member; slot < ${to.size}u && k < ${length}u; k += ${parts * team}u) {\n${gather()}\n}
      totals[lane] = total;
      for (var half = ${team / 2}u; half > 0u; half /= 2u) {
        workgroupBarrier();
        if (member < half) { totals[lane] = ${combine('totals[lane]', 'totals[lane + half]')}; }
      }
      if (member == 0u && slot < ${to.size}u) { ${this.cell(to, 'slot')} = totals[lane]; }`
    return [this.shader(Math.ceil((to.size * team) / THREADS), body, `var<workgroup> totals: array<f32, ${THREADS}>;`)]
  }

  reduce(node: GraphNode & { op: 'sum' | 'max' }, to: Place): Shader[] {
    const [x] = node.args
    const reduced = x.shape.map((length, axis) => (node.axes.includes(axis) ? length : 1))
    return this.reduction(node.op, to, sizeOf(reduced), (scope, result, term) => {
      const [kept, summed] = [coordinatesOf(result, node.shape), coordinatesOf(term, reduced)]
      return scope.value(
        x,
        indexOf(
          kept.map((each, axis) => (reduced[axis] > 1 ? summed[axis] : each)),
          x.shape
        )
      )
    })
  }

  multiply({ args: [a, b], shape, transposeA, transposeB }: GraphNode & { op: 'matMul' }, to: Place): Shader[] {
    const [rows, columns] = shape.slice(-2)
    const [depth, batches] = [a.shape.at(transposeA ? -2 : -1) as number, to.size / rows / columns]
    // Each side is read by its batch, its place along its own axis, and its place along the shared one.
    const sides = [
      { operand: a, length: rows, sharedLast: !transposeA },
      { operand: b, length: columns, sharedLast: transposeB }
    ]
    const element = (scope: Scope, side: number, batch: string, own: string, shared: string) => {
      const { operand, length, sharedLast } = sides[side]
      return scope.value(
        operand,
        sharedLast
          ? indexOf([batch, own, shared], [batches, length, depth])
          : indexOf([batch, shared, own], [batches, depth, length])
      )
    }
    const [down, across] = [Math.ceil(rows / TILE), Math.ceil(columns / TILE)]
    // A thin product would leave most of each tile idle, and a small one with a long shared axis most of the device.
    if (Math.min(rows, columns, depth) < DEPTH || (batches * down * across < 16 && depth > 1024)) {
      return this.reduction('sum', to, depth, (scope, result, term) => {
        const [batch, row, column] = coordinatesOf(result, [batches, rows, columns])
        return `${element(scope, 0, batch, row, term)} * ${element(scope, 1, batch, column, term)}`
      })
    }

    // Neighbouring threads fetch neighbouring addresses, whichever way the operand lies.
    const fetch = ({ length, sharedLast }: (typeof sides)[number], side: number) => `{
      let own = ${sharedLast ? `n / ${DEPTH}u` : `n % ${TILE}u`};
      let step = ${sharedLast ? `n % ${DEPTH}u` : `n / ${TILE}u`};
      let at = corner[${side}] + own;
      let k = start + step;
      var fetched = 0.0;
      if (at < ${length}u && k < ${depth}u) {\n${this.block((scope) => `fetched = ${element(scope, side, 'batch', 'at', 'k')};`)}\n}
      tile${side}[step * ${TILE + 1}u + own] = fetched;
    }`
    const quad = (side: number, first: string) =>
      `vec4f(${range(4)
        .map((at) => `tile${side}[k * ${TILE + 1}u + ${first} + ${16 * at}u]`)
        .join(', ')})`
    const store = (row: number, column: number) =>
      `if (row + ${16 * row}u < ${rows}u && column + ${16 * column}u < ${columns}u) {
        ${this.cell(to, `(batch * ${rows}u + row + ${16 * row}u) * ${columns}u + column + ${16 * column}u`)} = sum${row}[${column}]; }`
    const body = `let batch = group / ${down * across}u;
      let corner = vec2u(group / ${across}u % ${down}u, group % ${across}u) * ${TILE}u;
      ${range(4)
        .map((row) => `var sum${row} = vec4f();`)
        .join(' ')}
      for (var start = 0u; start < ${depth}u; start += ${DEPTH}u) {
        for (var n = lane; n < ${TILE * DEPTH}u; n += ${THREADS}u) { ${sides.map(fetch).join('\n')} }
        workgroupBarrier();
        for (var k = 0u; k < ${DEPTH}u; k++) {
          let left = ${quad(0, 'lane / 16u')};
          let right = ${quad(1, 'lane % 16u')};
          ${range(4)
            .map((row) => `sum${row} += left[${row}] * right;`)
            .join(' ')}
        }
        workgroupBarrier();
      }
      let row = corner[0] + lane / 16u;
      let column = corner[1] + lane % 16u;
      ${range(16)
        .map((at) => store(at >> 2, at & 3))
        .join('\n')}`
    const tiles = range(2).map((side) => `var<workgroup> tile${side}: array<f32, ${DEPTH * (TILE + 1)}>;`)
    return [this.shader(batches * down * across, body, tiles.join('\n'))]
  }
}
