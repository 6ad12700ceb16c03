import type { ImportOptions } from '@contract/imports'
import { UserError } from '@contract/errors'
import { MAX_STATEMENTS, statement, statementKey, type Statement } from '@contract/priors'
import { toIsoDate } from '../market/days'
import { stampReader } from './dates'
import { openSource } from './delivery'
import { isMissing } from './number-text'
import { numberReader } from './numbers'
import { listSources } from './sources'
import { TableReader, type Row, type Table } from './table'
import { tickerFinder } from './ticker-finder'

function statementReader(table: Table, tickerOf: (written: string) => string): (row: Row) => Statement {
  const numberOf = numberReader(table, ['confidence', 'lag'], { percentages: true })
  const stampOf = stampReader(table)
  return (row) => {
    const lag = /^(all|any|\*)$/i.test(row.text('lag')) ? NaN : numberOf(row, 'lag')
    const figure = numberOf(row, 'confidence')
    const isInPercent = figure > 1 && row.heading('confidence').includes('%')
    const confidence = isInPercent ? Number(`${figure}e-2`) : figure
    const belief = row.text('belief').normalize('NFKC').toLowerCase()
    const isCertain = belief === 'required' || belief === 'forbidden'
    const parsed = statement.safeParse({
      source: tickerOf(row.text('source')),
      target: tickerOf(row.text('target')),
      lag: Number.isNaN(lag) ? null : lag,
      belief,
      confidence: Number.isNaN(confidence) || isCertain ? undefined : confidence,
      from: isMissing(row.text('date')) ? null : toIsoDate(stampOf(row).day),
      note: row.text('note')
    })
    if (parsed.success) return parsed.data
    const [{ path, message }] = parsed.error.issues
    throw row.error('bad-belief', `the ${path.join()} ${message}.`)
  }
}

export async function readPrior(file: string, tickers: Set<string>, options: ImportOptions): Promise<Statement[]> {
  using sources = await listSources([file])
  const { tables } =
    sources.files.length === 1 ? await openSource(new TableReader(options), sources.files[0]) : { tables: [] }
  const priors = tables.filter(({ layout }) => layout.kind === 'prior')
  if (!priors.length) {
    throw new UserError('unrecognised', `${file} is not a prior. It needs the columns source, target, lag and belief.`)
  }
  if (priors.length > 1) {
    const names = priors.map(({ sheet }) => sheet.name).join(', ')
    throw new UserError('unrecognised', `${file} holds several priors (${names}). Save the one to import by itself.`)
  }
  const [table] = priors
  const statementOf = statementReader(table, tickerFinder(tickers))
  const read = new Map<string, { stated: Statement; line: number }>()
  const unknown: string[] = []
  table.find((row): undefined => {
    const stated = statementOf(row)
    const earlier = read.get(statementKey(stated))
    if (earlier && (earlier.stated.belief !== stated.belief || earlier.stated.confidence !== stated.confidence)) {
      throw row.error('duplicate-row', `line ${earlier.line} says otherwise of the same edge. Remove one of them.`)
    }
    for (const ticker of new Set([stated.source, stated.target]))
      if (!tickers.has(ticker)) unknown.push(`${ticker} (line ${row.line})`)
    read.set(statementKey(stated), { stated, line: row.line })
    if (read.size > MAX_STATEMENTS) throw row.error('too-large', `a prior holds ${MAX_STATEMENTS} statements at most.`)
  })
  if (unknown.length) {
    const listed = unknown.slice(0, 10).join(', ') + (unknown.length > 10 ? ` and ${unknown.length - 10} more` : '')
    throw new UserError(
      'unknown-ticker',
      `${file} names stocks that the data set lacks: ${listed}. Correct or remove those lines.`
    )
  }
  return [...read.values()].map(({ stated }) => stated)
}
