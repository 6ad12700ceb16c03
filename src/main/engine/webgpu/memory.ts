import { EngineFailure } from '../../numerics/program'

/** A run of float32 values in one of the device's buffers. */
export interface Place {
  page: number
  offset: number
  size: number
}

/** 256 bytes, the widest that a device reads at once. */
const ALIGNMENT = 64

/** Lays tensors out in a few large buffers, since a shader can bind only a few, and reuses the places of dead ones. */
export class Memory {
  /** The number of values in each page. */
  readonly pages: number[] = []
  private readonly spare: Place[] = []

  constructor(private readonly pageValues: number) {}

  take(size: number): Place {
    const room = ALIGNMENT * Math.ceil(size / ALIGNMENT)
    const reusable = this.spare.findIndex((place) => place.size === size)
    if (reusable >= 0) return this.spare.splice(reusable, 1)[0]
    if (room > this.pageValues)
      throw new EngineFailure(
        `A tensor of ${Math.ceil(size / 2 ** 18)} MB is larger than this adapter's buffers of ${Math.floor(this.pageValues / 2 ** 18)} MB.`
      )
    let page = this.pages.findIndex((used) => used + room <= this.pageValues)
    if (page < 0) page = this.pages.push(0) - 1
    return { page, offset: (this.pages[page] += room) - room, size }
  }

  release(place: Place): void {
    this.spare.push(place)
  }
}
