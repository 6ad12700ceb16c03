import { readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { MARKETS, plantMarket, writeScoredNews } from '../../bench/planted-market.ts'
import { QUICK, TINY_PAPER, useSandbox } from '../support/sandbox'

const sandbox = useSandbox()
const market = { ...MARKETS.linear, stocks: 6, days: 400, strength: 0.3 }
const { prices, dates, truth } = plantMarket(market, 1, sandbox.folder)
writeScoredNews(market, 1, sandbox.path('news.csv'))
const linesOf = (path) => readFileSync(path, 'utf8').trim().split('\n')
const [priceLines, newsLines] = [prices, sandbox.path('news.csv')].map(linesOf)

const DAY = dates[380]
const SPLIT = ['--valid-from', dates[320], '--test-from', dates[360]]
const forecastsOf = (run, from, to) => sandbox.run('predict', run, '--from', from, '--to', to)

function train(name, priceRows, newsRows, options) {
  sandbox.run(
    'import',
    sandbox.write(`${name}-p.csv`, priceRows),
    sandbox.write(`${name}-n.csv`, newsRows),
    '--dataset',
    name
  )
  sandbox.run('train', '--dataset', name, '--run', name, ...SPLIT, ...options)
  return name
}

describe.each([
  ['default', QUICK],
  ['paper', TINY_PAPER]
])('with the %s preset', (preset, options) => {
  const headline = (time) => `${dates[379]}T${time}Z,S000,Shock,10,-1,10,10,10`

  test('nothing after the cutoff reaches a forecast, and the last moment before it does', () => {
    const base = train(preset, priceLines, newsLines, options)
    const future = (line, index) => index && line >= DAY
    const otherPrices = priceLines
      .map((line, index) =>
        future(line, index) ? line.replace(/,[\d.]+/g, (price) => `,${price.slice(1) * (2 + (index % 7))}`) : line
      )
      .filter((line, index) => !(future(line, index) && line.includes('S001')))
    // New York closes at 20:00 UTC on that summer day.
    const otherNews = [...newsLines.filter((line, index) => !future(line, index)), headline('20:00:00')]
    const changed = train(`${preset}-later`, otherPrices, otherNews, options)
    expect(forecastsOf(changed, dates[0], DAY)).toBe(forecastsOf(base, dates[0], DAY))
    expect(forecastsOf(changed, dates[382], dates[382])).not.toBe(forecastsOf(base, dates[382], dates[382]))
    expect(sandbox.run('graph', changed)).toBe(sandbox.run('graph', base))

    const earlier = train(`${preset}-earlier`, priceLines, [...newsLines, headline('19:59:59')], options)
    expect(forecastsOf(earlier, dates[0], dates[379])).toBe(forecastsOf(base, dates[0], dates[379]))
    expect(forecastsOf(earlier, DAY, DAY)).not.toBe(forecastsOf(base, DAY, DAY))
  })
})

test('a run forecasts from days imported later, as if it had had them, and keeps its own test result', () => {
  const upTo = (lines) => lines.filter((line, index) => !index || line < DAY)
  const short = train('short', upTo(priceLines), upTo(newsLines), QUICK)
  const whole = train('whole', priceLines, newsLines, QUICK)
  const evaluation = sandbox.run('evaluate', short, '--json')
  const tomorrow = sandbox.run('predict', short)
  expect(tomorrow).toBe(forecastsOf(whole, DAY, DAY))

  sandbox.run('import', prices, sandbox.path('news.csv'), '--dataset', short)
  expect(sandbox.run('predict', short)).toBe(sandbox.run('predict', whole))
  expect(sandbox.run('evaluate', short, '--json')).toBe(evaluation)
})

test('a belief dated in the test period changes forecasts from its day on, and none before', () => {
  const base = train('dated', priceLines, newsLines, QUICK)
  const prior = sandbox.write('ended.csv', ['source,target,lag,belief,from', `${truth[0]},forbidden,${DAY}`])
  sandbox.run('prior', 'import', prior, '--dataset', base, '--prior', 'ended')
  sandbox.run('train', '--dataset', base, '--run', 'ended', '--prior', 'ended', ...SPLIT, ...QUICK)
  expect(forecastsOf('ended', dates[0], dates[379])).toBe(forecastsOf(base, dates[0], dates[379]))
  expect(forecastsOf('ended', DAY, DAY)).not.toBe(forecastsOf(base, DAY, DAY))
  expect(sandbox.run('graph', 'ended')).toContain(`\n${truth[0]},0,0,`)
})
