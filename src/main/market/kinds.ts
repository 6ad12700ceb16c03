import type { SeriesKind } from '@contract/datasets'
import drivers from '@resources/drivers.json'

const PATTERNS = Object.entries(drivers).map(([kind, patterns]) => ({
  kind: kind as SeriesKind,
  pattern: new RegExp(patterns.join('|'), 'i')
}))

/** What a ticker says of its series, as vendors write them: ^GSPC, CL=F, EURUSD=X, BTC-USD, DGS10. */
export const kindOfTicker = (ticker: string): SeriesKind =>
  PATTERNS.find(({ pattern }) => pattern.test(ticker))?.kind ?? 'stock'
