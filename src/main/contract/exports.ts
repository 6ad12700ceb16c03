import { z } from 'zod'
import { tableFormat } from './experiments'
import { forecastRequest } from './forecasts'
import { graphRequest } from './graphs'
import { priorName } from './priors'
import { newsQuery } from './scoring'
import { name } from './values'

export const exportRequest = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('prices'), dataset: name }),
  newsQuery.omit({ page: true }).extend({ kind: z.literal('news') }),
  graphRequest.extend({ kind: z.enum(['graph', 'graphml']) }),
  forecastRequest.extend({ kind: z.literal('forecast') }),
  priorName.extend({ kind: z.literal('prior') }),
  z.object({ kind: tableFormat, experiment: name }),
  z.object({ kind: z.enum(['report', 'onnx']), run: name })
])
export type ExportRequest = z.infer<typeof exportRequest>
