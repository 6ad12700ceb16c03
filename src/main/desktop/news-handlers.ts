import type { Handlers } from '@contract/calls'
import type { ScoreRequest, ScorerSpec } from '@contract/scoring'
import { correctScores, listNews, sentimentSeries } from '../services/news'
import { scorersOf } from '../services/scorers'
import { estimateScoring, listModels, pathsOf, startDownload, startScoring, tryHeadline } from '../services/scoring'
import { runInWorker } from '../services/worker-process'
import type { Workspace } from '../services/workspace'
import { lastInput } from '../store/jobs'
import type { FileDialogs } from './dialogs'
import { savedKey, saveKey } from './keychain'

export function createNewsHandlers(
  workspace: Workspace,
  dialogs: FileDialogs
): Pick<Handlers, Extract<keyof Handlers, `${'news' | 'scoring' | 'models'}.${string}`>> {
  const lastScorer = () => (lastInput(workspace, 'score') as ScoreRequest | undefined)?.scorer

  /** Checks that the user chose the scorer's files, now or for the last job, and returns the key that it needs. */
  function admit(spec: ScorerSpec): string | undefined {
    const last = lastScorer()
    const known = [...listModels(workspace).map(({ path }) => path), ...(last ? pathsOf(last) : [])]
    dialogs.requireChosen(pathsOf(spec).filter((path) => !known.includes(path)))
    const asked = spec.kind === 'distilled' ? spec.teacher : spec
    return asked.kind === 'endpoint' ? savedKey(asked.url) : undefined
  }

  return {
    'news.list': (input) =>
      input.search || input.score
        ? runInWorker({ task: 'searchNews', input, workspace: workspace.folder })
        : listNews(workspace, input).toArray(),
    'news.distributions': (input) => runInWorker({ task: 'distributions', input, workspace: workspace.folder }),
    'news.sentiment': (query) => sentimentSeries(workspace, query),
    'news.correct': (correction) => correctScores(workspace, correction),

    'scoring.scorers': ({ dataset }) => scorersOf(workspace, dataset),
    'scoring.lastUsed': () => lastScorer() ?? null,
    'scoring.estimate': (request) => estimateScoring(workspace, request, admit(request.scorer)),
    'scoring.start': (request) => startScoring(workspace, request, admit(request.scorer)),
    'scoring.try': (trial) => tryHeadline(workspace, trial, admit(trial.scorer)),
    'scoring.saveKey': ({ url, key }) => saveKey(url, key),

    'models.list': () => listModels(workspace),
    'models.download': ({ key }) => startDownload(workspace, key)
  }
}
