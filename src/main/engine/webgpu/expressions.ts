import { sizeOf } from '../../numerics/program'
import type { BinaryOp, GraphNode, UnaryOp } from '../graph'

/** WGSL leaves overflow undefined, so each argument of exp and tanh is kept within range. */
const FORMULAS: Record<UnaryOp | BinaryOp, (a: string, b: string) => string> = {
  neg: (a) => `-${a}`,
  abs: (a) => `abs(${a})`,
  exp: (a) => `exp(${a})`,
  log: (a) => `log(${a})`,
  sqrt: (a) => `sqrt(${a})`,
  sigmoid: (a) => `1.0 / (1.0 + exp(min(-${a}, 80.0)))`,
  tanh: (a) => `tanh(clamp(${a}, -15.0, 15.0))`,
  softplus: (a) => `max(${a}, 0.0) + log(1.0 + exp(-abs(${a})))`,
  relu: (a) => `max(${a}, 0.0)`,
  add: (a, b) => `${a} + ${b}`,
  sub: (a, b) => `${a} - ${b}`,
  mul: (a, b) => `${a} * ${b}`,
  div: (a, b) => `${a} / ${b}`,
  greater: (a, b) => `f32(${a} > ${b})`,
  equal: (a, b) => `f32(${a} == ${b})`
}

export const isArithmetic = ({ op }: GraphNode): boolean => op in FORMULAS

export function coordinatesOf(index: string, shape: number[]): string[] {
  return shape.map((length, axis) => {
    const stride = sizeOf(shape.slice(axis + 1))
    const above = stride > 1 ? `(${index} / ${stride}u)` : index
    return length === 1 ? '0u' : sizeOf(shape.slice(0, axis)) > 1 ? `(${above} % ${length}u)` : above
  })
}

export function indexOf(coordinates: string[], shape: number[]): string {
  const terms = shape.flatMap((length, axis) =>
    length > 1 ? `${coordinates[axis]} * ${sizeOf(shape.slice(axis + 1))}u` : []
  )
  return terms.length ? `(${terms.join(' + ')})` : '0u'
}

/** Writes the WGSL that works out single elements of nodes, from the nodes that are in memory. */
export class Scope {
  private readonly known: Map<string, string>

  /** `load` gives the expression for an element of a node that is in memory, and nothing for any other. */
  constructor(
    private readonly load: (node: GraphNode, index: string) => string | undefined,
    readonly lines: string[] = [],
    outer?: Scope
  ) {
    this.known = new Map(outer?.known)
  }

  private named(expression: string): string {
    const name = `v${this.lines.length}`
    this.lines.push(`let ${name} = ${expression};`)
    return name
  }

  private once(key: string, make: () => string): string {
    const name = this.known.get(key) ?? make()
    this.known.set(key, name)
    return name
  }

  /** The name of a variable that holds the element at a flat index. */
  value(node: GraphNode, index: string): string {
    const at = /^\w+$/.test(index) ? index : this.once(index, () => this.named(index))
    return this.once(`${node.id} ${at}`, () => {
      const stored = this.load(node, at)
      return stored === undefined ? this.compute(node, at) : this.named(stored)
    })
  }

  private compute(node: GraphNode, index: string): string {
    const { shape, args } = node
    const [x] = args
    const at = coordinatesOf(index, shape)
    const broadcast = (arg: GraphNode) =>
      this.value(
        arg,
        sizeOf(arg.shape) === sizeOf(shape) ? index : indexOf(at.slice(shape.length - arg.shape.length), arg.shape)
      )
    switch (node.op) {
      case 'fill':
        return this.named(`f32(${Math.fround(node.value).toExponential()})`)
      case 'reshape':
      case 'broadcast':
        return broadcast(x)
      case 'transpose':
        return this.value(
          x,
          indexOf(
            x.shape.map((_, axis) => at[node.order.indexOf(axis)]),
            x.shape
          )
        )
      case 'slice':
        return this.value(
          x,
          indexOf(
            at.map((each, axis) => `(${each} + ${node.begin[axis]}u)`),
            x.shape
          )
        )
      case 'pad':
        return this.pieced(at, shape, [{ part: x, begin: node.begin }])
      case 'concat': {
        let before = 0
        const origin = shape.map(() => 0)
        return this.pieced(
          at,
          shape,
          args.map((part) => ({
            part,
            begin: origin.with(node.axis, (before += part.shape[node.axis]) - part.shape[node.axis])
          }))
        )
      }
      default: {
        const [a, b] = args.map(broadcast)
        return this.named(FORMULAS[node.op as UnaryOp](a, b))
      }
    }
  }

  /** Zero, except inside the pieces. */
  private pieced(at: string[], shape: number[], pieces: { part: GraphNode; begin: number[] }[]): string {
    const name = `v${this.lines.length}`
    this.lines.push(`var ${name} = 0.0;`)
    for (const { part, begin } of pieces) {
      // Below its beginning an unsigned coordinate wraps round, so one comparison tests both ends.
      const inside = at.map((each, axis) => (begin[axis] ? `(${each} - ${begin[axis]}u)` : each))
      const tests = inside.flatMap((each, axis) =>
        part.shape[axis] < shape[axis] ? `(${each} < ${part.shape[axis]}u)` : []
      )
      this.lines.push(`if (${tests.join(' && ') || 'true'}) {`)
      const value = new Scope(this.load, this.lines, this).value(part, indexOf(inside, part.shape))
      this.lines.push(`${name} = ${value};`, '}')
    }
    return name
  }
}
