import { xoroshiro128plus, xoroshiro128plusFromState } from 'pure-rand/generator/xoroshiro128plus'
import type { RandomGenerator } from 'pure-rand/types/RandomGenerator'

/** 23 bits and a half, so that a draw is never 0 or 1 even as a float32. */
const shareOf = (bits: number): number => ((bits >>> 9) + 0.5) * 2 ** -23

/** A seeded stream whose state can be saved and taken up again. */
export class Random {
  private constructor(private readonly generator: RandomGenerator) {}

  /** The streams of one seed do not overlap. */
  static seeded(seed: number, stream = 0): Random {
    const generator = xoroshiro128plus(seed)
    for (let jumps = 0; jumps <= stream; jumps++) generator.jump()
    return new Random(generator)
  }

  static restored(state: readonly number[]): Random {
    return new Random(xoroshiro128plusFromState(state))
  }

  get state(): readonly number[] {
    return this.generator.getState()
  }

  uniform(low = 0, high = 1): number {
    return low + (high - low) * shareOf(this.generator.next())
  }

  below(limit: number): number {
    return Math.floor(this.uniform(0, limit))
  }

  normal(): number {
    return Math.sqrt(-2 * Math.log(this.uniform())) * Math.cos(this.uniform(0, 2 * Math.PI))
  }

  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)]
  }

  shuffled<T>(items: readonly T[]): T[] {
    const keyed = items.map((item) => ({ item, key: this.uniform() }))
    return keyed.sort((a, b) => a.key - b.key).map(({ item }) => item)
  }

  uniforms(count: number, low = 0, high = 1): Float32Array {
    const values = new Float32Array(count)
    const { generator } = this
    for (let index = 0; index < count; index++) values[index] = low + (high - low) * shareOf(generator.next())
    return values
  }
}
