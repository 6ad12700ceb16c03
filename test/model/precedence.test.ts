import { range, uniqBy } from 'es-toolkit'
import { expect, test } from 'vitest'
import { keyOf } from '../../bench/harness.ts'
import { MARKETS, plantMarket } from '../../bench/planted-market.ts'
import { limitedStatements } from '../../src/main/contract/precedence'
import { statementKey } from '../../src/main/contract/priors'
import { priorOf, requirePrior, savePrior } from '../../src/main/features/priors/priors'
import { requireRun } from '../../src/main/features/runs/runs'
import { graphPrior } from '../../src/main/model/graph-prior'
import { PRESETS } from '../../src/main/model/presets'
import { Random } from '../../src/main/numerics/random'
import { openStore } from '../../src/main/store/database'
import { stated } from '../support/markets'
import { QUICK, useSandbox } from '../support/sandbox'

const sandbox = useSandbox()
const MAY = { from: '2024-05-01' }
const LAGS = 3
const edge = (lag, belief, more) => stated('S000', 'S001', lag, belief, more)

/** What holds of S000 → S001 at each lag. */
function statesOf(statements, date = '2024-06-01') {
  const { free, required, beliefShift } = graphPrior(statements, date, ['S000', 'S001'], {
    ...PRESETS.default,
    lags: LAGS
  })
  return range(1, 4 * LAGS, 4).map((at) => {
    if (!free[at]) return required[at] ? 'required' : 'forbidden'
    return ['absent', 'unknown', 'present'][1 + Math.sign(beliefShift[at])]
  })
}

test('a ban wins over whatever else covers its edge, until a later statement for its own lag lifts it', () => {
  const banned = ['forbidden', 'forbidden', 'forbidden']
  expect(statesOf([edge(null, 'forbidden'), edge(1, 'present'), edge(2, 'required', MAY)])).toEqual(banned)
  expect(statesOf([edge(1, 'forbidden'), edge(null, 'present', MAY)])).toEqual(['forbidden', 'present', 'present'])
  const lifted = [edge(null, 'forbidden'), edge(null, 'absent', MAY)]
  expect(statesOf(lifted, '2024-04-30')).toEqual(banned)
  expect(statesOf(lifted)).toEqual(['absent', 'absent', 'absent'])
})

test('each statement says where and when it holds', () => {
  const textsOf = (...statements) => statements.map((each) => limitedStatements(statements).get(each)?.text)
  expect(textsOf(edge(null, 'forbidden'), edge(1, 'present'))).toEqual([undefined, 'no: banned'])
  expect(textsOf(edge(null, 'present'), edge(2, 'forbidden', MAY))).toEqual([
    'yes; not by 2 days from 2024-05-01',
    undefined
  ])
  expect(textsOf(edge(1, 'forbidden'), edge(1, 'present', MAY))).toEqual(['yes; no from 2024-05-01', undefined])
})

test('a ban in a file removes an edge that the file also believes in, while earlier runs keep their own precedence', () => {
  const { prices } = plantMarket({ ...MARKETS.linear, stocks: 4, days: 300 }, 1, sandbox.folder)
  sandbox.run('import', prices, '--dataset', 'm')
  const file = sandbox.write('prior.csv', ['source,target,lag,belief', 'S000,S001,1,required', 'S000,S001,,forbidden'])
  const { stderr } = sandbox.attempt('prior', 'import', file, '--dataset', 'm', '--prior', 'ban')
  expect(stderr).toContain('S000 leads S001 by 1 day: required. Holds: no: banned.')
  sandbox.run('train', '--dataset', 'm', '--run', 'first', ...QUICK)
  sandbox.run('retrain', 'first', '--prior', 'ban', '--run', 'banned')
  const learned = sandbox.table('graph', 'banned').find((row) => keyOf(row) === 'S000,S001,1')
  expect(learned.probability).toBe('0')

  // What the upgrade to format 5 does to every stored run.
  const store = openStore(sandbox.workspace)
  store.db.exec('UPDATE runs SET bans_win = 0')
  const run = requireRun(store, 'banned')
  const random = Random.seeded(1)
  const pick = (choices) => random.shuffled(choices)[0]
  const dates = [null, '2024-03-01', '2024-05-01']
  for (const base of range(100)) {
    const drawn = range(4).map(() =>
      edge(pick([null, null, 1, 2]), pick(['present', 'absent', 'required', 'forbidden']), { from: pick(dates) })
    )
    const statements = uniqBy(drawn, statementKey)
    savePrior(store, { dataset: 'm', prior: 'drawn', base, change: '', statements })
    const priorVersionId = requirePrior(store, { dataset: 'm', prior: 'drawn' }).id
    for (const date of ['2024-01-01', '2024-04-01', '2024-06-01']) {
      const latestThenSingleLag = (lag) =>
        dates
          .filter((from) => !from || from <= date)
          .flatMap((from) =>
            [null, lag].map((own) => statements.find((each) => each.from === from && each.lag === own))
          )
          .findLast(Boolean)?.belief ?? 'unknown'
      expect(statesOf(priorOf(store, { ...run, priorVersionId }), date)).toEqual([1, 2, 3].map(latestThenSingleLag))
    }
  }
})
