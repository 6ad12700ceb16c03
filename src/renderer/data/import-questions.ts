import { benchmark } from '@contract/datasets'
import type { ImportOptions } from '@contract/imports'
import { choicesOf, type Choice } from '../shared/options'

export type Asked = Exclude<keyof ImportOptions, 'columns' | 'map' | 'kinds' | 'stale'>

const labelled = (labels: Record<string, string>) => Object.entries(labels).map(([value, label]) => ({ value, label }))

/** Those not marked `always` appear once an import has needed them. */
export const questionsFor = (
  exchanges: string[]
): Record<Asked, { label: string; choices: Choice<string>[]; always?: boolean }> => ({
  benchmark: { label: "Paper's benchmark", choices: choicesOf(benchmark.options), always: true },
  exchange: { label: 'Exchange', choices: choicesOf(exchanges), always: true },
  timezone: { label: 'Time zone of news', choices: choicesOf(['UTC', ...Intl.supportedValuesOf('timeZone')]) },
  encoding: {
    label: 'Text encoding',
    choices: choicesOf([
      'utf-8',
      'utf-16',
      'windows-1252',
      'windows-1250',
      'windows-1251',
      'macintosh',
      'gbk',
      'big5',
      'shift_jis',
      'euc-kr'
    ])
  },
  dateOrder: { label: 'Date order', choices: labelled({ dmy: 'Day first', mdy: 'Month first', ymd: 'Year first' }) },
  decimal: { label: 'Decimal mark', choices: labelled({ point: 'Point: 1,234.5', comma: 'Comma: 1.234,5' }) },
  clock: { label: 'Early clock', choices: labelled({ correct: 'Correct it', keep: 'Keep the times' }) },
  assign: {
    label: 'News with no ticker',
    choices: labelled({ company: 'By company name', file: "By the file's name" })
  },
  duplicates: { label: 'Two rows for one day', choices: labelled({ first: 'Keep the first', last: 'Keep the last' }) },
  conflicts: { label: 'Unlike stored prices', choices: labelled({ replace: 'Replace them', skip: 'Skip the stock' }) },
  reusedTickers: {
    label: 'Long gap and a jump',
    choices: labelled({ separate: 'Two companies', join: 'One company' })
  },
  badPrices: { label: 'Bad prices', choices: labelled({ skip: 'Remove them', keep: 'Keep as real' }) },
  highBelowLow: { label: 'High below low', choices: labelled({ swap: 'Swap them', skip: 'Skip the row' }) },
  splits: { label: 'Likely splits', choices: labelled({ adjust: 'Adjust earlier prices', keep: 'Keep as real moves' }) }
})
