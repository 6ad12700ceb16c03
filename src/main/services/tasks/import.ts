import { createWriteStream } from 'node:fs'
import { mkdtempDisposable } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { pick } from 'es-toolkit'
import { SCORE_NAMES } from '@contract/datasets'
import { UserError } from '@contract/errors'
import type { RepairRequest } from '@contract/health'
import { spellings, type DownloadRequest, type ImportRequest, type Preview } from '@contract/imports'
import type { ScorerFacts } from '@contract/scoring'
import { readDelivery } from '../../importing/delivery'
import { checkLimit } from '../../importing/limits'
import { Notes } from '../../importing/notes'
import { previewOf } from '../../importing/preview'
import { tickerMap } from '../../importing/tickers'
import { BENCHMARKS } from '../../market/benchmarks'
import { sampleMarket } from '../../market/sample'
import type { Store } from '../../store/database'
import { findDataset, insertTrueEdges } from '../../store/datasets'
import { readAnswers, saveAnswers } from '../../store/decisions'
import { listStocks } from '../../store/stocks'
import { addDelivery, addRepairs } from '../deliveries'
import { requireDataset } from '../market-data'
import type { TaskContext } from './context'
import { stopwatch } from './pace'

const broughtAlong = (label: string): ScorerFacts => ({
  kind: 'imported',
  label,
  width: SCORE_NAMES.length,
  provenance: { label }
})
const [FILE_SCORES, SAMPLE_SCORES] = [broughtAlong('Scores from the imported files'), broughtAlong('Simulated scores')]

/** The request, completed by what the data set remembers and what its benchmark is known to need. */
function completed(store: Store, request: ImportRequest) {
  const known = findDataset(store, request.dataset)
  const answers = readAnswers(store, known?.id ?? 0)
  const benchmark = request.benchmark ?? known?.benchmark ?? undefined
  const facts = benchmark && BENCHMARKS[benchmark]
  const options = {
    ...request,
    benchmark,
    exchange: request.exchange ?? facts?.exchange,
    columns: { ...answers.get('')?.columns, ...request.columns },
    map: { ...answers.get('')?.map, ...request.map }
  }
  return { known, answers, facts, options }
}

export function preview(request: ImportRequest, { store }: TaskContext): Promise<Preview> {
  const { options, facts } = completed(store, request)
  return previewOf(request.paths, options, facts?.home?.folder)
}

export async function importFiles(request: ImportRequest, context: TaskContext): Promise<void> {
  const [{ store }, notes, secondsLeft] = [context, new Notes(), stopwatch()]
  const { known, answers, facts, options } = completed(store, request)
  const stated = spellings.parse(request)
  const delivery = await readDelivery(request.paths, options, notes, {
    stocks: known && listStocks(store, known),
    within: facts?.home?.folder,
    remembered(signature) {
      const earlier = answers.get(signature) ?? {}
      for (const [question, answer] of Object.entries(spellings.parse(earlier)))
        if (!Object.hasOwn(stated, question)) notes.add('Answers remembered for files with these columns', answer)
      return { timezone: facts?.timezone, ...earlier }
    },
    onProgress: (read) =>
      context.report({ stage: 'Reading files', fraction: 0.8 * read, secondsLeft: secondsLeft(0.8 * read) })
  })

  context.report({ stage: 'Saving', fraction: 0.8 })
  const map = tickerMap({ ...facts?.newsNames, ...options.map })
  const terms = { ...options, map, exchange: request.exchange, usualExchange: facts?.exchange }
  context.commit(() => {
    const summary = addDelivery(store, delivery, { ...terms, scorer: FILE_SCORES, simulated: false }, notes)
    const { id } = requireDataset(store, request.dataset)
    saveAnswers(store, id, '', pick(request, ['columns', 'map']))
    for (const signature of delivery.signatures) saveAnswers(store, id, signature, stated)
    return [summary, ...notes.lines]
  })
}

export async function downloadBenchmark(request: DownloadRequest, context: TaskContext): Promise<void> {
  const { repository = '', revision } = BENCHMARKS[request.benchmark].home ?? {}
  const url = `${process.env.CAUSALSTOCK_GITHUB ?? 'https://github.com'}/${repository}/archive/${revision}.zip`
  await using folder = await mkdtempDisposable(join(tmpdir(), 'causalstock-'))
  const path = join(folder.path, `${request.benchmark}.zip`)
  async function* counting(pieces: AsyncIterable<Uint8Array>) {
    let bytes = 0
    for await (const piece of pieces) {
      checkLimit('importBytes', (bytes += piece.length), url)
      if (bytes % 2 ** 20 < piece.length) context.report({ stage: `Downloading: ${bytes >> 20} MB`, fraction: 0 })
      yield piece
    }
  }
  try {
    const { ok, status, body } = await fetch(url)
    if (!ok || !body) throw new Error(`it answered ${status}`)
    await pipeline(body, counting, createWriteStream(path))
  } catch (error) {
    const remedy = 'Try again, or download it yourself and import the zip.'
    throw new UserError('download', `${url} could not be downloaded: ${(error as Error).message}. ${remedy}`)
  }
  await importFiles({ ...request, paths: [path] }, context)
}

export function repair(request: RepairRequest, context: TaskContext): void {
  const [{ store }, notes] = [context, new Notes()]
  context.commit(() => [addRepairs(store, request, tickerMap(request.map ?? {}), notes), ...notes.lines])
}

export function importSample({ dataset }: { dataset: string }, context: TaskContext): void {
  const { store } = context
  const { delivery, truth } = sampleMarket()
  context.commit(() => {
    const isNew = !findDataset(store, dataset)
    const summary = addDelivery(store, delivery, { dataset, scorer: SAMPLE_SCORES, simulated: true }, new Notes())
    if (isNew) insertTrueEdges(store, requireDataset(store, dataset).id, truth)
    return [summary]
  })
}
