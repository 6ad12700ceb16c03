import type { Handlers } from '@contract/calls'
import type { ScorerSpec } from '@contract/scoring'
import type { FileDialogs } from '../../desktop/dialogs'
import { savedKey, saveKey } from '../../desktop/keychain'
import type { Workspace } from '../../jobs/queue'
import { correctScores } from './news'
import { lastRecipe, pathsOf } from './recipes'
import { estimateScoring, listModels, startDownload, startScoring, tryHeadline } from './scoring'

export function createNewsHandlers(workspace: Workspace, dialogs: FileDialogs) {
  /** Checks that the user chose the scorer's files, now or for the last scoring, and returns the key that it needs. */
  function admit(spec: ScorerSpec): string | undefined {
    const last = lastRecipe(workspace)
    const known = [...listModels(workspace).map(({ path }) => path), ...(last ? pathsOf(last) : [])]
    dialogs.requireChosen(pathsOf(spec).filter((path) => !known.includes(path)))
    const asked = spec.kind === 'distilled' ? spec.teacher : spec
    return asked.kind === 'endpoint' ? savedKey(asked.url) : undefined
  }

  return {
    'news.correct': (correction) => correctScores(workspace, correction),

    'scoring.lastUsed': () => lastRecipe(workspace),
    'scoring.estimate': (request) => estimateScoring(workspace, request, admit(request.scorer)),
    'scoring.start': (request) => startScoring(workspace, request, admit(request.scorer)),
    'scoring.try': (request) => tryHeadline(workspace, request, admit(request.scorer)),
    'scoring.saveKey': ({ url, key }) => saveKey(url, key),

    'models.list': () => listModels(workspace),
    'models.download': ({ key }) => startDownload(workspace, key)
  } satisfies Partial<Handlers>
}
