import { SCORE_NAMES, type ImportRequest } from '@contract/datasets'
import type { ScorerFacts } from '@contract/scoring'
import { readDelivery } from '../../importing/delivery'
import { Notes } from '../../importing/notes'
import { BENCHMARKS } from '../../market/benchmarks'
import { sampleMarket } from '../../market/sample'
import { findDataset, insertTrueEdges } from '../../store/datasets'
import { addDelivery } from '../deliveries'
import { requireDataset } from '../market-data'
import type { TaskContext } from './context'

const broughtAlong = (label: string): ScorerFacts => ({
  kind: 'imported',
  label,
  width: SCORE_NAMES.length,
  provenance: { label }
})
const [FILE_SCORES, SAMPLE_SCORES] = [broughtAlong('Scores from the imported files'), broughtAlong('Simulated scores')]

export function importFiles({ dataset, paths, ...stated }: ImportRequest, context: TaskContext): void {
  const { store } = context
  const benchmark = stated.benchmark ?? findDataset(store, dataset)?.benchmark ?? undefined
  const facts = benchmark && BENCHMARKS[benchmark]
  const options = {
    ...stated,
    timezone: stated.timezone ?? facts?.timezone,
    exchange: stated.exchange ?? facts?.exchange
  }
  const notes = new Notes()
  const began = performance.now()
  const delivery = readDelivery(paths, options, notes, (read) => {
    const secondsLeft = ((performance.now() - began) / 1000) * (1 / read - 1)
    context.report({ stage: 'Reading files', fraction: 0.8 * read, secondsLeft })
  })

  context.report({ stage: 'Saving', fraction: 0.8 })
  const terms = {
    dataset,
    benchmark,
    exchange: stated.exchange,
    usualExchange: facts?.exchange,
    scorer: FILE_SCORES,
    simulated: false
  }
  context.commit(() => [addDelivery(store, delivery, terms, notes), ...notes.lines])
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
