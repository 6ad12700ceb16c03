import { range } from 'es-toolkit'
import { describe, expect, test } from 'vitest'
import { keyOf, recovery } from '../../bench/harness.ts'
import { MARKETS, plantMarket, seededRandom, ticker, weekdays } from '../../bench/planted-market.ts'
import { useSandbox } from '../support/sandbox'

const sandbox = useSandbox()

function discover(name, market, seed = 11) {
  const planted = plantMarket(market, seed, sandbox.path(name))
  sandbox.run('import', planted.prices, '--dataset', name)
  sandbox.run('train', '--dataset', name, '--run', name)
  return { ...planted, graph: sandbox.table('graph', name) }
}

test('linear leads are found with their signs, and few false ones with them', () => {
  const { graph, truth, edges } = discover('linear', { ...MARKETS.linear, stocks: 20 })
  const { averagePrecision, discovered, found, wrong } = recovery(graph, truth)
  expect(graph).toHaveLength(5 * 20 * 20)
  expect(averagePrecision).toBeGreaterThan(0.95)
  expect(found / truth.length).toBeGreaterThan(0.9)
  expect(wrong / discovered).toBeLessThan(0.15)
  const rows = new Map(graph.map((row) => [keyOf(row), row]))
  expect(truth.map((key) => Math.sign(rows.get(key).strength))).toEqual(edges.map(({ weight }) => Math.sign(weight)))
  expect(graph[0].stability).toBe('1')

  const strict = recovery(sandbox.table('graph', 'linear', '--fdr', '0.0001'), truth)
  expect(strict.discovered).toBeLessThan(discovered)
  expect(sandbox.json('evaluate', 'linear').test.accuracyInterval[0]).toBeGreaterThan(0.52)
})

test('leads through the size of a move are found too', () => {
  const { graph, truth, edges } = discover('magnitude', { ...MARKETS.magnitude, stocks: 20 })
  expect(recovery(graph, truth).averagePrecision).toBeGreaterThan(0.95)
  const channels = new Map(graph.map((row) => [keyOf(row), row.channel]))
  expect(truth.map((key) => channels.get(key))).toEqual(edges.map(({ source }) => (source % 2 ? 'size' : 'move')))
})

test('a market of pure noise has no edges, says why, and scores about 50%', () => {
  const { graph } = discover('none', MARKETS.none)
  expect(recovery(graph, []).discovered).toBe(0)
  expect(sandbox.attempt('graph', 'none').stderr).toMatch(
    /No edge is discovered.*drawn by lot.*weaker than about 0\.\d\d/
  )
  const { test: scores, verdict } = sandbox.json('evaluate', 'none')
  expect(Math.abs(scores.accuracy - 0.5)).toBeLessThan(0.03)
  expect(verdict).toMatch(/cannot be told from chance/)
})

test('rolling windows tell the edges that appeared, held and faded', () => {
  const trends = ['held', 'appeared', 'faded']
  const link = (move, source, day) => ([true, day > 1500, day < 800][source % 3] ? move : 0)
  const { edges, truth } = discover('changing', { stocks: 9, days: 2500, strength: 0.3, link })
  const seen = new Map(sandbox.json('windows', 'changing').edges.map((edge) => [keyOf(edge), edge.trend]))
  expect(truth.map((key) => seen.get(key))).toEqual(edges.map(({ source }) => trends[source % 3]))
})

test('a market that closes later leads one that closes earlier, across different holidays', () => {
  const { normal, uniform } = seededRandom(3)
  const dates = weekdays(1500)
  const [west, east] = [0, 1].map(() => dates.map(() => normal()))
  const [westOpen, eastOpen] = [0, 1].map(() => dates.map(() => uniform() > 0.04))
  const rows = range(20).flatMap((stock) => {
    const isEast = stock >= 10
    let close = 100
    return dates.flatMap((date, day) => {
      close *= Math.exp(0.01 * (normal() + (isEast ? east[day] + 0.6 * (west[day - 1] ?? 0) : west[day])))
      return (isEast ? eastOpen : westOpen)[day] ? `${date},${ticker(stock)}${isEast ? '.T' : ''},${close}` : []
    })
  })
  sandbox.run('import', sandbox.write('world.csv', ['date,ticker,close', ...rows]), '--dataset', 'world')
  sandbox.run('train', '--dataset', 'world', '--run', 'world')
  const found = sandbox.table('graph', 'world').filter(({ discovered }) => discovered === 'true')
  const eastward = found.filter(
    ({ source, target, lag }) => !source.endsWith('.T') && target.endsWith('.T') && lag === '1'
  )
  expect(eastward.length).toBeGreaterThanOrEqual(10)
  expect(eastward.length / found.length).toBeGreaterThan(0.8)
})

describe('a prior', () => {
  const withPrior = (dataset, name, rows) => {
    sandbox.run(
      'prior',
      'import',
      sandbox.write(`${name}.csv`, ['source,target,lag,belief', ...rows]),
      '--dataset',
      dataset,
      '--prior',
      name
    )
    return name
  }

  test('that holds half of the true edges improves recovery of a wide market', () => {
    const { graph, truth } = discover('wide', MARKETS.wide)
    const prior = withPrior(
      'wide',
      'half',
      truth.filter((_, index) => index % 2).map((key) => `${key},present`)
    )
    sandbox.run('train', '--dataset', 'wide', '--run', 'half', '--prior', prior)
    const [before, after] = [graph, sandbox.table('graph', 'half')].map((rows) => recovery(rows, truth))
    expect(after.averagePrecision).toBeGreaterThan(before.averagePrecision + 0.05)
    expect(after.wrong / after.discovered).toBeLessThan(0.15)
  })

  test('that believes in the luckiest edges of a market of noise does not get them discovered', () => {
    const { graph } = discover('noise', { ...MARKETS.none, stocks: 15 })
    const prior = withPrior(
      'noise',
      'lucky',
      graph.slice(0, 20).map((row) => `${keyOf(row)},present`)
    )
    expect(sandbox.json('retrain', 'noise', '--prior', prior, '--run', 'lucky').after.discoveredEdges).toBe(0)
  })

  test('that says nothing changes nothing on retraining', () => {
    discover('still', { ...MARKETS.linear, stocks: 6, days: 600 })
    sandbox.run('retrain', 'still', '--prior', withPrior('still', 'empty', []), '--run', 'empty')
    for (const output of ['graph', 'predict']) expect(sandbox.run(output, 'empty')).toBe(sandbox.run(output, 'still'))
  })

  test('gives way to the data where it is a belief, and not where it is a rule', () => {
    const { graph } = discover('beliefs', { ...MARKETS.linear, stocks: 12, strength: 0.18 })
    const [denied, forbidden, imagined, required] = [graph[0], graph[1], graph[300], graph[301]].map(keyOf)
    const prior = withPrior('beliefs', 'wrong', [
      `${denied},absent`,
      `${forbidden},forbidden`,
      `${imagined},present`,
      `${required},required`
    ])
    const { beliefs, edges, before, after } = sandbox.json('retrain', 'beliefs', '--prior', prior, '--run', 'wrong')

    const rows = new Map(sandbox.table('graph', 'wrong').map((row) => [keyOf(row), row]))
    expect(rows.get(denied).discovered).toBe('true')
    expect(rows.get(imagined).discovered).toBe('false')
    expect(Number(rows.get(imagined).probability)).toBeLessThan(0.5)
    expect(rows.get(forbidden)).toMatchObject({
      probability: '0',
      model_probability: '0',
      strength: '0',
      discovered: 'false'
    })
    expect(rows.get(required)).toMatchObject({ probability: '1', model_probability: '1', discovered: 'false' })

    expect(beliefs.map(({ verdict }) => verdict)).toEqual(new Array(4).fill('contradicted'))
    expect(edges.filter(({ change }) => change === 'lost').map(keyOf)).toContain(forbidden)
    const { split } = sandbox.json('runs').find(({ name }) => name === 'beliefs')
    expect([before.scores.range, after.scores.range]).toEqual([split.valid, split.valid])
  })
})
