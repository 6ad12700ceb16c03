/** Cash and holdings, starting from a value of 1. Prices are adjusted, so dividends count as reinvested. */
export class Account {
  private cash = 1
  private readonly holdings = new Map<number, { units: number; price: number }>()

  get value(): number {
    return [...this.holdings.values()].reduce((sum, { units, price }) => sum + units * price, this.cash)
  }

  get held(): number[] {
    return [...this.holdings].flatMap(([stock, { units }]) => (units > 0 ? stock : []))
  }

  /** A stock with no price keeps its last one. */
  mark(priceOf: (stock: number) => number): void {
    for (const [stock, holding] of this.holdings) holding.price = priceOf(stock) || holding.price
  }

  /** Moves into equal amounts of `wanted`, paying `costRate` on all that is bought or sold. A holding with no price stays. */
  rebalance(wanted: number[], priceOf: (stock: number) => number, costRate: number): void {
    this.mark(priceOf)
    const current = new Map<number, number>()
    for (const [stock, { units, price }] of this.holdings) if (priceOf(stock) > 0) current.set(stock, units * price)
    const available = [...current.values()].reduce((sum, value) => sum + value, this.cash)
    const targets = new Set(wanted)

    // What is invested and what it costs depend on each other; each round shrinks the gap by the cost rate.
    let invested = available
    for (let before = NaN, round = 0; invested !== before && round < 50; round++) {
      let traded = 0
      for (const stock of targets.union(current)) {
        traded += Math.abs((targets.has(stock) ? invested / targets.size : 0) - (current.get(stock) ?? 0))
      }
      ;[before, invested] = [invested, available - costRate * traded]
    }

    for (const stock of current.keys()) this.holdings.delete(stock)
    for (const stock of wanted)
      this.holdings.set(stock, { units: invested / wanted.length / priceOf(stock), price: priceOf(stock) })
    this.cash = wanted.length ? 0 : invested
  }
}
