/** What a strategy wants. Weights are shares of all that is not kept or halted; the rest stays in cash. */
export interface Orders {
  stocks: number[]
  weights: number[]
  /** Holdings to leave as they are. */
  kept?: number[]
}

/** Cash and holdings, starting from a value of 1. Arrays are [stock]. */
export class Account {
  held: number[] = []
  /** The value of all that was bought or sold at the last rebalancing. */
  volume = 0
  private cash = 1
  /** Each holding's value at its last price. */
  readonly worth: Float64Array
  private readonly lastPrice: Float64Array
  private readonly wanted: Float64Array

  constructor(stocks: number) {
    ;[this.worth, this.lastPrice, this.wanted] = [0, 1, 2].map(() => new Float64Array(stocks))
  }

  get value(): number {
    let value = this.cash
    for (const stock of this.held) value += this.worth[stock]
    return value
  }

  /** A stock with no price keeps its last one. */
  mark(prices: Float64Array): void {
    for (const stock of this.held) {
      if (!(prices[stock] > 0)) continue
      this.worth[stock] *= prices[stock] / this.lastPrice[stock]
      this.lastPrice[stock] = prices[stock]
    }
  }

  /** Of a step that may be a split or a real move of `ratio`, a holding gets the reading that is worse for it. */
  doubt(stock: number, ratio: number): void {
    this.worth[stock] = Math.min(this.worth[stock], this.worth[stock] * ratio)
  }

  /** A delisted holding becomes cash at its last price. */
  payOut(stock: number): void {
    this.cash += this.worth[stock]
    this.worth[stock] = 0
    this.held = this.held.filter((each) => each !== stock)
  }

  /** Pays `costRate` on all that is bought or sold. A holding with no price stays. Call `mark` with these prices first. */
  rebalance(
    { stocks, weights, kept }: Orders,
    prices: Float64Array,
    costRate: number,
    onTrade?: (stock: number, amount: number) => void
  ): void {
    const { worth, wanted } = this
    const staying: number[] = []
    const moving = stocks.filter((stock) => !worth[stock])
    let available = this.cash
    // A short position that cannot be closed ties up its proceeds, and as much again.
    let tied = 0
    for (const stock of this.held) {
      if (prices[stock] > 0 && !kept?.includes(stock)) {
        moving.push(stock)
        available += worth[stock]
      } else {
        staying.push(stock)
        tied += Math.abs(worth[stock]) - worth[stock]
      }
    }
    stocks.forEach((stock, at) => (wanted[stock] = weights[at]))

    // What is invested and what it costs depend on each other; each round shrinks the gap by the cost rate.
    let invested = Math.max(0, available - tied)
    let volume = 0
    for (let before = Infinity; Math.abs(invested - before) > 1e-14 * invested;) {
      volume = 0
      for (const stock of moving) volume += Math.abs(invested * wanted[stock] - worth[stock])
      before = invested
      invested = Math.max(0, available - tied - costRate * volume)
    }

    this.cash = available - costRate * volume
    this.volume = volume
    for (const stock of moving) {
      const amount = invested * wanted[stock]
      onTrade?.(stock, amount - worth[stock])
      worth[stock] = amount
      wanted[stock] = 0
      this.lastPrice[stock] = prices[stock]
      this.cash -= amount
    }
    for (const stock of stocks) if (worth[stock]) staying.push(stock)
    this.held = staying
  }
}
