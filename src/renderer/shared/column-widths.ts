import { sum, uniqBy } from 'es-toolkit'
import { textOf, type Column } from './columns'

/** In pixels. */
interface Need {
  /** Holds the heading and every figure, ticker and date whole. Prose may be cut short. */
  least: number
  /** No more than `wanted`, nor than its longest text takes. */
  snug: number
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
    const wanted = Math.max(least, column.width ?? whole)
    return { least, snug: Math.min(wanted, whole), wanted, stretches: column.width === undefined }
  })
}

/** Widths that fill `room`. Where even the least do not fit, they exceed it and the table scrolls sideways. */
export function shareWidth(needs: Need[], room: number): number[] {
  const stretching = needs.filter(({ stretches }) => stretches).length
  const steps = [
    needs.map(({ least }) => least),
    needs.map(({ snug }) => snug),
    needs.map(({ wanted }) => wanted),
    needs.map(({ wanted, stretches }) => wanted + (stretches || !stretching ? room : 0))
  ]
  const tooWide = steps.findIndex((widths) => sum(widths) > room)
  if (tooWide <= 0) return steps[0]
  const narrow = steps[tooWide - 1]
  const wide = steps[tooWide]
  const share = (room - sum(narrow)) / (sum(wide) - sum(narrow))
  return narrow.map((width, index) => width + Math.floor(share * (wide[index] - width)))
}
