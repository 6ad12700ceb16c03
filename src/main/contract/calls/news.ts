import { z } from 'zod'
import { job } from '../jobs'
import {
  catalogueModel,
  correction,
  datasetScorer,
  distributions,
  scoringCost,
  listedItem,
  newsQuery,
  scoreRequest,
  scorerSpec,
  sentimentSeries,
  headlineRequest
} from '../scoring'
import { call, done, nothing, ofDataset } from './call'

export const newsCalls = {
  'news.list': call(newsQuery.required({ page: true }), z.array(listedItem)),
  'news.distributions': call(newsQuery, distributions),
  'news.sentiment': call(newsQuery.required({ ticker: true }), sentimentSeries),
  'news.correct': call(correction, done),

  'scoring.scorers': call(ofDataset, z.array(datasetScorer)),
  'scoring.lastUsed': call(nothing, scorerSpec.nullable()),
  'scoring.estimate': call(scoreRequest, scoringCost),
  'scoring.start': call(scoreRequest, job),
  'scoring.try': call(headlineRequest, z.object({ label: z.string(), scores: z.array(z.number()) })),
  'scoring.saveKey': call(z.object({ url: z.url(), key: z.string().trim() }), done),
  'models.list': call(nothing, z.array(catalogueModel)),
  'models.download': call(z.object({ key: z.string() }), job)
}
