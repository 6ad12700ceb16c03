import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { UserError } from '@contract/errors'
import type { Job } from '@contract/jobs'
import type { CatalogueModel, ScoringCost, ScoreRequest, HeadlineRequest } from '@contract/scoring'
import type { Workspace } from '../../jobs/queue'
import { runInWorker } from '../../jobs/worker-process'
import { CATALOGUE } from '../../scoring/catalogue'
import type { Store } from '../../store/database'
import { requireDataset } from '../data/market-data'

export const modelFolder = ({ folder }: Store, key: string): string => join(folder, 'models', key)

export function listModels(store: Store): CatalogueModel[] {
  return Object.entries(CATALOGUE).map(([key, { title, purpose, use, gigabytes, files }]) => {
    const folder = modelFolder(store, key)
    return {
      key,
      title,
      purpose,
      use,
      gigabytes,
      path: files.every((file) => existsSync(join(folder, file))) ? folder : null
    }
  })
}

export function startDownload({ jobs }: Workspace, key: string): Job {
  if (!Object.hasOwn(CATALOGUE, key))
    throw new UserError('no-such-model', `There is no model ${key}. Choose from ${Object.keys(CATALOGUE).join(', ')}.`)
  return jobs.submit('download', CATALOGUE[key].title, { key })
}

/** Cancelling the job pauses it: starting it again goes on with what is left. `key` is never stored. */
export function startScoring(workspace: Workspace, request: ScoreRequest, key?: string): Job {
  const { name, news } = requireDataset(workspace, request.dataset)
  if (!news) throw new UserError('no-news', `"${name}" has no headlines. Import some first.`)
  return workspace.jobs.submit('score', name, request, { key })
}

export const estimateScoring = ({ folder }: Store, input: ScoreRequest, key?: string): Promise<ScoringCost> =>
  runInWorker({ task: 'scoringCost', input, workspace: folder, key })

export const tryHeadline = (
  { folder }: Store,
  input: HeadlineRequest,
  key?: string
): Promise<{ label: string; scores: number[] }> => runInWorker({ task: 'headline', input, workspace: folder, key })
