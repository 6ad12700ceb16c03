import { readFileSync } from 'node:fs'
import { sumBy } from 'es-toolkit'
import { beforeAll, describe, expect, test } from 'vitest'
import { readCsv } from '../../../bench/harness.ts'
import { MARKETS, plantMarket, writeScoredNews } from '../../../bench/planted-market.ts'
import { loadOnnxRuntime } from '../../../src/main/engine/onnx-runtime'
import { QUICK, TINY_PAPER, useSandbox } from '../../support/sandbox'

const sandbox = useSandbox()
const market = { ...MARKETS.linear, stocks: 6, days: 500, strength: 0.4 }
const { prices, dates, truth } = plantMarket(market, 1, sandbox.folder)
writeScoredNews(market, 1, sandbox.path('news.csv'))
const upTo = (file, day) =>
  sandbox.write(
    `${day} ${file.split('/').at(-1)}`,
    readFileSync(file, 'utf8')
      .trim()
      .split('\n')
      .filter((line, index) => !index || line < dates[day])
  )
const probabilities = (...args) =>
  Object.fromEntries(sandbox.table('predict', ...args).map(({ ticker, probability }) => [ticker, Number(probability)]))
const [SOURCE, TARGET, LAG] = truth.map((edge) => edge.split(',')).find(([source, target]) => source !== target)

beforeAll(() => {
  sandbox.run('import', upTo(prices, 498), upTo(sandbox.path('news.csv'), 498), '--dataset', 'm')
  const banned = sandbox.write('prior.csv', ['source,target,lag,belief', `${TARGET},${SOURCE},,forbidden`])
  sandbox.run('prior', 'import', banned, '--dataset', 'm', '--prior', 'p')
  sandbox.run('train', '--dataset', 'm', '--run', 'default', '--prior', 'p', ...QUICK, '--epochs', '20')
  sandbox.run(
    'train',
    '--dataset',
    'm',
    '--run',
    'paper',
    '--prior',
    'p',
    ...TINY_PAPER,
    '--set',
    'priceFeatures=same-day'
  )
})

describe.each(['default', 'paper'])('with the %s preset', (run) => {
  test('the reasons are those of the forecast, reach down to headlines, and leave out a forbidden source', () => {
    const { probability, base, reasons } = sandbox.json('explain', run, SOURCE)
    expect(probability).toBeCloseTo(probabilities(run)[SOURCE], 7)
    // This checks only the change to probability. reasons.test.ts checks the parts before their remainder is shared out.
    expect(base + sumBy(reasons, ({ effect }) => effect)).toBeCloseTo(probability, 9)
    expect(reasons.filter(({ headline }) => headline).length).toBeGreaterThan(0)
    expect(reasons.map(({ source }) => source)).not.toContain(TARGET)
  })

  test("the ONNX model gives the app's probabilities from features worked out here", async () => {
    sandbox.run('onnx', run, '--out', sandbox.path('model.onnx'))
    const { InferenceSession, Tensor } = await loadOnnxRuntime()
    const expected = probabilities(run)
    const tickers = Object.keys(expected).sort()
    const days = dates.slice(493, 498)
    const bars = readCsv(prices)
    const items = sandbox.table('export', 'scores', '--dataset', 'm')
    const barOf = (ticker, date) => bars.find((bar) => bar.ticker === ticker && bar.date === date)
    const newsOf = (ticker, date) => items.filter((item) => item.ticker === ticker && item.session === date)
    const input = (featuresOf) => {
      const values = tickers.flatMap((ticker) => days.flatMap((date) => featuresOf(ticker, date)))
      return new Tensor(Float32Array.from(values), [6, 5, values.length / 30])
    }
    const { probability } = await (
      await InferenceSession.create(sandbox.path('model.onnx'))
    ).run({
      prices: input((ticker, date) => {
        const { open, high, low, close } = barOf(ticker, date)
        const last = barOf(ticker, dates[dates.indexOf(date) - 1])
        return [open / close - 1, high / close - 1, low / close - 1, close / last.close - 1]
      }),
      has_prices: input(() => [1, 1, 1, 1]),
      news: input((ticker, date) =>
        ['correlation', 'sentiment', 'importance', 'impact', 'duration'].map(
          (name) => sumBy(newsOf(ticker, date), (item) => Number(item[name])) / (newsOf(ticker, date).length || 1)
        )
      ),
      has_news: input((ticker, date) => Math.sign(newsOf(ticker, date).length))
    })
    expect([...probability.data]).toEqual(tickers.map((ticker) => expect.closeTo(expected[ticker], 5)))
  })
})

test("a reason is about as large as the change that taking it away makes, and a leader's move reaches its follower at its lag", () => {
  const [first] = sandbox.json('what-if', 'default', SOURCE, '--move', '5').filter(({ ticker }) => ticker === TARGET)
  expect(first.lag).toBe(Number(LAG))
  expect(Math.abs(first.change)).toBeGreaterThan(0.02)
  expect(sandbox.json('what-if', 'default', TARGET, '--move', '5').map(({ ticker }) => ticker)).not.toContain(SOURCE)

  const lagOne = Object.keys(probabilities('default')).flatMap((ticker) =>
    sandbox
      .json('explain', 'default', ticker)
      .reasons.filter(({ lag, kind }) => lag === 1 && kind === 'price')
      .map((reason) => ({ ticker, ...reason }))
  )
  const { ticker, source, effect } = lagOne.sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect))[0]
  const { change } = sandbox.json('what-if', 'default', source, '--move', '0').find((row) => row.ticker === ticker)
  expect(-change / effect).toBeCloseTo(1, 0)
})

test('the spread lies around the forecast', () => {
  const rows = sandbox
    .table('predict', 'default', '--spread')
    .map(({ low, probability, high }) => [low, probability, high].map(Number))
  expect(rows).toHaveLength(6)
  for (const [low, probability, high] of rows) expect([low < probability, probability < high]).toEqual([true, true])
})

test('a forecast is frozen once, scored when its day arrives, and outlives its run', () => {
  sandbox.run('import', upTo(prices, 498), '--dataset', 'frozen')
  sandbox.run('train', '--dataset', 'frozen', '--run', 'frozen', ...TINY_PAPER)
  const made = probabilities('frozen')
  const entries = () => sandbox.table('journal', '--dataset', 'frozen')
  expect(entries()).toMatchObject([{ date: dates[498], accuracy: '', in_time: 'false' }])
  sandbox.run('import', prices, '--dataset', 'frozen')
  sandbox.run('delete', 'frozen')
  const closeOf = (ticker, day) =>
    Number(readCsv(prices).find((bar) => bar.ticker === ticker && bar.date === dates[day]).close)
  const right = Object.entries(made).filter(
    ([ticker, probability]) => probability > 0.5 === closeOf(ticker, 498) > closeOf(ticker, 497)
  )
  expect(entries()).toMatchObject([{ date: dates[498], accuracy: String(right.length / 6) }])
})

test('a walk joins forecasts that later days cannot reach, and each look at its test days is counted', () => {
  const options = ['--valid-from', dates[200], '--test-from', dates[250], ...QUICK]
  const walk = (name, file) => {
    sandbox.run('import', file, '--dataset', name)
    sandbox.run('train', '--dataset', name, '--run', name, '--walk', '100', '--window', 'rolling', ...options)
  }
  walk('long', prices)
  walk('cut', upTo(prices, 420))
  sandbox.run('train', '--dataset', 'long', '--run', 'still', ...options)
  const between = (run, from, to) => sandbox.run('predict', run, '--from', dates[from], '--to', dates[to])
  expect(between('long', 250, 420)).toBe(between('cut', 250, 420))
  expect(between('long', 250, 349)).toBe(between('still', 250, 349))
  expect(between('long', 350, 350)).not.toBe(between('still', 350, 350))

  const before = between('cut', 250, 420)
  sandbox.run('import', prices, '--dataset', 'cut')
  expect(between('cut', 250, 420)).toBe(before)
  expect(sandbox.json('evaluate', 'long').test.days).toBe(250)
  sandbox.run('backtest', 'long', '--top', '2')
  expect(sandbox.attempt('evaluate', 'still').stderr).toMatch(/with 2 models and 1 portfolio/)
})

test('an index imported after the run is held through its test days', () => {
  const levels = sandbox.write('^IX.csv', ['date,close', ...dates.map((date, day) => `${date},${1000 + day}`)])
  sandbox.run('import', prices, '--dataset', 'indexed')
  sandbox.run('train', '--dataset', 'indexed', '--run', 'indexed', ...TINY_PAPER)
  sandbox.run('import', levels, '--dataset', 'indexed')
  const { market: index, dates: tested } = sandbox.json('backtest', 'indexed', '--index', '^ix')
  expect(index.apv).toBeCloseTo((1000 + dates.indexOf(tested.at(-1))) / (999 + dates.indexOf(tested[0])), 12)
})

test('a run and its forecast say so when the news has dried up', () => {
  const noTestNews = /test days have no scored headline/
  const noRecentNews = /last days have no headline/
  sandbox.run('import', prices, upTo(sandbox.path('news.csv'), 300), '--dataset', 'dry')
  expect(sandbox.json('train', '--dataset', 'dry', '--run', 'dry', ...QUICK).warnings.join()).toMatch(noTestNews)
  expect(sandbox.attempt('predict', 'dry').stderr).toMatch(noRecentNews)
  expect(sandbox.attempt('predict', 'default').stderr).not.toMatch(noRecentNews)
  expect(sandbox.run('evaluate', 'default')).not.toMatch(noTestNews)
})
