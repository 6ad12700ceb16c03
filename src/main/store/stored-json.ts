import { attempt } from 'es-toolkit'
import type { z } from 'zod'
import { UserError } from '@contract/errors'

export const damagedRecord = (what: string, cause: string): UserError =>
  new UserError(
    'damaged-workspace',
    `The workspace's record of ${what} is damaged (${cause}), and has been left as it is. Restore a backup.`
  )

/** Reads JSON that the workspace holds. `what` completes "The workspace's record of …". */
export function parseStored<Schema extends z.ZodType>(schema: Schema, json: string, what: string): z.output<Schema> {
  const [unreadable, value] = attempt((): unknown => JSON.parse(json))
  if (unreadable) throw damagedRecord(what, 'it cannot be read')
  const parsed = schema.safeParse(value)
  if (parsed.success) return parsed.data
  const [{ path, message }] = parsed.error.issues
  throw damagedRecord(what, path.length ? `${path.join('.')}: ${message}` : message)
}
