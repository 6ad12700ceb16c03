import { chunk, uniq } from 'es-toolkit'
import type { Dataset } from '@contract/datasets'
import { publicationText } from '../../market/sessions'
import type { Item, Scorer } from '../../scoring/scorer'
import { transaction, type Store } from '../../store/database'
import { readNews, type NewsFilter } from '../../store/news'
import { saveScorer, scoreCache } from '../../store/scores'
import { listStocks, subjectsOf } from '../../store/stocks'

/** Returns a function that reads a data set's headlines as a scorer sees them. */
export function itemReader(store: Store, dataset: Dataset) {
  const names = new Map(
    subjectsOf(listStocks(store, dataset))
      .entries()
      .map(([id, { company, ticker }]) => [id, { stock: company ?? ticker, ticker }])
  )
  return (scorerId: number | null, filter: NewsFilter): IteratorObject<Item & { id: number }> =>
    readNews(store, dataset, { scorerId, revision: Number.MAX_SAFE_INTEGER }, filter).map((item) => ({
      id: item.id,
      ...(names.get(item.stockId) as Pick<Item, 'stock' | 'ticker'>),
      headline: item.headline,
      published: publicationText(item).slice(0, 16).replace('T', ' ')
    }))
}

/**
 * Scores each distinct text once. A slow scorer's results are looked up first, and stored batch by batch, so that a kill
 * loses one batch at most. `onBatch` hears how many texts were really evaluated.
 */
export async function featuresOf(
  store: Store,
  scorer: Scorer,
  items: Item[],
  onBatch: (evaluated: number) => void
): Promise<(Float32Array | null)[]> {
  const cache = scorer.slow ? scoreCache(store, saveScorer(store, scorer.facts)) : undefined
  const texts = items.map((item) => scorer.textOf(item))
  const known = new Map<string, Float32Array | null | undefined>(uniq(texts).map((text) => [text, cache?.get(text)]))
  for (const batch of chunk(
    [...known.keys()].filter((text) => !known.get(text)),
    scorer.batchSize
  )) {
    const results = await scorer.score(batch)
    batch.forEach((text, index) => known.set(text, results[index]))
    if (cache)
      transaction(store, () => results.forEach((features, index) => features && cache.set(batch[index], features)))
    onBatch(batch.length)
  }
  return texts.map((text) => known.get(text) ?? null)
}
