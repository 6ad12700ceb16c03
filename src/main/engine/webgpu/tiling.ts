import { clamp, minBy, sum } from 'es-toolkit'
import { BUSY_GROUPS, THREADS } from './shaders'

/** The 16 KiB of workgroup memory that WebGPU promises, in vectors of four values. */
const LOCAL_QUADS = 1024
const MAX_STEP = 16
/** A part of the shared axis that is shorter than this costs more to join than it saves. */
const MIN_PART = 128

/** How a matrix product is shared out. Each pair is along the rows, and along the columns. */
export interface Tiling {
  /** A workgroup's threads. */
  threads: number[]
  /** The vectors of four that each thread holds, and that the whole tile does. */
  quads: number[]
  slots: number[]
  /** The tiles of one product. */
  down: number
  across: number
  /** Workgroup memory holds `step` places of the shared axis, of `pitch` vectors each. */
  step: number
  pitch: number
  /** A few tiles with a long shared axis would leave most of the device idle, so that axis is cut into parts. */
  parts: number
  partDepth: number
}

const SHAPES = [8, 16, 32].flatMap((down) =>
  [
    [1, 1],
    [2, 1],
    [1, 2],
    [3, 1],
    [2, 2]
  ].map((quads) => ({ threads: [down, THREADS / down], quads }))
)

/** A large tile reuses what it fetches more often. A small one wastes less at the edges, and makes more workgroups. */
export function tilingFor(rows: number, columns: number, depth: number, batches: number): Tiling {
  const busy = BUSY_GROUPS / 2
  const tilings = SHAPES.map(({ threads, quads }): Tiling => {
    const slots = quads.map((count, side) => count * threads[side])
    const [down, across] = [rows, columns].map((length, side) => Math.ceil(length / 4 / slots[side]))
    // One spare vector keeps threads that write down a column from queueing for the same bank of memory.
    const pitch = sum(slots) + 1
    const step = Math.min(MAX_STEP, 2 ** Math.floor(Math.log2(LOCAL_QUADS / pitch)))
    const wanted = clamp(Math.floor(busy / (batches * down * across)), 1, Math.ceil(depth / MIN_PART))
    const partDepth = step * Math.ceil(depth / wanted / step)
    return { threads, quads, slots, down, across, step, pitch, parts: Math.ceil(depth / partDepth), partDepth }
  })
  return minBy(tilings, ({ quads, slots, down, across, parts, partDepth }) => {
    // For each place of the shared axis a thread multiplies, reads workgroup memory, and does its share of the fetching.
    const work = quads[0] * quads[1] + sum(quads) / 4 + sum(slots) / 128
    // Each part's result is written and read once more.
    const joining = parts > 1 ? (parts * MIN_PART) / 4 : 0
    return work * (Math.max(busy, batches * down * across * parts) * partDepth + batches * down * across * joining)
  }) as Tiling
}
