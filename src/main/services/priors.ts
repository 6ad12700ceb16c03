import { basename } from 'node:path'
import type { ImportOptions } from '@contract/imports'
import { UserError } from '@contract/errors'
import type { PriorContent, PriorEdit, PriorName, PriorVersion, Statement } from '@contract/priors'
import { transaction, type Store } from '../store/database'
import {
  insertPriorVersion,
  listPriors,
  listPriorVersions,
  readStatements,
  type StoredPriorVersion
} from '../store/priors'
import type { StoredRun } from '../store/runs'
import { listStocks } from '../store/stocks'
import { requireDataset } from './market-data'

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

/** The statements that a run was trained with. */
export const priorOf = (store: Store, { priorVersionId }: StoredRun): Statement[] =>
  priorVersionId === null ? [] : readStatements(store, priorVersionId)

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
  const { readPrior } = await import('../importing/prior')
  const statements = await readPrior(file, tickersOf(store, dataset), request)
  return savePrior(store, {
    dataset,
    prior,
    base: latestVersion(store, request),
    change: `Imported ${basename(file)}`,
    statements
  })
}
