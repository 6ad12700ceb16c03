import { basename } from 'node:path'
import { decodeHTMLStrict } from 'entities/decode'
import { SCORE_NAMES, SCORE_SCALES } from '@contract/datasets'
import { UserError } from '@contract/errors'
import { DAY_MS } from '../market/days'
import type { Headline } from '../market/delivery'
import { mentionFinder } from '../market/names'
import { momentReader } from './moments'
import { latestStampReader, timesIn } from './news-times'
import type { Notes } from './notes'
import { numberReader } from './numbers'
import { ownName, type Roster } from './roster'
import type { Row, Table } from './table'
import { isGenericName, looksLikeTicker, tickerOf } from './tickers'

/** Feeds that know only the date write midnight. Above this share of a layout's items, midnight means just that. */
const PLAUSIBLE_MIDNIGHTS = 0.01

function scoreReader(table: Table): (row: Row) => Float32Array | undefined {
  if (!SCORE_NAMES.every((name) => name in table.columns)) return () => undefined
  const numberOf = numberReader(table, SCORE_NAMES)
  return (row) => {
    const scores = SCORE_NAMES.map((name) => numberOf(row, name))
    if (scores.every(Number.isNaN)) return undefined
    SCORE_NAMES.forEach((name, index) => {
      const [low, high] = SCORE_SCALES[name]
      if (scores[index] >= low && scores[index] <= high) return
      throw row.error(
        'bad-score',
        `${name} is "${row.text(name)}" and must be from ${low} to ${high}. Correct it, or leave all five scores empty.`
      )
    })
    return Float32Array.from(scores)
  }
}

/** Published corpora hold their text as a list of words, or of Chinese characters. */
function headlineIn(row: Row): string {
  const text = row.text('headline')
  return Array.isArray(row.cell('headline')) ? text.replace(/ (?=\p{sc=Han})|(?<=\p{sc=Han}) /gu, '') : text
}

/** A story may be about several stocks. A comma in a company's name divides nothing. */
function namesIn(row: Row): string[] {
  const field = row.text('ticker') ? 'ticker' : 'company'
  const cell = row.cell(field)
  const text = row.text(field)
  if (Array.isArray(cell)) return cell.filter(Boolean)
  const parts = text.split(/\s*[,;|[\]'"]\s*/).filter(Boolean)
  return parts.every((part) => looksLikeTicker(part.toUpperCase())) &&
    (field === 'ticker' || !text) &&
    !/[a-z].*[A-Z]|[A-Z].*[a-z]/.test(text)
    ? parts
    : [text]
}

/** Gathers the headlines of any number of tables. */
export class NewsCollector {
  private readonly items: Headline[] = []
  /** By header: its count of items, and those at midnight with the moment that they would be if that is meant. */
  private readonly layouts = new Map<string, { count: number; midnights: Map<Headline, number> }>()
  /** Files that name no stock. They wait until all the stocks are known. */
  private readonly unassigned: { file: string; name: string; assign?: string; items: Headline[] }[] = []

  constructor(
    private readonly roster: Roster,
    private readonly notes: Notes,
    /** The tickers that names in the stored news stand for. */
    private readonly aliases: Map<string, string | null>
  ) {}

  read(table: Table, onShare: (share: number) => void): void {
    const { notes } = this
    const { momentOf, isCertain } = momentReader(table)
    const stampOf = latestStampReader(table, momentOf, notes)
    const scoresOf = scoreReader(table)
    if (SCORE_NAMES.filter((name) => name in table.columns).length % SCORE_NAMES.length)
      notes.add('Files whose scores were left out for not having all five', basename(table.file))
    if ('close' in table.columns) notes.add('Files read as news, whose prices were left out', basename(table.file))
    const isCounted = (row: Row) => timesIn(row).some((text) => /^\d{9,19}$/.test(text))
    if ((table.answers.timezone ?? 'UTC') !== 'UTC' && table.find(isCounted))
      notes.add('Files that count time from 1970, which is read as UTC whatever the zone given', basename(table.file))
    const layout = this.layouts.get(table.signature) ?? { count: 0, midnights: new Map<Headline, number>() }
    this.layouts.set(table.signature, layout)
    const { tickersOf, items } = this.assignment(table)

    table.read(
      (row) => {
        const written = headlineIn(row)
        // Only entities that end in a semicolon, so that "R&D&reg" stays as it is.
        const headline = decodeHTMLStrict(written).replaceAll('\u00a0', ' ').trim()
        if (!headline) return notes.add('Rows skipped for having no headline', row.place)
        const stamp = stampOf(row)
        const tickers = tickersOf(row)
        if (!tickers.length) return notes.add('Headlines skipped for naming no stock', row.place)
        const publishedAt = stamp.time ? momentOf(row, stamp) : stamp.day * DAY_MS
        for (const ticker of tickers) {
          const item: Headline = {
            ticker,
            publishedAt,
            timeKnown: Boolean(stamp.time),
            headline,
            features: scoresOf(row)
          }
          if (written !== headline) item.written = written
          if (stamp.time === 0 && isCertain(stamp)) layout.midnights.set(item, momentOf(row, stamp))
          layout.count++
          items.push(item)
        }
      },
      notes,
      onShare
    )
  }

  private assignment(table: Table): { tickersOf: (row: Row) => string[]; items: Headline[] } {
    const spell = this.roster.speller(table, false)
    if ('ticker' in table.columns || 'company' in table.columns)
      return { tickersOf: (row) => namesIn(row).map((name) => spell(name, row)), items: this.items }
    const name = ownName(table)
    const { assign } = table.answers
    const ticker = assign !== 'company' && isGenericName(name) && this.tickerForGenericName(name, table)
    if (ticker) return { tickersOf: (row) => [spell(ticker, row)], items: this.items }
    const isNamed = assign
      ? assign === 'file'
      : looksLikeTicker(name) || (/\d{4}-\d\d-\d\d[^/\\]*$/.test(table.file) && !table.file.includes(`${name}.`))
    if (isNamed) return { tickersOf: (row) => [spell(name, row)], items: this.items }
    const waiting = { file: table.file, name: tickerOf(name), assign, items: [] }
    this.unassigned.push(waiting)
    return { tickersOf: () => [waiting.name], items: waiting.items }
  }

  /** Were such files' news kept under their name, two companies' would be one stock's. */
  private tickerForGenericName(written: string, { file }: Table): string | undefined {
    const name = tickerOf(written)
    const stated = this.roster.stated.get(name)
    const earlier = this.roster.renamed.get(name) ?? this.aliases.get(name)
    // Where its stock's news is under this name already, a repeat has to be found there.
    if (stated) return stated === this.aliases.get(name) ? name : stated
    if (!earlier) return
    const problem = `An earlier file named like ${basename(file)} went to ${earlier}, but this may be another stock's news`
    throw new UserError('whose-news', `${problem}. Give the ticker that ${name} stands for now.`, 'map')
  }

  /** `companies` has every known ticker, with its company's name where that is known. */
  finish(companies: Map<string, string | null | undefined>): Headline[] {
    for (const { count, midnights } of this.layouts.values()) {
      if (midnights.size > PLAUSIBLE_MIDNIGHTS * count) continue
      for (const [item, publishedAt] of midnights) Object.assign(item, { publishedAt, timeKnown: true })
    }
    this.assignWaiting(companies)
    for (const { ticker, timeKnown } of this.items) {
      if (!timeKnown) this.notes.add('Headlines whose time of day is unknown, counted as after the close', ticker)
    }
    return this.items
  }

  private assignWaiting(companies: Map<string, string | null | undefined>): void {
    const named = [...companies].flatMap(([ticker, company]): [string, string][] =>
      company ? [[company, ticker]] : []
    )
    const names = [...named, ...this.roster.renamed]
    const mentionedIn = mentionFinder(this.unassigned.length ? names : [])
    for (const { file, name, assign, items } of this.unassigned) {
      const isStock = !assign && (companies.has(name) || names.some(([each]) => each.toUpperCase() === name))
      if (!isStock && !assign) {
        const ways = `by the company that each headline names, or all to ${name} after the file`
        throw new UserError(
          'no-ticker',
          `${file} has no ticker column. Choose how to assign its news: ${ways}.`,
          'assign'
        )
      }
      if (!isStock && !names.length) {
        const remedy = 'Import a list with the columns ticker and company, or map each name to its ticker.'
        throw new UserError('no-names', `No company names are known to look for in ${file}. ${remedy}`, 'map')
      }
      for (const item of items) {
        const tickers = isStock ? [name] : mentionedIn(item.headline)
        if (!tickers.length) this.notes.add('Headlines skipped for naming no known company', item.headline.slice(0, 40))
        for (const ticker of tickers) this.items.push({ ...item, ticker })
      }
    }
  }
}
