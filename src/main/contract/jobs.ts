import { z } from 'zod'
import { failure } from './errors'
import { id } from './values'

const progress = z.object({
  /** What the job is doing now. */
  stage: z.string(),
  fraction: z.number(),
  secondsLeft: z.number().optional()
})
export type Progress = z.infer<typeof progress>

export const job = z.object({
  id,
  kind: z.enum([
    'import',
    'benchmark',
    'repair',
    'undo',
    'sample',
    'download',
    'score',
    'train',
    'weigh',
    'experiment',
    'backup',
    'remove'
  ]),
  /** The name of the data set or run that it works on. */
  subject: z.string(),
  status: z.enum(['queued', 'running', 'succeeded', 'failed', 'cancelled', 'interrupted']),
  createdAt: z.string(),
  progress: progress.optional(),
  /** What the user should know about the steps that succeeded. */
  notes: z.array(z.string()),
  failure: failure.optional()
})
export type Job = z.infer<typeof job>

export const isActive = ({ status }: Job): boolean => status === 'queued' || status === 'running'
