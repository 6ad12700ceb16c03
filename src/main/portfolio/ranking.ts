/** The stocks that have a forecast for a day, likeliest to rise first. A tie goes to the earlier ticker. */
export interface Ranking {
  stocks: Uint32Array
  /** [stock] */
  probability: Float32Array
}

export function rankingOf(probability: Float32Array): Ranking {
  // The bits of a positive float sort as it does, so one native sort of 64-bit keys does it, several times faster.
  const bits = new Uint32Array(probability.buffer, probability.byteOffset, probability.length)
  const keys = new Uint32Array(2 * bits.length)
  let count = 0
  for (let stock = 0; stock < bits.length; stock++) {
    if (!(probability[stock] >= 0)) continue
    keys[2 * count] = stock
    keys[2 * count++ + 1] = ~bits[stock]
  }
  new BigUint64Array(keys.buffer, 0, count).sort()
  const stocks = new Uint32Array(count)
  for (let rank = 0; rank < count; rank++) stocks[rank] = keys[2 * rank]
  return { stocks, probability }
}
