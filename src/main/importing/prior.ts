import { UserError } from '@contract/errors'
import { belief, DEFAULT_CONFIDENCE, statement, type Statement } from '@contract/priors'
import { listFiles } from './files'
import { numberReader } from './numbers'
import { readTable } from './table'
import { tickerIn } from './tickers'

export function readPrior(file: string, tickers: Set<string>, encoding?: string): Statement[] {
  const table = listFiles([file])[0]?.named ? readTable(file, encoding) : undefined
  if (table?.kind !== 'prior') {
    throw new UserError('unrecognised', `${file} is not a prior. It needs the columns source, target, lag and belief.`)
  }
  const numberOf = numberReader(table, ['confidence'])
  const statements: Statement[] = []
  table.scan((row): undefined => {
    const [source, target] = [tickerIn(row, 'source'), tickerIn(row, 'target')]
    const unknown = [source, target].find((ticker) => !tickers.has(ticker))
    if (unknown) throw row.error('unknown-ticker', `the data set has no stock ${unknown}. Correct or remove that line.`)
    const [lag, confidence] = [numberOf(row, 'lag'), numberOf(row, 'confidence')]
    const parsed = statement.safeParse({
      source,
      target,
      lag: Number.isNaN(lag) ? null : lag,
      belief: row.text('belief').toLowerCase(),
      confidence: Number.isNaN(confidence) ? DEFAULT_CONFIDENCE : confidence
    })
    if (!parsed.success)
      throw row.error(
        'bad-belief',
        `belief must be one of ${belief.options.join(', ')}, lag a whole number and confidence from 0.5 to below 1.`
      )
    statements.push(parsed.data)
  })
  return statements
}
