import { clamp } from 'es-toolkit'
import { sizeOf } from '../../numerics/program'
import type { GraphNode } from '../graph'
import { coordinatesOf, indexOf, type Scope } from './expressions'
import type { Place } from './memory'
import { BUSY_GROUPS, THREADS, type Kernel, type KernelWriter } from './shaders'

/** Neighbouring threads that read neighbouring addresses are served together, up to this many. */
const WARP = 32
/** The terms that one thread should add up. */
const TERMS_EACH = 8

const OPERATIONS = {
  sum: { start: '0.0', combine: (a: string, b: string) => `${a} + ${b}` },
  max: { start: '-3.4e38', combine: (a: string, b: string) => `max(${a}, ${b})` }
}

export interface Reduction {
  op: keyof typeof OPERATIONS
  to: Place
  /** The number of terms in each result. */
  length: number
  /** What lies side by side in memory: the terms of one result, or the same term of successive results. */
  adjacent: 'terms' | 'results'
  termOf: (scope: Scope, result: string, term: string) => string
}

const powerOfTwoFrom = (count: number): number => 2 ** Math.ceil(Math.log2(Math.max(1, count)))

/** Combines results that were worked out in parts, laid out as [part, result]. */
export const joinParts = (writer: KernelWriter, op: Reduction['op'], parts: Place, to: Place): Kernel[] =>
  reduction(
    writer,
    {
      op,
      to,
      length: parts.size / to.size,
      adjacent: 'results',
      termOf: (_, result, part) => writer.cell(parts, `${part} * ${to.size}u + ${result}`)
    },
    false
  )

/** One kernel, or two for a few long sums. Terms are always combined in the same order, so a result is the same every time. */
export function reduction(writer: KernelWriter, task: Reduction, maySplit = true): Kernel[] {
  const { op, to, length, adjacent, termOf } = task
  const { start, combine } = OPERATIONS[op]
  // A team of threads shares each result, and a workgroup holds `width` teams.
  const narrowest = adjacent === 'results' ? Math.min(WARP, powerOfTwoFrom(to.size)) : 1
  const team = length <= 2 * TERMS_EACH ? 1 : Math.min(THREADS / narrowest, powerOfTwoFrom(length / TERMS_EACH))
  const width = THREADS / team
  const groups = Math.ceil(to.size / width)
  const parts = maySplit ? clamp(Math.floor(length / team / TERMS_EACH / 2), 1, Math.ceil(BUSY_GROUPS / groups)) : 1
  const target = parts > 1 ? writer.scratch(parts * to.size) : to

  const [seat, member, stride] =
    adjacent === 'results' ? [`lane % ${width}u`, `lane / ${width}u`, width] : [`lane / ${team}u`, `lane % ${team}u`, 1]
  const amongTeam = `for (var half = ${team >> 1}u; half > 0u; half /= 2u) {
      if (member >= half && member < 2u * half) { local[lane].x = total; }
      workgroupBarrier();
      if (member < half) { total = ${combine('total', `local[lane + half * ${stride}u].x`)}; }
    }`
  const body = `let part = group / ${groups}u;
    let i = group % ${groups}u * ${width}u + ${seat};
    let member = ${member};
    var total = ${start};
    if (i < ${to.size}u) {
      for (var round = 0u; round < ${Math.ceil(length / parts / team)}u; round++) {
        let k = (round * ${parts}u + part) * ${team}u + member;
        if (k < ${length}u) {\n${writer.block((scope) => `total = ${combine('total', termOf(scope, 'i', 'k'))};`)}\n}
      }
    }
    ${team > 1 ? amongTeam : ''}
    if (member == 0u && i < ${to.size}u) { ${writer.cell(target, `part * ${to.size}u + i`)} = total; }`
  const first = writer.kernel(groups * parts, body, team > 1 ? THREADS : 0)
  return parts > 1 ? [first, ...joinParts(writer, op, target, to)] : [first]
}

export function reduce(writer: KernelWriter, node: GraphNode & { op: 'sum' | 'max' }, to: Place): Kernel[] {
  const [x] = node.args
  const reduced = x.shape.map((length, axis) => (node.axes.includes(axis) ? length : 1))
  return reduction(writer, {
    op: node.op,
    to,
    length: sizeOf(reduced),
    adjacent: node.axes.includes(x.shape.findLastIndex((length) => length > 1)) ? 'terms' : 'results',
    termOf(scope, result, term) {
      const kept = coordinatesOf(result, node.shape)
      const summed = coordinatesOf(term, reduced)
      const at = kept.map((each, axis) => (reduced[axis] > 1 ? summed[axis] : each))
      return scope.value(x, indexOf(at, x.shape))
    }
  })
}
