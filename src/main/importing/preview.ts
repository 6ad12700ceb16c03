import { basename, dirname, extname } from 'node:path'
import { maxBy, uniq } from 'es-toolkit'
import type { ImportOptions, Preview, PreviewTable } from '@contract/imports'
import { openSource } from './delivery'
import { isBlank, textOf, type Line, type Sheet } from './formats/sheet'
import { ownName } from './roster'
import { listSources, type Source } from './sources'
import { TableReader, type Table } from './table'
import { tickerOf } from './tickers'

const SHOWN = { files: 40, rows: 4, columns: 30, characters: 80 }
/** Larger files take too long to wait for, and only the first of them is opened. */
const QUICK_BYTES = 20 * 2 ** 20

const cellsOf = ({ cells }: Line) =>
  cells.slice(0, SHOWN.columns).map((cell) => textOf(cell).slice(0, SHOWN.characters))
const rowsAfter = ({ head }: Sheet, number: number) =>
  head
    .filter((line) => line.number > number && !isBlank(line.cells))
    .slice(0, SHOWN.rows)
    .map(cellsOf)

function understood(table: Table): PreviewTable {
  const { kind, header, headerEnd, blocks } = table.layout
  const fields = new Map(
    blocks.flatMap(({ columns }) => Object.entries(columns).map(([field, at]) => [at, field] as const))
  )
  const inColumn = 'ticker' in table.columns || 'company' in table.columns
  return {
    file: basename(table.file),
    kind,
    columns: header.slice(0, SHOWN.columns).map((heading, at) => ({ heading, field: fields.get(at) ?? null })),
    rows: rowsAfter(table.sheet, headerEnd),
    tickers: inColumn ? [] : blocks.slice(0, SHOWN.columns).map(({ ticker }) => tickerOf(ticker ?? ownName(table)))
  }
}

/** The first of the fullest rows is the likeliest header. */
function notUnderstood({ path }: Source, sheet: Sheet): PreviewTable | undefined {
  const header = maxBy(sheet.head, ({ cells }) => cells.filter(textOf).length)
  if (!header) return
  const columns = cellsOf(header).map((heading) => ({ heading, field: null }))
  return { file: basename(path), kind: null, columns, rows: rowsAfter(sheet, header.number), tickers: [] }
}

/** Files of one folder and type tend to be alike, so each such group gives one before any gives a second. */
function sampleOf(files: Source[]): Source[] {
  const groups = Map.groupBy(
    files,
    ({ path }) => (/\d{4}-\d\d-\d\d/.test(path) ? dirname(dirname(path)) : dirname(path)) + extname(path)
  )
  const turns = [...groups.values()].flatMap((group) =>
    group.slice(0, SHOWN.files).map((file, turn) => ({ file, turn }))
  )
  const quick = turns.filter(({ file, turn }) => !turn || file.size < QUICK_BYTES)
  return quick
    .sort((a, b) => a.turn - b.turn)
    .slice(0, SHOWN.files)
    .map(({ file }) => file)
}

/** How a sample of the files would be read: one table for each distinct header. */
export async function previewOf(paths: string[], options: ImportOptions, within?: string): Promise<Preview> {
  using sources = await listSources(paths, within)
  const [reader, shown] = [new TableReader(options), new Map<string, PreviewTable>()]
  for (const source of sampleOf(sources.files)) {
    const { tables, sheet } = await openSource(reader, source)
    const isTable = source.named || /\.(csv|tsv|xlsx|parquet|jsonl?)$/i.test(source.path)
    for (const table of sheet && isTable ? [notUnderstood(source, sheet)] : tables.map(understood)) {
      if (!table) continue
      const key = table.columns.map(({ heading }) => heading).join()
      const first = shown.get(key) ?? table
      shown.set(key, { ...first, tickers: uniq([...first.tickers, ...table.tickers]) })
    }
  }
  return { files: sources.files.length, tables: [...shown.values()] }
}
