import { basename } from 'node:path'
import { sumBy } from 'es-toolkit'
import { Info } from 'luxon'
import type { Stock } from '@contract/datasets'
import { UserError } from '@contract/errors'
import type { ImportOptions, Spellings } from '@contract/imports'
import type { Delivery } from '../market/delivery'
import { EXCHANGES } from '../market/exchanges'
import { NewsCollector } from './news'
import type { Notes } from './notes'
import { PriceCollector } from './prices'
import { Roster } from './roster'
import type { Source } from './source'
import { listSources } from './sources'
import { TableReader, type Table } from './table'

const EXPECTED = 'Prices need a header with a date and a close; news needs one with a time and a headline.'
/** What opening a file costs, in bytes read, for the progress of an import of many small ones. */
const FILE_COST = 2000

/** What the data set brings to an import. */
export interface Background {
  stocks?: (Stock & { aliasOf: string | null })[]
  /** Tickers that earlier imports gave to names. */
  rememberedMap?: Record<string, string>
  remembered?: (signature: string) => Spellings
  /** The folder of a published set that holds the benchmark. */
  within?: string
  onProgress?: (fraction: number) => void
}

function checkOptions({ timezone, exchange }: ImportOptions): void {
  if (timezone && !Info.normalizeZone(timezone).isValid) {
    const remedy = 'Name one like America/New_York or UTC.'
    throw new UserError('bad-timezone', `${timezone} is not a time zone. ${remedy}`, 'timezone')
  }
  if (exchange && !Object.hasOwn(EXCHANGES, exchange)) {
    const remedy = `Choose from ${Object.keys(EXCHANGES).join(', ')}.`
    throw new UserError('bad-exchange', `${exchange} is not a known exchange. ${remedy}`, 'exchange')
  }
}

/** A folder may hold pictures, licences and the like. A file that is named as a table, though, has to be readable. */
export async function openSource(reader: TableReader, source: Source): ReturnType<TableReader['open']> {
  if (/\.(xls|ods|numbers)$/i.test(source.path))
    throw new UserError(
      'unrecognised',
      `${source.path} is a kind of workbook that is not read. Save it as xlsx or CSV.`
    )
  return reader.open(source).catch((error: unknown) => {
    const mayBeOther = !source.named && !/\.(csv|tsv|jsonl?)$/i.test(source.path)
    if (mayBeOther && error instanceof UserError && error.code === 'not-text') return { tables: [] }
    throw error
  })
}

async function marketTables(reader: TableReader, source: Source): Promise<Table[]> {
  const { tables, sheet } = await openSource(reader, source)
  const wanted = tables.filter(({ layout }) => layout.kind !== 'prior')
  if (wanted.length || !source.named) return wanted
  const problem = `${source.path} holds neither prices nor news. ${EXPECTED}`
  if (!sheet) throw new UserError('unrecognised', problem)
  throw new UserError(
    'unrecognised',
    `${problem} Where several stocks stand side by side, each needs its ticker above it. If the headings are unusual, say what they mean.`,
    'columns'
  )
}

/** Reads files, folders and zips, telling prices, news and lists of stocks apart by their headers. */
export async function readDelivery(
  paths: string[],
  options: ImportOptions,
  notes: Notes,
  { stocks = [], remembered, rememberedMap = {}, within, onProgress }: Background = {}
): Promise<Delivery & { signatures: Set<string> }> {
  checkOptions(options)
  using sources = await listSources(paths, within)
  const reader = new TableReader(options, remembered)
  const roster = new Roster(options.map ?? {}, rememberedMap, notes)
  const aliases = new Map(stocks.map(({ ticker, aliasOf }) => [ticker, aliasOf]))
  const collectors = {
    prices: new PriceCollector(options, roster, notes),
    news: new NewsCollector(roster, notes, aliases)
  }
  const signatures = new Set<string>()
  const total = sumBy(sources.files, ({ size }) => size + FILE_COST)
  let done = 0

  for (const source of sources.files) {
    const tables = await marketTables(reader, source)
    if (!tables.length) notes.add('Files skipped for holding neither prices nor news', basename(source.path))
    for (const [index, table] of tables.entries()) {
      const { kind } = table.layout
      signatures.add(table.signature)
      if (table.habits.note) notes.add(table.habits.note, basename(source.path))
      if (kind === 'prices' || kind === 'news') {
        collectors[kind].read(table, (share) =>
          onProgress?.((done + (source.size * (index + share)) / tables.length) / total)
        )
      } else {
        const tickerOf = roster.tickerReader(table)
        const keepFacts = roster.factReader(table)
        table.read((row) => keepFacts(tickerOf(row), row), notes)
      }
    }
    done += source.size + FILE_COST
    onProgress?.(done / total)
  }

  const { prices, actions, listings } = collectors.prices.finish()
  const { facts, likelyExchanges, guessed } = roster
  const companies = new Map<string, string | null | undefined>(stocks.map(({ ticker, company }) => [ticker, company]))
  for (const ticker of [...prices.keys(), ...facts.keys()])
    companies.set(ticker, facts.get(ticker)?.company ?? companies.get(ticker))
  const news = collectors.news.finish(companies)
  if (prices.size || news.length || facts.size || !paths.length)
    return { prices, actions, listings, news, facts, likelyExchanges, guessed, signatures }
  throw new UserError(
    'nothing-to-import',
    [`${paths.join(', ')} has no rows of prices or news. ${EXPECTED}`, ...notes.lines].join(' ')
  )
}
