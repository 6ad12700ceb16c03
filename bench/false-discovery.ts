import { range, sumBy } from 'es-toolkit'
import { hasArchive, type Row, type Sandbox } from './harness.ts'
import { edgesIn, isEastward, pricesOf, someStocks, withSignsByLot } from './real-markets.ts'

/** KDD17's training days hold 2008, and the others' 2020. */
const MARKETS = ['kdd17', 'us', 'uk', 'japan']
const COPIES = 5
const STOCKS = 50

/** What is discovered on real markets, and on copies of them in which no lead can exist. */
export function falseDiscovery(sandbox: Sandbox): void {
  if (!MARKETS.every(hasArchive)) return console.log(`Skipped: it needs the archives ${MARKETS.join(', ')}.`)
  const prices = Object.fromEntries(MARKETS.map((market) => [market, pricesOf(sandbox, market)]))
  const discovered = (edges: Row[]) => edges.filter((edge) => edge.discovered === 'true')

  const results = MARKETS.map((market) => {
    const rows = someStocks(prices[market], STOCKS)
    const copies = range(1, COPIES + 1).map((seed) =>
      edgesIn(sandbox, `${market}-${seed}`, withSignsByLot(rows, 100 * MARKETS.indexOf(market) + seed))
    )
    return {
      market,
      'real edges': discovered(edgesIn(sandbox, `${market}-real`, rows)).length,
      copies: COPIES,
      'with any edge': copies.filter(({ length }) => length).length,
      'edges in them': sumBy(copies, ({ length }) => length)
    }
  })
  console.table(results)

  const both = discovered(
    edgesIn(
      sandbox,
      'us-japan',
      ['us', 'japan'].flatMap((market) => someStocks(prices[market], 20))
    )
  )
  console.log(
    `20 American and 20 Japanese stocks: ${both.length} edges, ${both.filter(isEastward).length} from New York to Tokyo's next day.`
  )
}
