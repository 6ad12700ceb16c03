import { basename } from 'node:path'
import { memoize } from 'es-toolkit'
import type { Delivery, StockFacts } from '../market/delivery'
import { exchangeNamed, exchangeOfTicker } from '../market/exchanges'
import { hasSeveralIdentifiers, identifierField } from './identifiers'
import type { Notes } from './notes'
import { numberReader } from './numbers'
import type { Row, Table } from './table'
import { isGenericName, looksLikeTicker, nameInPath, spelled, tickerMap, tickerOf } from './tickers'
import { kindNamed } from './vendors'

const MAX_LENGTH = 64

/** The name of a table's one stock: its tab's, where the file has several tables, or the file's. */
export const ownName = ({ shared, sheet, file }: Table): string =>
  sheet.ticker || (shared && sheet.name) || nameInPath(file)

/** The stocks that an import meets, and what it learns of them. */
export class Roster {
  readonly facts = new Map<string, StockFacts>()
  /** Where each stock trades if nothing firmer says. */
  readonly likelyExchanges = new Map<string, string>()
  /** By the names that files use. */
  readonly renamed: Map<string, string>
  /** Those of them that the user gave for this import. */
  readonly stated: Map<string, string>
  readonly guessed: NonNullable<Delivery['guessed']> = new Map()

  constructor(
    map: Record<string, string>,
    rememberedMap: Record<string, string>,
    private readonly notes: Notes
  ) {
    this.stated = tickerMap(map)
    this.renamed = new Map([...tickerMap(rememberedMap), ...this.stated])
  }

  /** Returns a function that turns what a table writes for a stock into its ticker. */
  speller(table: Table, rename: boolean): (written: string, row: Row) => string {
    const { codeLength = 0, exchange: likely, onlyExchange, spelling } = table.habits
    let place: Row
    const spell = memoize((written: string) => {
      const shortened = 'ticker' in table.columns && /^[1-9]\d*$/.test(written) && written.length < codeLength
      const code = spelling ? written.replace(new RegExp(spelling[0]), spelling[1]) : written
      const full = spelled(shortened ? code.padStart(codeLength, '0') : code)
      if (shortened) this.notes.add('Codes whose leading zeros were restored', `${written} as ${full}`)
      if (!full) throw place.error('bad-ticker', 'the ticker is empty. Fill it in or remove that line.')
      if (full.length > MAX_LENGTH)
        throw place.error('bad-ticker', `the ticker is longer than ${MAX_LENGTH} characters. Correct it.`)
      const ticker = (rename && this.renamed.get(tickerOf(full))) || tickerOf(full)
      const exchange = exchangeOfTicker(full)
      if (exchange && full !== ticker) this.state(ticker, { exchange })
      if (likely && /^\d/.test(ticker) && (ticker.length === codeLength || !codeLength))
        this.likelyExchanges.set(ticker, likely)
      if (onlyExchange) this.likelyExchanges.set(ticker, onlyExchange)
      return ticker
    })
    return (written, row) => {
      place = row
      return spell(written)
    }
  }

  /** Returns a function that gives the ticker of a row of prices or of a list of stocks. One with an identifier may have none. */
  tickerReader(table: Table): (row: Row, identifier?: string) => string {
    const spell = this.speller(table, true)
    const column = (['ticker', 'company'] as const).find((field) => field in table.columns)
    const tickerIn = (row: Row, identifier?: string) => {
      const written = column ? row.text(column) : ''
      // A map may give the identifier a ticker.
      const isNameless = identifier && (!written || written === 'N/A' || identifierField(table) === 'ticker')
      return isNameless ? (this.renamed.get(identifier.split(' ')[1]) ?? '') : spell(written, row)
    }
    if (column || hasSeveralIdentifiers(table)) return tickerIn
    const own = ownName(table)
    if (!table.layout.blocks[0].ticker) this.noteOwnName(own, table.file)
    return (row) => spell(row.block.ticker ?? own, row)
  }

  /** A ticker that was typed for one company's HistoricalData.csv says nothing of the next file of that name. */
  private noteOwnName(own: string, file: string): void {
    const name = tickerOf(own)
    const ticker = this.renamed.get(name) ?? name
    this.notes.add('Tickers taken from the name of a file or tab', `${ticker} from ${basename(file)}`)
    const isVague = isGenericName(own) || (ticker !== name && !looksLikeTicker(own))
    if (isVague && !this.stated.has(name)) this.guessed.set(ticker, { file, name })
  }

  /** Returns a function that keeps what a row says of its stock. */
  factReader(table: Table): (ticker: string, row: Row) => void {
    const numberOf = numberReader(table, ['marketValue'])
    return (ticker, row) => {
      // A market value that changes by the day is no fact about the stock.
      const marketValue = table.layout.kind === 'stocks' ? numberOf(row, 'marketValue') : NaN
      const sector = row.text('sector')
      const market = row.text('exchange')
      const company = row.text('company') || row.block.company
      const kind = row.text('kind') && kindNamed(row.text('kind'))
      if (kind === undefined) this.notes.add('Series of a kind that is not known', `${ticker} as ${row.text('kind')}`)
      const exchange = market && exchangeNamed(market)
      if (exchange === undefined) this.notes.add('Stocks on an exchange that is not known', `${ticker} on ${market}`)
      this.state(ticker, {
        ...(company && { company }),
        ...(kind && { kind }),
        ...(sector && { sector }),
        ...(exchange && { exchange }),
        ...(marketValue > 0 && { marketValue })
      })
    }
  }

  /** Gives a stock what was learned under its lots' keys, the last counting most, and where its ticker trades. */
  join(name: string, keys: string[], ticker: string): void {
    const { exchange } = this.facts.get(ticker) ?? {}
    const likely = this.likelyExchanges.get(ticker)
    const listed = this.facts.get(name)
    for (const facts of [exchange ? { exchange } : {}, ...keys.map((key) => this.facts.get(key)), listed])
      this.state(name, facts ?? {})
    for (const key of keys) this.facts.delete(key)
    if (likely) this.likelyExchanges.set(name, likely)
  }

  private state(ticker: string, facts: StockFacts): void {
    if (Object.keys(facts).length) this.facts.set(ticker, { ...this.facts.get(ticker), ...facts })
  }
}
