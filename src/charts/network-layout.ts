import type { Stock } from '@contract/datasets'

/** Up to this many stocks fit on one ring with their names. */
export const RING_LIMIT = 100
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5))

export const sectorOf = ({ sector }: Stock): string => sector ?? 'No sector'

export const bySector = <Item extends Stock>(stocks: Item[]): Item[] =>
  stocks.toSorted((a, b) => sectorOf(a).localeCompare(sectorOf(b)))

export interface Place {
  stock: Stock
  x: number
  y: number
}

const polar = (radius: number, angle: number) => ({ x: radius * Math.sin(angle), y: -radius * Math.cos(angle) })

/** Places depend on the stocks alone, so the picture holds still while edges come and go. */
export function placeStocks(stocks: Stock[]): Place[] {
  const sectors = [...Map.groupBy(bySector(stocks), sectorOf).values()]
  if (stocks.length <= RING_LIMIT) {
    // An empty place parts one sector from the next.
    const slots = sectors.length > 1 ? sectors.flatMap((members) => [...members, undefined]) : sectors.flat()
    return slots.flatMap((stock, slot) => (stock ? [{ stock, ...polar(1, (2 * Math.PI * slot) / slots.length) }] : []))
  }

  // Each sector is a disc, filled as a sunflower is, and the discs stand in a ring.
  const radii = sectors.map((members) => Math.sqrt(members.length) + 1)
  const around = 2 * radii.reduce((sum, radius) => sum + radius)
  const ring = sectors.length > 1 ? Math.max(around / (2 * Math.PI), ...radii) * 1.1 : 0
  let passed = 0
  return sectors.flatMap((members, sector) => {
    const centre = polar(ring, (2 * Math.PI * (passed + radii[sector])) / around)
    passed += 2 * radii[sector]
    return members.map((stock, index) => {
      const { x, y } = polar(Math.sqrt(index + 0.5), index * GOLDEN_ANGLE)
      return { stock, x: centre.x + x, y: centre.y + y }
    })
  })
}
