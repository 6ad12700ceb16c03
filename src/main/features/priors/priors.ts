import { basename } from 'node:path'
import { range, uniqBy } from 'es-toolkit'
import type { ImportOptions } from '@contract/imports'
import { UserError } from '@contract/errors'
import { isBan, pairKey } from '@contract/precedence'
import {
  statementKey,
  type PriorContent,
  type PriorEdit,
  type PriorName,
  type PriorVersion,
  type Statement
} from '@contract/priors'
import { transaction, type Store } from '../../store/database'
import {
  bansWinIn,
  insertPriorVersion,
  listPriors,
  listPriorVersions,
  readStatements,
  type StoredPriorVersion
} from '../../store/priors'
import type { StoredRun } from '../../store/runs'
import { listStocks } from '../../store/stocks'
import { requireDataset } from '../data/market-data'

export const priorsOf = (store: Store, dataset: string): PriorVersion[] =>
  listPriors(store, requireDataset(store, dataset).id)

export function priorHistory(store: Store, { dataset, prior }: PriorName): StoredPriorVersion[] {
  return listPriorVersions(store, requireDataset(store, dataset).id, prior)
}

/** The latest version, unless one is named. */
export function requirePrior(store: Store, request: PriorName & { version?: number }): StoredPriorVersion {
  const found = priorHistory(store, request).find(({ version }) => version === (request.version ?? version))
  if (found) return found
  const what = `${request.version ? `version ${request.version} of a ` : ''}prior named "${request.prior}"`
  throw new UserError('no-such-prior', `The data set "${request.dataset}" has no ${what}. Import or draw it first.`)
}

export function priorContent(store: Store, request: PriorName & { version?: number }): PriorContent {
  const { id, ...version } = requirePrior(store, request)
  return { ...version, statements: readStatements(store, id) }
}

/**
 * Restates a prior so that a ban has no precedence: the latest date wins, and then a single lag. Where a ban meets
 * statements for one lag and for every lag, each of the latter becomes one for each lag.
 */
function withoutPrecedenceOfBans(statements: Statement[], lags: number): Statement[] {
  return [...Map.groupBy(statements, pairKey).values()].flatMap((own) => {
    const single = own.filter(({ lag }) => lag !== null)
    if (!own.some(isBan) || !single.length) return own
    const spelledOut = own.flatMap((each) =>
      each.lag === null ? range(1, lags + 1).map((lag) => ({ ...each, lag })) : []
    )
    return uniqBy([...single, ...spelledOut], statementKey)
  })
}

/** The statements that a run was trained with, meaning what they meant then. */
export function priorOf(store: Store, { id, priorVersionId, settings }: StoredRun): Statement[] {
  const statements = priorVersionId === null ? [] : readStatements(store, priorVersionId)
  return bansWinIn(store, id) ? statements : withoutPrecedenceOfBans(statements, settings.lags)
}

const latestVersion = (store: Store, request: PriorName): number => priorHistory(store, request)[0]?.version ?? 0

const tickersOf = (store: Store, dataset: string) =>
  new Set(listStocks(store, requireDataset(store, dataset)).map(({ ticker }) => ticker))

/** Every edit is a new version, so nothing that was ever saved is lost. */
export function savePrior(store: Store, edit: PriorEdit): PriorVersion {
  const { dataset, prior: name, base, change, statements } = edit
  const tickers = tickersOf(store, dataset)
  const unknown = statements.flatMap(({ source, target }) => [source, target]).find((ticker) => !tickers.has(ticker))
  if (unknown !== undefined) throw new UserError('unknown-ticker', `The data set has no stock ${unknown}.`)
  return transaction(store, () => {
    if (latestVersion(store, edit) !== base) {
      const problem = base
        ? `"${name}" was changed elsewhere. Make the edit again on its latest version.`
        : `There is already a prior named "${name}". Choose another name.`
      throw new UserError('stale-prior', problem)
    }
    insertPriorVersion(store, requireDataset(store, dataset).id, { name, version: base + 1, change }, statements)
    return requirePrior(store, edit)
  })
}

/** The file becomes the prior's next version. */
export async function importPrior(
  store: Store,
  request: PriorName & ImportOptions & { file: string }
): Promise<PriorVersion> {
  const { dataset, prior, file } = request
  const { readPrior } = await import('../../importing/prior')
  const statements = await readPrior(file, tickersOf(store, dataset), request)
  return savePrior(store, {
    dataset,
    prior,
    base: latestVersion(store, request),
    change: `Imported ${basename(file)}`,
    statements
  })
}
