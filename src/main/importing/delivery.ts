import { basename } from 'node:path'
import { Info } from 'luxon'
import type { ImportOptions } from '@contract/datasets'
import { UserError } from '@contract/errors'
import type { Delivery, StockFacts } from '../market/delivery'
import { EXCHANGES } from '../market/sessions'
import { listFiles, type SourceFile } from './files'
import { NewsCollector } from './news'
import type { Notes } from './notes'
import { numberReader } from './numbers'
import { PriceCollector } from './prices'
import { readTable, type Table } from './table'
import { tickerIn } from './tickers'

const EXPECTED = 'Prices need a header with a date and a close; news needs one with a time and a headline.'

function checkOptions({ timezone, exchange }: ImportOptions): void {
  if (timezone && !Info.normalizeZone(timezone).isValid) {
    throw new UserError(
      'bad-timezone',
      `${timezone} is not a time zone. Name one like America/New_York or UTC.`,
      'timezone'
    )
  }
  if (exchange && !Object.hasOwn(EXCHANGES, exchange)) {
    throw new UserError(
      'bad-exchange',
      `${exchange} is not a known exchange. Choose from ${Object.keys(EXCHANGES).join(', ')}.`,
      'exchange'
    )
  }
}

function marketTable({ path, named }: SourceFile, { encoding }: ImportOptions): Table | undefined {
  // A folder may hold pictures, licences and the like. A file that is named as a table, though, has to be readable.
  const mayBeOther = !named && !/\.(csv|tsv|jsonl)$/i.test(path)
  try {
    const table = readTable(path, encoding)
    if (table && table.kind !== 'prior') return table
  } catch (error) {
    if (!(mayBeOther && error instanceof UserError && error.code === 'not-text')) throw error
  }
  if (named) throw new UserError('unrecognised', `${path} holds neither prices nor news. ${EXPECTED}`)
}

function readFacts(table: Table, options: ImportOptions, facts: Map<string, StockFacts>): void {
  const numberOf = numberReader(table, ['marketValue'], options.decimal)
  table.scan((row): undefined => {
    const ticker = tickerIn(row, 'ticker')
    const marketValue = numberOf(row, 'marketValue')
    const stated = (['company', 'sector'] as const).filter((field) => row.text(field))
    facts.set(ticker, {
      ...facts.get(ticker),
      ...Object.fromEntries(stated.map((field) => [field, row.text(field)])),
      ...(marketValue > 0 && { marketValue })
    })
  })
}

/** Reads files and folders, telling prices, news and lists of stocks apart by their headers. */
export function readDelivery(
  paths: string[],
  options: ImportOptions,
  notes: Notes,
  onProgress: (fraction: number) => void
): Delivery {
  checkOptions(options)
  const files = listFiles(paths)
  const prices = new PriceCollector(options, notes)
  const news = new NewsCollector(options, notes)
  const facts = new Map<string, StockFacts>()

  files.forEach((file, index) => {
    const table = marketTable(file, options)
    if (!table) notes.add('Files skipped for holding neither prices nor news', basename(file.path))
    else if (table.kind === 'prices') prices.read(table)
    else if (table.kind === 'news') news.read(table)
    else readFacts(table, options, facts)
    onProgress((index + 1) / files.length)
  })

  const delivery = { prices: prices.series, news: news.finish(), facts }
  if (delivery.prices.size || delivery.news.length || facts.size) return delivery
  throw new UserError('nothing-to-import', `${paths.join(', ')} has no rows of prices or news. ${EXPECTED}`)
}
