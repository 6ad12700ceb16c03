import { uniqBy } from 'es-toolkit'
import type { Dataset } from '@contract/datasets'
import { UserError } from '@contract/errors'
import type { RepairRequest } from '@contract/health'
import type { ScorerFacts } from '@contract/scoring'
import { counted, grouped } from '@contract/wording'
import type { Notes } from '../../importing/notes'
import type { Delivery, Headline } from '../../market/delivery'
import type { Store } from '../../store/database'
import { findDataset, insertDataset, type DataVersion } from '../../store/datasets'
import { newsWriter } from '../../store/news'
import { saveFeatures, saveScorer } from '../../store/scores'
import { undoRecorder } from '../../store/undo'
import { requireDataset } from './market-data'
import { placeDelivery, type PlacementTerms } from './placement'
import { StockUpdates } from './stock-updates'
import { closeVersion } from './versions'

interface Terms extends PlacementTerms {
  dataset: string
  simulated: boolean
  /** What gave the scores that the headlines bring. */
  scorer: ScorerFacts
  /** Where it came from, for the history. */
  source?: string
}

function addNews(
  store: Store,
  version: DataVersion,
  news: Headline[],
  stockIds: Map<string, number>,
  terms: Terms,
  notes: Notes
) {
  const write = newsWriter(store, version)
  let headlines = 0
  const scored = news.flatMap((item) => {
    const { id, added } = write(stockIds.get(item.ticker) as number, item)
    if (!added) notes.add('Headlines that repeat one of the same stock and moment, kept once', item.ticker)
    headlines += Number(added)
    return item.features ? { id, features: item.features } : []
  })
  const distinct = uniqBy(scored, ({ id }) => id)
  return {
    headlines,
    scores: scored.length && saveFeatures(store, version.id, saveScorer(store, terms.scorer), distinct)
  }
}

function nextVersion(store: Store, before: Dataset | undefined, { dataset, simulated }: Terms): DataVersion {
  if (!before) return { id: insertDataset(store, dataset, simulated), version: 1 }
  if (before.simulated === simulated) return { id: before.id, version: before.version + 1 }
  const held = `"${dataset}" holds ${before.simulated ? 'simulated' : 'real'} data`
  throw new UserError('mixed-data', `${held}, and the two kinds cannot be mixed. Choose another name.`)
}

/** Stores what is new in a delivery as the data set's next version, and says what that was. Call it in a transaction. */
export function addDelivery(store: Store, delivery: Delivery, terms: Terms, notes: Notes): string {
  const before = findDataset(store, terms.dataset)
  const version = nextVersion(store, before, terms)
  const stocks = new StockUpdates(store, version, notes)
  const recordUndo = undoRecorder(store, version.id)
  placeDelivery(delivery, stocks, terms, notes)
  const { headlines, scores } = addNews(store, version, delivery.news, stocks.save(), terms, notes)

  const benchmark = terms.benchmark ?? before?.benchmark ?? null
  if (!stocks.changed && !(headlines + scores) && benchmark === before?.benchmark)
    return `"${terms.dataset}" already has all of this.`
  const change = `Imported ${terms.source ?? 'simulated data'}`
  closeVersion(store, version, { benchmark, change, undoRecord: recordUndo() }, notes)
  if (!delivery.prices.size && !delivery.news.length)
    return `Changed the facts of ${counted(stocks.described.size, 'stock')} in "${terms.dataset}", now at version ${version.version}.`
  const news = counted(headlines, 'headline') + (scores ? `, with scores for ${grouped(scores)},` : '')
  return `Added ${counted(stocks.prices, 'price')} and ${news} to "${terms.dataset}", now at version ${version.version}.`
}

/** Stores the repairs as the data set's next version. Call it in a transaction. */
export function addRepairs(store: Store, request: RepairRequest, map: Map<string, string>, notes: Notes): string {
  const before = requireDataset(store, request.dataset)
  const version = { id: before.id, version: before.version + 1 }
  const stocks = new StockUpdates(store, version, notes)
  for (const ticker of stocks.pricedTickers())
    if (ticker === (request.ticker ?? ticker)) stocks.addPrices(ticker, new Float64Array(), request)
  stocks.linkNames(map)
  stocks.requireLinked(map)
  if (!stocks.changed) return 'No finding matches, so nothing was changed.'
  stocks.save()
  const change = `Repaired ${request.ticker ?? (map.size ? 'names in the news' : 'prices')}`
  const undoRecord = undoRecorder(store, version.id)()
  closeVersion(store, version, { benchmark: before.benchmark, change, undoRecord }, notes)
  return `"${before.name}" is now at version ${version.version}.`
}
