import { basename, dirname, extname } from 'node:path'
import { attempt, maxBy, sumBy, uniqBy } from 'es-toolkit'
import type { ImportOptions, PreviewTable } from '@contract/imports'
import { toIsoDate } from '../market/days'
import { stampReader } from './dates'
import { openSource, type Background } from './delivery'
import { isBlank, textOf, type Line, type Sheet } from './formats/sheet'
import { hasSeveralIdentifiers } from './identifiers'
import { ownName } from './roster'
import type { Source } from './source'
import { listSources } from './sources'
import { Row, TableReader, type Table } from './table'
import { tickerMap, tickerOf } from './tickers'

const SHOWN = { files: 40, rows: 4, columns: 30, characters: 80 }
/** Larger files take too long to wait for, and only the first of them is opened. */
const QUICK_BYTES = 20 * 2 ** 20

const cellsOf = ({ cells }: Line) =>
  cells.slice(0, SHOWN.columns).map((cell) => textOf(cell).slice(0, SHOWN.characters))
const linesAfter = ({ head }: Sheet, number: number) =>
  head.filter((line) => line.number > number && !isBlank(line.cells)).slice(0, SHOWN.rows)

/** A date that cannot be read is left blank here. The import itself says why. */
function datesOf(table: Table, lines: Line[]): PreviewTable['dates'] {
  const { kind, blocks } = table.layout
  if (kind !== 'prices' && kind !== 'news') return []
  const stampOf = stampReader(table)
  return lines.map(
    ({ number, cells }) => attempt(() => toIsoDate(stampOf(new Row(table, blocks[0], number, cells)).day))[1]
  )
}

function understood(table: Table, renamed: Map<string, string>): PreviewTable {
  const { kind, header, headerEnd, blocks } = table.layout
  const fields = new Map(
    blocks.flatMap(({ columns }) => Object.entries(columns).map(([field, at]) => [at, field] as const))
  )
  const inColumn = 'ticker' in table.columns || 'company' in table.columns || hasSeveralIdentifiers(table)
  const names = inColumn ? [] : blocks.slice(0, SHOWN.columns).map(({ ticker }) => tickerOf(ticker ?? ownName(table)))
  const lines = linesAfter(table.sheet, headerEnd)
  return {
    file: basename(table.file),
    kind,
    columns: header.slice(0, SHOWN.columns).map((heading, at) => ({ heading, field: fields.get(at) ?? null })),
    rows: lines.map(cellsOf),
    dates: datesOf(table, lines),
    tickers: names.map((name) => ({ name, ticker: renamed.get(name) ?? name }))
  }
}

/** The first of the fullest rows is the likeliest header. */
function notUnderstood(
  { path }: Source,
  sheet: Sheet,
  { columns: named = {} }: ImportOptions
): PreviewTable | undefined {
  const header = maxBy(sheet.head, ({ cells }) => cells.filter(textOf).length)
  if (!header) return
  const columns = cellsOf(header).map((heading) => ({
    heading,
    field: Object.hasOwn(named, heading) && named[heading] !== 'ignore' ? named[heading] : null
  }))
  return {
    file: basename(path),
    kind: null,
    columns,
    rows: linesAfter(sheet, header.number).map(cellsOf),
    dates: [],
    tickers: []
  }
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
export async function previewOf(
  paths: string[],
  options: ImportOptions,
  { within, remembered, rememberedMap = {} }: Background
): Promise<{ files: number; bytes: number; tables: PreviewTable[] }> {
  using sources = await listSources(paths, within)
  const reader = new TableReader(options, remembered)
  const renamed = tickerMap({ ...rememberedMap, ...options.map })
  const shown = new Map<string, PreviewTable>()
  for (const source of sampleOf(sources.files)) {
    const { tables, sheet } = await openSource(reader, source)
    const isTable = source.named || /\.(csv|tsv|xlsx|parquet|jsonl?)$/i.test(source.path)
    for (const table of sheet && isTable
      ? [notUnderstood(source, sheet, options)]
      : tables.map((each) => understood(each, renamed))) {
      if (!table) continue
      const key = table.columns.map(({ heading }) => heading).join()
      const first = shown.get(key) ?? table
      shown.set(key, { ...first, tickers: uniqBy([...first.tickers, ...table.tickers], ({ name }) => name) })
    }
  }
  return { files: sources.files.length, bytes: sumBy(sources.files, ({ size }) => size), tables: [...shown.values()] }
}
