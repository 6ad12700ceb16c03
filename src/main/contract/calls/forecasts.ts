import { z } from 'zod'
import {
  dayRequest,
  explainRequest,
  explanation,
  forecastRequest,
  forecasts,
  journalEntry,
  spread,
  whatIf,
  whatIfRequest
} from '../forecasts'
import { call, ofDataset } from './call'

export const forecastCalls = {
  'forecasts.list': call(forecastRequest, forecasts),
  'forecasts.spread': call(dayRequest, spread),
  'forecasts.explain': call(explainRequest, explanation),
  'forecasts.whatIf': call(whatIfRequest, whatIf),
  'forecasts.journal': call(ofDataset, z.array(journalEntry))
}
