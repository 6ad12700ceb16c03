import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import Papa from 'papaparse'
import { readCsv, type Sandbox } from './harness.ts'
import { weekdays } from './planted-market.ts'

export interface Labelled {
  company: string
  headline: string
  label: number
}

const LABELS: Record<string, number> = { negative: -1, neutral: 0, positive: 1 }

/** SEntFiN's even-numbered headlines, one entry for each company labelled. The odd ones served to write the prompt. */
export function heldOutSentfin(sandbox: Sandbox): Labelled[] {
  const rows = readCsv(join(sandbox.unpack('sentfin'), 'SEntFiN.csv')).filter((row) => Number(row['S No.']) % 2 === 0)
  return rows.flatMap(({ Title, Decisions }) =>
    Array.from(Decisions.matchAll(/[{ ](['"])(.+?)\1: '(\w+)'/g), ([, , company, label]) => ({
      company,
      headline: Title,
      label: LABELS[label]
    }))
  )
}

/** Makes a data set of the items, in their order, with a stock for each and the prices that a split needs. */
export function importItems(sandbox: Sandbox, dataset: string, items: Labelled[], firstTicker = 0): void {
  const dates = weekdays(1000)
  const tables = {
    news: items.map(({ headline }, index) => ({
      ticker: `T${firstTicker + index}`,
      headline,
      published_utc: `${dates[Math.floor((index * 1000) / items.length)]}T15:00Z`
    })),
    stocks: items.map(({ company }, index) => ({ ticker: `T${firstTicker + index}`, company })),
    prices: dates.map((date) => ({ ticker: 'T0', date, close: 1 }))
  }
  const paths = Object.entries(tables).map(([name, rows]) => {
    writeFileSync(sandbox.path(`${name}.csv`), Papa.unparse<object>(rows))
    return sandbox.path(`${name}.csv`)
  })
  sandbox.run('import', ...paths, '--dataset', dataset)
}
