import { z } from 'zod'

export const id = z.int().positive()
export const name = z.string().trim().min(1, 'a name cannot be empty').max(100)
export const isoDate = z.iso.date()
export const floats = z.custom<Float32Array>((value) => value instanceof Float32Array)
export const doubles = z.custom<Float64Array>((value) => value instanceof Float64Array)
export const interval = z.tuple([z.number(), z.number()])
/** Both ends are included. */
export const dateRange = z.object({ from: isoDate, to: isoDate })
export type DateRange = z.infer<typeof dateRange>
