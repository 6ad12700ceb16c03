import { z } from 'zod'
import { name } from '../values'

export const nothing = z.undefined()
export const done = z.void()
export const ofDataset = z.object({ dataset: name })

export const call = <Input extends z.ZodType, Output extends z.ZodType>(input: Input, output: Output) => ({
  input,
  output
})
