import { basename } from 'node:path'
import { pick } from 'es-toolkit'
import { SCORE_NAMES, type UndoRequest } from '@contract/datasets'
import { toFailure } from '@contract/errors'
import type { RepairRequest } from '@contract/health'
import { spellings, type ImportRequest, type Preview } from '@contract/imports'
import type { ScorerFacts } from '@contract/scoring'
import { counted } from '@contract/wording'
import { readDelivery, type Background } from '../../importing/delivery'
import { Notes } from '../../importing/notes'
import { previewOf } from '../../importing/preview'
import { tickerMap } from '../../importing/tickers'
import type { TaskContext } from '../../jobs/context'
import { stopwatch } from '../../jobs/pace'
import { BENCHMARKS } from '../../market/benchmarks'
import { sampleMarket } from '../../market/sample'
import type { Store } from '../../store/database'
import { findDataset, insertTrueEdges } from '../../store/datasets'
import { readAnswers, saveAnswers } from '../../store/decisions'
import { listStocks } from '../../store/stocks'
import { addDelivery, addRepairs } from './deliveries'
import { requireDataset } from './market-data'
import { destinationsOf, placeDelivery } from './placement'
import { StockUpdates } from './stock-updates'
import { undoVersion } from './versions'

const broughtAlong = (label: string): ScorerFacts => ({
  kind: 'imported',
  label,
  width: SCORE_NAMES.length,
  provenance: { label }
})
const FILE_SCORES = broughtAlong('Scores from the imported files')
const SAMPLE_SCORES = broughtAlong('Simulated scores')

/** The window's preview reads no more than this in full. */
const QUICK_BYTES = 100 * 2 ** 20

/** The request, completed by what the data set remembers and what its benchmark is known to need. */
function completed(store: Store, request: ImportRequest, notes: Notes) {
  const known = findDataset(store, request.dataset)
  const answers = readAnswers(store, known?.id ?? 0)
  const benchmark = request.benchmark ?? known?.benchmark ?? undefined
  const facts = benchmark && BENCHMARKS[benchmark]
  const stated = spellings.parse(request)
  const options = {
    ...request,
    benchmark,
    exchange: request.exchange ?? facts?.exchange,
    columns: { ...answers.get('')?.columns, ...request.columns }
  }
  const background: Background = {
    stocks: known && listStocks(store, known),
    within: facts?.home?.folder,
    rememberedMap: answers.get('')?.map,
    remembered(signature) {
      const earlier = answers.get(signature) ?? {}
      for (const [question, answer] of Object.entries(spellings.parse(earlier))) {
        const now = stated[question as keyof typeof stated]
        if (!now) notes.add('Answers remembered for files with these columns', answer)
        else if (now !== answer)
          notes.add(
            'Answers that differ from earlier ones for these columns',
            `${now}, not ${answer}`,
            'What was read the other way stays until its import is undone.'
          )
      }
      return { timezone: facts?.timezone, ...earlier }
    }
  }
  const map = tickerMap({ ...facts?.newsNames, ...background.rememberedMap, ...request.map })
  const terms = { ...options, map, exchange: request.exchange, usualExchange: facts?.exchange }
  return { known, stated, options, background, terms }
}

/** Reads everything and works out where it would go, as the import does, and stores nothing. */
export async function rehearse(request: ImportRequest, { store }: TaskContext) {
  const notes = new Notes()
  const { known, options, background, terms } = completed(store, request, notes)
  const delivery = await readDelivery(request.paths, options, notes, background)
  const stocks = new StockUpdates(store, known ?? { id: 0, version: 0 }, notes)
  placeDelivery(delivery, stocks, terms, notes)
  return { destinations: destinationsOf(delivery, stocks), notes: notes.lines }
}

export async function preview(request: ImportRequest, context: TaskContext): Promise<Preview> {
  const { options, background } = completed(context.store, request, new Notes())
  const { bytes, ...sample } = await previewOf(request.paths, options, background)
  const untried = { ...sample, destinations: null, notes: [] }
  if (bytes > QUICK_BYTES) return untried
  try {
    return { ...sample, ...(await rehearse(request, context)) }
  } catch (error) {
    return { ...untried, obstacle: toFailure(error) }
  }
}

export async function importFiles(request: ImportRequest, context: TaskContext): Promise<void> {
  const { store } = context
  const notes = new Notes()
  const secondsLeft = stopwatch()
  const { known, stated, options, background, terms } = completed(store, request, notes)
  // A kind alone brings no real data to a simulated market.
  const simulated = !request.paths.length && Boolean(known?.simulated)
  const delivery = await readDelivery(request.paths, options, notes, {
    ...background,
    onProgress: (read) =>
      context.report({ stage: 'Reading files', fraction: 0.8 * read, secondsLeft: secondsLeft(0.8 * read) })
  })

  context.report({ stage: 'Saving', fraction: 0.8 })
  const kinds = Object.entries(request.kinds ?? {}).map(([ticker, kind]) => `${ticker} as ${kind}`)
  const [first, ...others] = request.paths.length ? request.paths.map((path) => basename(path)) : kinds
  const source = first + (others.length ? ` and ${counted(others.length, 'other')}` : '')
  context.commit(() => {
    const summary = addDelivery(store, delivery, { ...terms, source, scorer: FILE_SCORES, simulated }, notes)
    const { id } = requireDataset(store, request.dataset)
    saveAnswers(store, id, '', pick(request, ['columns', 'map']))
    for (const signature of delivery.signatures) saveAnswers(store, id, signature, stated)
    return [summary, ...notes.lines]
  })
}

export function repair(request: RepairRequest, context: TaskContext): void {
  const { store } = context
  const notes = new Notes()
  context.commit(() => [addRepairs(store, request, tickerMap(request.map ?? {}), notes), ...notes.lines])
}

export function undo(request: UndoRequest, context: TaskContext): void {
  context.commit(() => [undoVersion(context.store, request)])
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
