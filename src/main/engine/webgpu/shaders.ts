import { groupBy, sumBy, union } from 'es-toolkit'
import { EngineFailure } from '../../numerics/program'
import type { GraphNode } from '../graph'
import { Scope } from './expressions'
import type { Place } from './memory'

/** WebGPU promises at least this many threads in a workgroup, and this many workgroups along an axis. */
export const THREADS = 256
const MAX_GROUPS = 65_535
/** About as many workgroups as keep a large GPU busy: half as many, if they are heavy. */
export const BUSY_GROUPS = 512

/** WGSL for `groups` workgroups. It reads `group` and `lane`, and may use the first `localQuads` of the array `local`. */
export interface Kernel {
  body: string
  groups: number
  pages: number[]
  localQuads: number
  /** It needs many registers, and so leaves room for few threads at once. */
  isHeavy?: boolean
}

export interface Shader {
  code: string
  /** The pages that it binds, in order. */
  pages: number[]
  groups: [number, number]
}

/** Writes kernels. `placeOf` knows the nodes that are in memory before them, and `scratch` lends memory for one stage. */
export class KernelWriter {
  private readonly pages = new Set<number>()

  constructor(
    private readonly placeOf: (node: GraphNode) => Place | undefined,
    readonly scratch: (size: number) => Place
  ) {}

  cell({ page, offset }: Place, index: string): string {
    this.pages.add(page)
    return `page${page}[${offset}u + ${index}]`
  }

  block(write: (scope: Scope) => string): string {
    const scope = new Scope((node, index) => {
      const place = this.placeOf(node)
      return place && this.cell(place, index)
    })
    const last = write(scope)
    return [...scope.lines, last].join('\n')
  }

  /** It binds the pages of all the cells named since the last kernel. */
  kernel(groups: number, body: string, localQuads = 0): Kernel {
    const pages = [...this.pages]
    this.pages.clear()
    return { body, groups, pages, localQuads }
  }

  eachElement(size: number, body: string): Kernel {
    return this.kernel(
      Math.ceil(size / THREADS),
      `let i = group * ${THREADS}u + lane;\nif (i < ${size}u) {\n${body}\n}`
    )
  }

  /** All are worked out before any is stored, since a result may take the place of what it is made from. */
  elementwise(results: [GraphNode, Place][]): Kernel {
    const body = this.block((scope) =>
      results.map(([node, place]) => `${this.cell(place, 'i')} = ${scope.value(node, 'i')};`).join('\n')
    )
    return this.eachElement(results[0][1].size, body)
  }

  copy(from: Place, to: Place): Kernel {
    return this.eachElement(to.size, `${this.cell(to, 'i')} = ${this.cell(from, 'i')};`)
  }
}

const pagesOf = (kernels: Kernel[]): number[] => kernels.reduce<number[]>((all, { pages }) => union(all, pages), [])

/** Each kernel takes its own run of the workgroups. */
function shaderOf(kernels: Kernel[]): Shader {
  const pages = pagesOf(kernels)
  const count = sumBy(kernels, ({ groups }) => groups)
  const across = Math.min(count, MAX_GROUPS)
  let first = 0
  const branches = kernels.map(({ body, groups }) => {
    first += groups
    return `if (whole < ${first}u) {\nlet group = whole - ${first - groups}u;\n${body}\nreturn;\n}`
  })
  const code = `${pages.map((page, at) => `@group(0) @binding(${at}) var<storage, read_write> page${page}: array<f32>;`).join('\n')}
    var<workgroup> local: array<vec4f, ${Math.max(1, ...kernels.map(({ localQuads }) => localQuads))}>;
    @compute @workgroup_size(${THREADS})
    fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
      let whole = id.y * ${across}u + id.x;
      ${branches.join('\n')}
    }`
  return { code, pages, groups: [across, Math.ceil(count / across)] }
}

/** A device finishes one dispatch before it starts the next, so kernels that are independent share one. */
export function mergeKernels(kernels: Kernel[], bindable: number): Shader[] {
  if (kernels.some(({ pages }) => pages.length > bindable))
    throw new EngineFailure(`One step needs more than the ${bindable} buffers that this adapter can bind.`)
  const hasHeavy = kernels.some(({ isHeavy }) => isHeavy)
  // A long pass through memory needs all the threads that the device can hold, so it stays apart from heavy kernels.
  const kinds = groupBy(kernels, ({ isHeavy, groups }) => String(hasHeavy && !isHeavy && groups > BUSY_GROUPS))
  return Object.values(kinds).flatMap((kind) => {
    const merged: Kernel[][] = []
    for (const kernel of kind.toSorted((a, b) => a.groups - b.groups)) {
      const last = merged.at(-1)
      if (last && pagesOf([...last, kernel]).length <= bindable) last.push(kernel)
      else merged.push([kernel])
    }
    return merged.map(shaderOf)
  })
}
