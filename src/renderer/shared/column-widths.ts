import { sum, uniqBy } from 'es-toolkit'
import { textOf, type Column } from './columns'

/** In pixels. */
interface Need {
  /** Holds the heading and every figure, ticker and date whole. Prose may be cut short. */
  least: number
  wanted: number
  /** Takes a share of the room that is left. */
  stretches: boolean
}

const CELL_PADDING = 18
const SORT_ARROW = 8
const LEAST_PROSE = 72
/** Longer text is prose even if it has no spaces. */
const LONGEST_WORD = 20
const LONGEST_MEASURED = 80

const ruler = new OffscreenCanvas(1, 1).getContext('2d') as OffscreenCanvasRenderingContext2D

export function measureColumns<Row>(columns: Column<Row>[], rows: Row[]): Need[] {
  const { fontSize, fontFamily } = getComputedStyle(document.body)
  ruler.font = `500 ${fontSize} ${fontFamily}`
  const widthOf = (text: string) => Math.ceil(ruler.measureText(text).width) + CELL_PADDING

  return columns.map((column) => {
    // Digits are all as wide as one another, which leaves few texts to measure.
    const shapeOf = (row: Row) => textOf(column, row).slice(0, LONGEST_MEASURED).replace(/\d/g, '0')
    let least = widthOf(column.title) + SORT_ARROW
    let whole = least
    for (const text of new Set(uniqBy(rows, (row) => column.value(row)).map(shapeOf))) {
      const width = widthOf(text)
      const isProse = !column.numeric && (text.includes(' ') || text.length > LONGEST_WORD)
      least = Math.max(least, isProse ? Math.min(width, LEAST_PROSE) : width)
      whole = Math.max(whole, width)
    }
    return { least, wanted: Math.max(least, column.width ?? whole), stretches: column.width === undefined }
  })
}

/** Widths that fill `room`. Where even the least do not fit, they exceed it and the table scrolls sideways. */
export function shareWidth(needs: Need[], room: number): number[] {
  const least = sum(needs.map((need) => need.least))
  const wanted = sum(needs.map((need) => need.wanted))
  if (room <= least) return needs.map((need) => need.least)
  if (room < wanted)
    return needs.map(
      (need) => need.least + Math.floor(((need.wanted - need.least) * (room - least)) / (wanted - least))
    )
  const stretching = needs.filter(({ stretches }) => stretches).length
  return needs.map((need) => need.wanted + (need.stretches ? Math.floor((room - wanted) / stretching) : 0))
}
