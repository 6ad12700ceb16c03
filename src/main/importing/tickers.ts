import { basename, dirname, resolve } from 'node:path'
import type { Field } from './columns'
import type { Row, Table } from './table'

const MAX_LENGTH = 64

/** Full-width letters, a cashtag's $, a final full stop and unseen characters do not make another stock. */
const normalised = (text: string): string =>
  text
    .normalize('NFKC')
    .replace(/\p{C}/gu, '')
    .replace(/^\$|\.$/g, '')
    .toUpperCase()

export function tickerIn(row: Row, field: Field): string {
  const ticker = normalised(row.text(field))
  if (!ticker) throw row.error('bad-ticker', `the ${field} is empty. Fill it in or remove that line.`)
  if (ticker.length > MAX_LENGTH)
    throw row.error('bad-ticker', `the ${field} is longer than ${MAX_LENGTH} characters. Correct it.`)
  return ticker
}

/** With no ticker column a file holds one stock, and is named for it; or it is named for a day, and its folder is. */
export function tickerReader({ file, columns }: Table): (row: Row) => string {
  if ('ticker' in columns) return (row) => tickerIn(row, 'ticker')
  const name = basename(file).replace(/\.(csv|tsv|txt|jsonl?)$/i, '')
  const ticker = normalised(/^\d{4}-\d\d-\d\d$/.test(name) ? basename(dirname(resolve(file))) : name)
  return () => ticker
}
