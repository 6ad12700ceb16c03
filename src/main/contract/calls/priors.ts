import { z } from 'zod'
import { importOptions } from '../imports'
import { priorContent, priorEdit, priorName, priorVersion } from '../priors'
import { id } from '../values'
import { call, ofDataset } from './call'

/** What the import of a prior may have to ask. */
export const priorSpellings = importOptions.pick({ encoding: true, dateOrder: true, decimal: true })
export type PriorSpellings = z.infer<typeof priorSpellings>

export const priorCalls = {
  'priors.list': call(ofDataset, z.array(priorVersion)),
  'priors.history': call(priorName, z.array(priorVersion)),
  'priors.read': call(priorName.extend({ version: id.optional() }), priorContent),
  'priors.save': call(priorEdit, priorVersion),
  'priors.import': call(priorName.extend({ file: z.string(), ...priorSpellings.shape }), priorVersion)
}
