import type { Stock } from '@contract/datasets'
import type { Action } from './actions'
import type { Series } from './bars'
import type { Listing } from './listings'
import type { Publication } from './sessions'

export interface Headline extends Publication {
  ticker: string
  headline: string
  /** As the file wrote it, where that had HTML entities. */
  written?: string
  features?: Float32Array
}

export type StockFacts = Partial<Omit<Stock, 'ticker'>>

/** What one import, or the sample market, brings to a data set. Maps are by ticker. */
export interface Delivery {
  prices: Map<string, Series>
  news: Headline[]
  facts: Map<string, StockFacts>
  /** In date order, for stocks whose files have columns of corporate actions. */
  actions?: Map<string, Action[]>
  /** For stocks whose files have permanent identifiers. */
  listings?: Map<string, Listing[]>
  /** Where a stock trades if nothing firmer says. */
  likelyExchanges?: Map<string, string>
  /** Stocks whose ticker rests on a file name that any company's file may have. */
  guessed?: Map<string, { file: string; name: string }>
}
