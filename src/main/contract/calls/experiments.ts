import { z } from 'zod'
import { experiment, experimentRequest, experimentResults } from '../experiments'
import { job } from '../jobs'
import { call, done } from './call'

const ofExperiment = experiment.pick({ name: true })

export const experimentCalls = {
  'experiments.list': call(
    z.object({}),
    z.object({ started: z.array(experiment), shipped: z.array(experiment.pick({ name: true, title: true })) })
  ),
  'experiments.start': call(experimentRequest, job),
  'experiments.resume': call(ofExperiment, job),
  'experiments.results': call(ofExperiment, experimentResults),
  'experiments.delete': call(ofExperiment, done)
}
