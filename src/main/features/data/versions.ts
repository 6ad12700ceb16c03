import { pick, sum, uniq } from 'es-toolkit'
import type { UndoRequest, Version } from '@contract/datasets'
import { UserError } from '@contract/errors'
import { describeFinding, FINDINGS } from '@contract/health'
import type { Notes } from '../../importing/notes'
import { lengthOf } from '../../market/bars'
import { CALENDARS } from '../../market/calendars'
import { rangeOf } from '../../market/days'
import { tradingDays } from '../../market/trading-days'
import type { Store } from '../../store/database'
import { insertVersion, listVersions, type DataVersion, type VersionFacts } from '../../store/datasets'
import { markUndone } from '../../store/undo'
import { findingsOf } from './health'
import { MarketData, requireDataset } from './market-data'

/** Records the version, and notes what the health check finds in it. */
export function closeVersion(store: Store, version: DataVersion, facts: VersionFacts, notes?: Notes): void {
  const data = new MarketData(store, version)
  for (const finding of notes ? findingsOf(data) : []) {
    const { title, meanwhile } = FINDINGS[finding.kind]
    notes?.add(title, describeFinding(finding), meanwhile)
  }
  const days = tradingDays(data.series)
  const totals = {
    stocks: data.series.filter(lengthOf).length,
    days: days.length,
    range: rangeOf(days),
    prices: sum(data.series.map(lengthOf)),
    news: sum([...data.newsCounts().values()])
  }
  const closingTimes = uniq(data.stocks.map(({ exchange }) => exchange)).map(
    (exchange) => [exchange, pick(CALENDARS[exchange], ['zone', 'closes'])] as const
  )
  insertVersion(store, version, facts, totals, Object.fromEntries(closingTimes))
}

/** Newest first. Each version builds on those before it, so only the last that still counts can be undone. */
export function historyOf(store: Store, name: string): Version[] {
  const { id, simulated } = requireDataset(store, name)
  const versions = listVersions(store, id)
  const undoings = new Set(versions.map(({ undoneIn }) => undoneIn))
  const last = versions.find(({ version, undoneIn }) => !undoneIn && !undoings.has(version))
  return versions.map((each) => ({ ...each, undoable: each === last && !(simulated && each.version === 1) }))
}

/** `version` is the one that the user was shown. Call it in a transaction. */
export function undoVersion(store: Store, { dataset, version }: UndoRequest): string {
  const history = historyOf(store, dataset)
  const undone = history.find(({ undoable }) => undoable)
  if (!undone) throw new UserError('nothing-to-undo', `"${dataset}" has no import or repair left to undo.`)
  if (version && version !== undone.version) {
    const remedy = `The last that can be undone is version ${undone.version}.`
    throw new UserError('not-last', `Version ${version} is not the last import or repair of "${dataset}". ${remedy}`)
  }
  const latest = requireDataset(store, dataset)
  const next = { id: latest.id, version: latest.version + 1 }
  const benchmark = undone.version > 1 ? requireDataset(store, dataset, undone.version - 1).benchmark : null
  markUndone(store, undone.version, next)
  closeVersion(store, next, { benchmark, change: `Undid version ${undone.version}` })
  return `Undid version ${undone.version} (${undone.change}). "${dataset}" is now at version ${next.version}.`
}
