import { readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { addDelivery } from '../../src/main/features/data/deliveries'
import { MarketData } from '../../src/main/features/data/market-data'
import { priorContent, savePrior } from '../../src/main/features/priors/priors'
import { Notes } from '../../src/main/importing/notes'
import { toBars, toSeries } from '../../src/main/market/bars'
import { openStore } from '../../src/main/store/database'
import { MIGRATIONS } from '../../src/main/store/migrations'
import { latestRevision, saveScorer } from '../../src/main/store/scores'
import { barOn, stated } from '../support/markets'
import { useSandbox } from '../support/sandbox'

const sandbox = useSandbox()
const FIVE = { kind: 'imported', label: 'Five scores', width: 5, provenance: {} }

function deliver(store, { bars = [], features, scorer = FIVE, exchange }) {
  const news = features
    ? [
        {
          ticker: 'A',
          publishedAt: Date.parse('2024-03-04T18:00Z'),
          timeKnown: true,
          headline: 'Up',
          features: Float32Array.from(features)
        }
      ]
    : []
  addDelivery(
    store,
    { prices: new Map([['A', toSeries(bars)]]), news, facts: new Map() },
    { dataset: 'set', simulated: false, scorer, exchange },
    new Notes()
  )
}

describe('the format', () => {
  test('is migrated with its data, and a failed migration changes nothing', () => {
    const folder = sandbox.path('old')
    deliver(openStore(folder), { bars: [barOn('2024-03-04', { close: 1 })] })
    const addition = 'ALTER TABLE datasets ADD COLUMN colour TEXT'
    expect(() => openStore(folder, [...MIGRATIONS, addition, 'not sql'])).toThrow(/syntax/)
    expect(
      openStore(folder, [...MIGRATIONS, addition])
        .db.prepare('SELECT name, colour FROM datasets')
        .all()
    ).toEqual([{ name: 'set', colour: null }])
  })

  test('is refused untouched when it is newer', () => {
    const folder = sandbox.path('new')
    openStore(folder, [...MIGRATIONS, 'CREATE TABLE later (x)']).db.close()
    const before = readFileSync(`${folder}/workspace.sqlite`)
    expect(() => openStore(folder)).toThrow(/newer CausalStock/)
    expect(readFileSync(`${folder}/workspace.sqlite`).equals(before)).toBe(true)
  })
})

test('every version of prices, exchanges and features can be read again', () => {
  const store = openStore(sandbox.path('versions'))
  const embedding = { kind: 'embedding', label: 'An embedding', width: 3, provenance: {} }
  deliver(store, {
    bars: [barOn('2024-03-04', { close: 1 }), barOn('2024-03-05', { close: 2 })],
    features: [1, 0, 1, 1, 1]
  })
  const first = latestRevision(store)
  deliver(store, {
    bars: [barOn('2024-03-04', { close: 1 }), barOn('2024-03-05', { close: 3 }), barOn('2024-03-06', { close: 4 })],
    features: [2, 0, 2, 2, 2],
    exchange: 'london'
  })
  deliver(store, { features: [7, 8, 9], scorer: embedding })

  const view = (version, scorer, revision) => {
    const data = new MarketData(store, { id: 1, version })
    const [{ features, session }] = data.news({ scorerId: saveScorer(store, scorer), revision })
    return {
      closes: toBars(data.series[0]).map(({ close }) => close),
      features: [...features],
      daysLater: session - data.marketOf(null).days[0]
    }
  }
  expect(view(1, FIVE, first)).toEqual({ closes: [1, 2], features: [1, 0, 1, 1, 1], daysLater: 0 })
  expect(view(3, FIVE, latestRevision(store))).toEqual({ closes: [1, 3, 4], features: [2, 0, 2, 2, 2], daysLater: 1 })
  expect(view(3, embedding, latestRevision(store)).features).toEqual([7, 8, 9])
})

test('an edit of a prior that has changed meanwhile is refused', () => {
  const store = openStore(sandbox.path('priors'))
  deliver(store, { bars: [barOn('2024-03-04', { close: 1 })] })
  const save = (base, belief) =>
    savePrior(store, { dataset: 'set', prior: 'p', base, change: belief, statements: [stated('A', 'A', 1, belief)] })
  save(0, 'present')
  save(1, 'absent')
  expect(() => save(1, 'forbidden')).toThrow(/changed elsewhere/)
  expect(priorContent(store, { dataset: 'set', prior: 'p' }).statements[0].belief).toBe('absent')
})
