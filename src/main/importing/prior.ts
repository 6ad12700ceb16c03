import type { ImportOptions } from '@contract/imports'
import { UserError } from '@contract/errors'
import { MAX_STATEMENTS, statement, statementKey, type Statement } from '@contract/priors'
import { toIsoDate } from '../market/days'
import { stampReader } from './dates'
import { numberReader } from './numbers'
import { listSources } from './sources'
import { TableReader, type Row, type Table } from './table'
import { tickerOf } from './tickers'

function statementReader(table: Table): (row: Row) => Statement {
  const [numberOf, stampOf] = [numberReader(table, ['confidence']), stampReader(table)]
  return (row) => {
    const [lag, confidence] = [
      /^(all|any|\*)$/i.test(row.text('lag')) ? NaN : numberOf(row, 'lag'),
      numberOf(row, 'confidence')
    ]
    const belief = row.text('belief').toLowerCase()
    const isCertain = belief === 'required' || belief === 'forbidden'
    const parsed = statement.safeParse({
      source: tickerOf(row.text('source')),
      target: tickerOf(row.text('target')),
      lag: Number.isNaN(lag) ? null : lag,
      belief,
      confidence: Number.isNaN(confidence) || isCertain ? undefined : confidence,
      from: row.text('date') ? toIsoDate(stampOf(row).day) : null,
      note: row.text('note')
    })
    if (parsed.success) return parsed.data
    const [{ path, message }] = parsed.error.issues
    throw row.error('bad-belief', `the ${path.join()} ${message}.`)
  }
}

export async function readPrior(file: string, tickers: Set<string>, options: ImportOptions): Promise<Statement[]> {
  using sources = await listSources([file])
  const { tables } = sources.files.length === 1 ? await new TableReader(options).open(sources.files[0]) : { tables: [] }
  const table = tables.find(({ layout }) => layout.kind === 'prior')
  if (!table) {
    throw new UserError('unrecognised', `${file} is not a prior. It needs the columns source, target, lag and belief.`)
  }
  const statementOf = statementReader(table)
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
