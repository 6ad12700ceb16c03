import { createHash } from 'node:crypto'
import { existsSync, statSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { crc32 } from 'node:zlib'
import { mapValues, memoize, pick, range, sum } from 'es-toolkit'
import type { Dataset } from '@contract/datasets'
import { UserError } from '@contract/errors'
import { experimentFile, type DatasetSpec, type ExperimentFile, type ExperimentRequest } from '@contract/experiments'
import { version } from '../../../../package.json'
import type { Cell } from '../../experiments/cell'
import { shippedExperiments } from '../../experiments/shipped'
import { variantsOf } from '../../experiments/variants'
import { BENCHMARKS } from '../../market/benchmarks'
import { toBlob, type Store } from '../../store/database'
import { listDatasets } from '../../store/datasets'
import type { ExperimentPlan } from '../../store/experiments'
import { readNews } from '../../store/news'
import { latestRevision } from '../../store/scores'
import { marketData } from '../data/market-data'
import { splitOf } from '../data/split'
import { rankedScorers } from '../news/scorers'
import { newsFor, subsetOf } from '../runs/new-run'

const LIMITS = { bytes: 2 ** 20, cells: 20_000 }

async function readExperiment(path: string): Promise<ExperimentFile> {
  const own = shippedExperiments().find(({ name }) => name === path)
  if (own) return own
  if (!existsSync(path)) {
    const names = shippedExperiments().map(({ name }) => name)
    throw new UserError('no-such-file', `${path} is neither a file nor one of ${names.join(', ')}.`)
  }
  if (statSync(path).size > LIMITS.bytes)
    throw new UserError('too-large', `${path} is larger than 1 MB, so it is no experiment.`)
  const { decode } = await import('../../importing/formats/text')
  const { parsed } = await import('../../importing/formats/json')
  const { data, error } = experimentFile.safeParse(parsed(decode(path, await readFile(path)), path, 'JSON'))
  if (data) return data
  throw new UserError(
    'bad-experiment',
    `${path}, at ${error.issues[0].path.join('.') || 'the top'}: ${error.issues[0].message}.`
  )
}

function narrowed(file: ExperimentFile, { dataset, models, seeds }: ExperimentRequest): ExperimentFile {
  const unknown = models?.find((model) => !Object.hasOwn(file.models, model))
  if (unknown)
    throw new UserError(
      'no-such-model',
      `${file.name} has no model "${unknown}". It has: ${Object.keys(file.models).join(', ')}.`
    )
  const atMost = <Spec extends { seeds?: number }>(spec: Spec) => ({
    ...spec,
    seeds: seeds && spec.seeds ? Math.min(seeds, spec.seeds) : spec.seeds
  })
  return {
    ...file,
    name: [
      file.name,
      dataset && `on ${dataset}`,
      models && `(${models.length} of ${Object.keys(file.models).length} models)`
    ]
      .filter(Boolean)
      .join(' '),
    seeds: seeds ?? file.seeds,
    datasets: dataset ? [{ name: dataset }] : file.datasets.map(atMost),
    models: mapValues(models ? pick(file.models, models) : file.models, atMost)
  }
}

const digestOf = (...parts: (Buffer | string)[]): string =>
  parts
    .reduce((hash, part) => hash.update(part), createHash('sha256'))
    .digest('hex')
    .slice(0, 24)

function cellsOn(
  store: Store,
  file: ExperimentFile,
  spec: DatasetSpec,
  dataset: Dataset,
  subset: ExperimentRequest['subset'],
  notes: Set<string>
): Cell[] {
  const data = marketData(store, dataset)
  const benchmark = dataset.benchmark ? BENCHMARKS[dataset.benchmark] : undefined
  const tickers = subset?.dataset === dataset.name ? subsetOf(store, dataset, subset.stocks) : data.tickers
  // To name every stock is to name none.
  const stocks = tickers.length < data.tickers.length ? tickers : undefined
  const chosen = stocks?.map((ticker) => data.indexOf(ticker)) ?? range(data.stocks.length)
  const series = chosen.map((stock) => data.series[stock])
  const split = splitOf(store, dataset, { ...spec, stocks })
  const market = chosen
    .map((stock) => data.stocks[stock])
    .map(({ id, ticker, kind, delistedOn, exchange, sector }) => [
      ticker,
      kind,
      delistedOn,
      exchange,
      sector,
      data.decisions.get(id)?.map(({ day, action }) => [day, action])
    ])
  const prices = digestOf(JSON.stringify(market), ...series.map(toBlob))
  const scorers = rankedScorers(store, dataset)
  const newsDigest = memoize((scorerId: number) => {
    // A sum, so that the order of import does not matter.
    let total = 0
    for (const { publishedAt, features } of readNews(
      store,
      dataset,
      { scorerId, revision: latestRevision(store) },
      { scored: true, afterId: 0 }
    ))
      total += crc32(toBlob(features as Float32Array), (publishedAt % 2 ** 31) >>> 0)
    return total
  })

  return Object.entries(file.models).flatMap(([model, modelSpec]) => {
    const wanted = (modelSpec.news ?? file.news)?.toLowerCase()
    const named = scorers.find(({ kind, label }) => `${kind} ${label}`.toLowerCase().includes(wanted ?? ''))
    if (wanted && wanted !== 'none' && !named && (dataset.news || modelSpec.news)) {
      notes.add(`Left out on ${spec.name}, which no scorer like "${wanted}" has scored: ${model}.`)
      return []
    }
    const { scorerId, warnings } = newsFor(
      store,
      dataset,
      split,
      wanted === 'none' ? 'none' : wanted ? named?.id : undefined
    )
    for (const warning of warnings) notes.add(`${spec.name}: ${warning}`)
    const scorer = scorers.find(({ id }) => id === scorerId)
    const shared = { split, walk: spec.walk ?? null, band: file.band && Boolean(benchmark) }
    const source = {
      id: dataset.id,
      version: dataset.version,
      scorerId,
      revision: latestRevision(store),
      stocks,
      priceRules: 'current' as const
    }
    const seeds = Math.min(modelSpec.seeds ?? file.seeds, spec.seeds ?? Infinity)
    return variantsOf(modelSpec, benchmark?.paperFeatures).flatMap(({ setting, settings }) =>
      range(1, seeds + 1).map((seed) => ({
        key: digestOf(JSON.stringify([version, prices, scorer && newsDigest(scorer.id), settings, shared, seed])),
        ...{ dataset: spec.name, model, setting, news: scorer?.label ?? 'none', seed, settings, source, ...shared }
      }))
    )
  })
}

/** Every cell of an experiment, on the data as they are now. */
export async function planExperiment(store: Store, request: ExperimentRequest): Promise<ExperimentPlan> {
  const file = narrowed(await readExperiment(request.file), request)
  const known = listDatasets(store)
  const notes = new Set<string>()
  const tries = Object.values(file.models).map(({ grid = {}, seeds }) =>
    Object.values(grid).reduce((count, { length }) => count * length, seeds ?? file.seeds)
  )
  if (sum(tries) * file.datasets.length > LIMITS.cells)
    throw new UserError('too-large', `${file.name} has more than ${LIMITS.cells} cells. Split it.`)
  const cells = file.datasets.flatMap((spec) => {
    const dataset =
      known.find(({ name }) => name === spec.name) ?? known.find(({ benchmark }) => benchmark === spec.name)
    if (!dataset) notes.add(`Left out for not being in the workspace: ${spec.name}.`)
    return dataset ? cellsOn(store, file, spec, dataset, request.subset, notes) : []
  })
  if (cells.length) return { file, cells, notes: [...notes] }
  throw new UserError(
    'nothing-to-run',
    `${file.name} has nothing to run. ${[...notes].join(' ')} Import or download the data, or name another data set.`,
    'dataset'
  )
}
