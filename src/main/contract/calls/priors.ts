import { z } from 'zod'
import { priorContent, priorEdit, priorName, priorVersion } from '../priors'
import { id } from '../values'
import { call, ofDataset } from './call'

export const priorCalls = {
  'priors.list': call(ofDataset, z.array(priorVersion)),
  'priors.history': call(priorName, z.array(priorVersion)),
  'priors.read': call(priorName.extend({ version: id.optional() }), priorContent),
  'priors.save': call(priorEdit, priorVersion),
  'priors.import': call(priorName.extend({ file: z.string() }), priorVersion)
}
