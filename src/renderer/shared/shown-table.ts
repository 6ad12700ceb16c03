import { textOf, type Column } from './columns'

type Cell = string | number | null

/** A figure as the window writes it, and any spread that follows: −1,234.5% or 48.0 ± 1.2 (45.1 to 50.9). */
const FIGURE = /^(?<digits>[+−-]?\d[\d,]*(?:\.\d+)?)(?<percent>%?)(?: (?<spread>[±(].*))?$/

function shownColumn<Row>(column: Column<Row>, rows: Row[]): { title: string; cells: Cell[] }[] {
  const { title, numeric } = column
  const texts = rows.map((row) => textOf(column, row))
  const figures = texts.map((text) => (numeric ? FIGURE.exec(text)?.groups : undefined))
  const units = new Set(figures.flatMap((figure) => figure?.percent ?? []))
  if (units.size !== 1) return [{ title, cells: texts }]

  const cells = figures.map((figure, index) =>
    figure ? Number(figure.digits.replace('−', '-').replaceAll(',', '')) : texts[index]
  )
  const spreads = figures.map((figure) => figure?.spread ?? null)
  return [
    { title: units.has('%') && !title.endsWith('%') ? `${title}, %` : title, cells },
    ...(spreads.some(Boolean) ? [{ title: `${title} (spread)`, cells: spreads }] : [])
  ]
}

/**
 * A table for a spreadsheet, read from the text of its cells, so that it cannot differ from the screen.
 * Figures become numbers, and their percent sign moves to the heading.
 */
export function shownTable<Row>(columns: Column<Row>[], rows: Row[]): { header: string[]; rows: Cell[][] } {
  const shown = columns.flatMap((column) => shownColumn(column, rows))
  return {
    header: shown.map(({ title }) => title),
    rows: rows.map((_, index) => shown.map(({ cells }) => cells[index]))
  }
}
