import { z } from 'zod'
import { experiment, tableFormat } from './experiments'
import { forecastRequest } from './forecasts'
import { graphRequest } from './graphs'
import { priorName } from './priors'
import { portfolioRules } from './results'
import { newsQuery } from './scoring'
import { name } from './values'

/** The portfolio is shown both as it could be traded and by the paper's convention. */
export const reportRequest = graphRequest
  .pick({ run: true, fdr: true })
  .extend({ kind: z.literal('report'), ...portfolioRules.shape })
export type ReportRequest = z.infer<typeof reportRequest>

export const exportRequest = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('prices'), dataset: name }),
  newsQuery.omit({ page: true }).extend({ kind: z.literal('news') }),
  graphRequest.extend({ kind: z.enum(['graph', 'graphml']) }),
  forecastRequest.extend({ kind: z.literal('forecast') }),
  priorName.extend({ kind: z.literal('prior') }),
  z.object({ kind: tableFormat, experiment: experiment.shape.name }),
  reportRequest,
  z.object({ kind: z.literal('onnx'), run: name })
])
export type ExportRequest = z.infer<typeof exportRequest>
