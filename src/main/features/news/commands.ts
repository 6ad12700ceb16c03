import { resolve } from 'node:path'
import type { Command } from 'commander'
import { UserError } from '@contract/errors'
import { scoreRequest, type ScorerSpec } from '@contract/scoring'
import { describeEstimate, describeScorer } from '@contract/summaries'
import { choice, toNumber } from '../../cli/options'
import { Session } from '../../cli/session'
import type { Store } from '../../store/database'
import { scorersOf } from './scorers'
import { estimateScoring, listModels, startDownload, startScoring } from './scoring'

interface Options {
  dataset: string
  model?: string
  words?: boolean
  endpoint?: string
  embeddings?: boolean
  distil?: string
  sample?: number
  limit?: number
  estimate?: boolean
}

/** Still to be checked against the schema, which also picks out the options that each kind of scorer has. */
function specOf(store: Store, options: Options): { kind: ScorerSpec['kind'] } & Record<string, unknown> {
  const { model, endpoint, distil, sample } = options
  const downloaded = listModels(store).filter(({ path }) => path)
  const pathOf = (name: string) => downloaded.find(({ key }) => key === name)?.path ?? resolve(name)
  const path = model ? pathOf(model) : downloaded.find(({ use }) => use === 'language')?.path
  if (!path && !endpoint && (distil || options.embeddings))
    throw new UserError('no-model', 'That needs a model.', 'model')
  if (options.words || (!path && !endpoint)) return { kind: 'words' }
  if (options.embeddings) return { kind: 'embedding', model: path }
  const teacher = endpoint
    ? ({ ...options, kind: 'endpoint', url: endpoint } as const)
    : ({ ...options, kind: 'local', model: path } as const)
  return distil ? { kind: 'distilled', teacher, encoder: pathOf(distil), sample } : teacher
}

export function addScoreCommands(program: Command): void {
  program
    .command('score')
    .description('score the news that this scorer has not scored yet; Ctrl+C pauses, and the same command goes on')
    .requiredOption('--dataset <name>')
    .option(
      '--model <path>',
      'a GGUF file or folder, a name from `models`, or the model of an endpoint (default: a downloaded model, or else the word list)'
    )
    .option('--words', 'use the built-in word list')
    .option(
      '--endpoint <url>',
      'send the headlines to this OpenAI-compatible server, with the key in CAUSALSTOCK_API_KEY'
    )
    .option('--embeddings', "store the model's embeddings in place of five scores; the model may be an ONNX encoder")
    .option('--distil <encoder>', 'let the model score a sample, and this ONNX encoder imitate it on the rest')
    .option('--sample <n>', 'the size of that sample (default: 2000)', toNumber)
    .addOption(choice('--answers <form>', "how the model answers; numbers are the paper's form", ['words', 'numbers']))
    .option('--with-time', 'put the publish time in the prompt, as the paper does')
    .option('--parallel <n>', 'items at once', toNumber)
    .option('--per-minute <n>', 'the most requests a minute to an endpoint', toNumber)
    .option('--limit <n>', 'stop after this many headlines', toNumber)
    .option('--estimate', 'time a few headlines and print what the job would need')
    .action(async (options: Options, command: Command) => {
      const session = new Session(command)
      const { workspace } = session
      const request = scoreRequest.parse({ ...options, scorer: specOf(workspace, options) })
      if (options.endpoint)
        session.note(`Headlines and company names will be sent to ${new URL(options.endpoint).host}.`)
      if (options.estimate) {
        const cost = await estimateScoring(workspace, request)
        return session.summary(cost, [describeEstimate(cost)])
      }
      const { notes } = await session.wait(startScoring(workspace, request))
      session.summary({ notes, scorers: scorersOf(workspace, request.dataset) }, notes)
    })

  program
    .command('scorers')
    .description("list what has scored a data set's news, the one that training would use first")
    .requiredOption('--dataset <name>')
    .action(({ dataset }: Options, command: Command) => {
      const session = new Session(command)
      const scorers = scorersOf(session.workspace, dataset)
      session.summary(
        scorers,
        scorers.length
          ? scorers.map((scorer) => `${scorer.id}: ${describeScorer(scorer)}`)
          : ['Nothing is scored yet. Try `score`.']
      )
    })

  program
    .command('models')
    .description('list the models on offer, or download one from Hugging Face')
    .option('--download <name>')
    .action(async ({ download }: { download?: string }, command: Command) => {
      const session = new Session(command)
      if (download) await session.wait(startDownload(session.workspace, download))
      const models = listModels(session.workspace)
      session.summary(
        models,
        models.map(
          ({ key, title, purpose, gigabytes, path }) =>
            `${key}: ${title}, ${gigabytes} GB. ${purpose}. ${path ?? 'Not downloaded'}`
        )
      )
    })
}
