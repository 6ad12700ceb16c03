import { range } from 'es-toolkit'
import type { Stock } from '@contract/datasets'
import { counted } from '@contract/wording'

export interface Choice<Value> {
  label: string
  value: Value
  [extra: string]: unknown
}

export const choicesOf = <Value extends string>(values: readonly Value[]): Choice<Value>[] =>
  values.map((value) => ({ label: value, value }))

export const nameChoices = (items: { name: string }[]): Choice<string>[] => choicesOf(items.map(({ name }) => name))

export const stockChoices = (stocks: Stock[]): Choice<string>[] =>
  stocks.map(({ ticker, company }) => ({ label: company ? `${ticker} · ${company}` : ticker, value: ticker }))

/** The value 0 stands for all lags. */
export const lagChoices = (lags: number, all: string): Choice<number>[] =>
  range(lags + 1).map((lag) => ({ label: lag ? counted(lag, 'day') : all, value: lag }))
