import { z } from 'zod'
import { experiment, experimentRequest, experimentResults } from '../experiments'
import { job } from '../jobs'
import { name } from '../values'
import { call, done } from './call'

export const experimentCalls = {
  'experiments.list': call(
    z.object({}),
    z.object({ started: z.array(experiment), shipped: z.array(experiment.pick({ name: true, title: true })) })
  ),
  'experiments.start': call(experimentRequest, job),
  'experiments.resume': call(z.object({ name }), job),
  'experiments.results': call(z.object({ name }), experimentResults),
  'experiments.delete': call(z.object({ name }), done)
}
