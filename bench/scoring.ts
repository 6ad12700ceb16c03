import { sampleCorrelation } from 'simple-statistics'
import { hasModels, MODELS, WITHOUT_MODELS } from '../scripts/test-models.ts'
import { hasArchive, type Sandbox } from './harness.ts'
import { startLlamaServer } from './llama-server.ts'
import { heldOutSentfin, importItems, type Labelled } from './sentfin.ts'
import { rounded, timed } from './timing.ts'

/** GGUF files, separated by commas. */
const CHOSEN = process.env.BENCH_MODELS?.split(',') ?? [MODELS.instruct]
const AGREEMENT_ITEMS = 500
/** A sentiment nearer to zero than this counts as neutral. Each was chosen on the odd-numbered headlines. */
const NEUTRAL_BELOW = { words: 0.25, model: 1 / 3 }

function isReady(): boolean {
  if (!hasModels || !hasArchive('sentfin'))
    console.log(`Skipped: ${hasModels ? "SEntFiN's archive is absent" : WITHOUT_MODELS}.`)
  return hasModels && hasArchive('sentfin')
}

function agreementWith(
  sandbox: Sandbox,
  dataset: string,
  items: Labelled[],
  options: string[],
  neutralBelow: number,
  from = 0
) {
  const { scorers } = sandbox.json<{ scorers: { id: number }[] }>('score', '--dataset', dataset, ...options)
  const newest = Math.max(...scorers.map(({ id }) => id))
  const rows = sandbox
    .table('export', 'scores', '--dataset', dataset, '--scorer', String(newest))
    .filter((row) => Number(row.ticker.slice(1)) >= from)
  const sentiments = rows.map((row) => Number(row.sentiment))
  const labels = rows.map((row) => items[Number(row.ticker.slice(1))].label)
  const right = sentiments.filter(
    (sentiment, index) => (Math.abs(sentiment) < neutralBelow ? 0 : Math.sign(sentiment)) === labels[index]
  )
  return {
    items: rows.length,
    'accuracy %': rounded((100 * right.length) / rows.length, 1),
    correlation: rounded(sampleCorrelation(sentiments, labels), 3)
  }
}

/** Each scorer's sentiment against the labels of SEntFiN's annotators. */
export function agreement(sandbox: Sandbox): void {
  if (!isReady()) return
  const all = heldOutSentfin(sandbox)
  const items = all
    .filter((_, index) => index % Math.floor(all.length / AGREEMENT_ITEMS) === 0)
    .slice(0, AGREEMENT_ITEMS)
  importItems(sandbox, 'sample', items)
  const table = { 'word list': agreementWith(sandbox, 'sample', items, ['--words'], NEUTRAL_BELOW.words) } as Record<
    string,
    object
  >
  for (const model of CHOSEN)
    table[model] = agreementWith(sandbox, 'sample', items, ['--model', model], NEUTRAL_BELOW.model)
  // The teacher's scores are cached by now. The student is judged on other headlines.
  const teaching = ['--model', CHOSEN[0], '--distil', MODELS.encoder]
  console.log(sandbox.run('score', '--dataset', 'sample', ...teaching))
  const taught = new Set(items.map(({ headline }) => headline))
  const others = all.filter(({ headline }) => !taught.has(headline))
  importItems(sandbox, 'sample', others, items.length)
  table.distilled = agreementWith(sandbox, 'sample', [...items, ...others], teaching, NEUTRAL_BELOW.model, items.length)
  console.table(table)
}

/** Items a second once started: the time for `count` more items, from the difference between a short job and a long one. */
function rate(sandbox: Sandbox, count: number, options: string[]): number {
  const job = (limit: number) =>
    timed(() => sandbox.run('score', '--dataset', 'all', '--limit', String(limit), ...options)).seconds
  const first = Math.ceil(count / 10)
  job(first)
  const short = job(first)
  return count / (job(first + count) - short)
}

/** The same model, prompt, items and threads each way. */
export async function scoring(sandbox: Sandbox): Promise<void> {
  if (!isReady()) return
  importItems(sandbox, 'all', heldOutSentfin(sandbox))
  const [model] = CHOSEN
  const rates: Record<string, number> = { CausalStock: rate(sandbox, 80, ['--model', model]) }
  rates.distilled = rate(sandbox, 5000, ['--model', model, '--distil', MODELS.encoder, '--sample', '60'])
  const servers: [string, number, number, string[]][] = [
    ['llama-server, 4 slots', 4, 60, []],
    ['llama-server, 8 slots', 8, 80, []],
    ['a fresh chat for each item', 1, 5, ['--no-cache-prompt', '--cache-ram', '0']]
  ]
  for (const [name, slots, count, options] of servers) {
    const server = await startLlamaServer(model, slots, ...options)
    try {
      rates[name] = rate(sandbox, count, ['--endpoint', server.url, '--model', name, '--parallel', String(slots)])
    } finally {
      server.stop()
    }
  }
  const rows = Object.entries(rates).map(([name, each]) => [
    name,
    { 'items a second': rounded(each), 'ours over it': rounded(rates.CausalStock / each, 3) }
  ])
  console.table(Object.fromEntries(rows))
}
