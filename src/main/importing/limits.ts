import { causeOf, UserError } from '@contract/errors'
import { grouped } from '@contract/wording'

const MB = 2 ** 20

const LIMITS = {
  /** Just under the longest string that JavaScript can hold. */
  fileBytes: { most: 500 * MB, says: 'is larger than 500 MB when unpacked. Split it into several files' },
  importBytes: { most: 4096 * MB, says: 'brings the import above 4 GB when unpacked. Import it in parts' },
  files: { most: 1e6, says: `brings the import above ${grouped(1e6)} files. Import it in parts` },
  cells: { most: 1e8, says: `has more than ${grouped(1e8)} cells. Split it into several files` },
  folderDepth: { most: 32, says: 'lies more than 32 folders deep. Move it up' },
  zipDepth: { most: 3, says: 'is a zip inside three others. Unpack it first' }
}

export function checkLimit(limit: keyof typeof LIMITS, amount: number, path: string): void {
  if (amount > LIMITS[limit].most) throw new UserError('too-large', `${path} ${LIMITS[limit].says}.`)
}

/** A parser's failure, as a message about the user's file. */
export const damaged =
  (path: string, format: string) =>
  (error: unknown): never => {
    if (error instanceof UserError) throw error
    const cause = causeOf(error) ?? (error instanceof Error ? error.message : String(error))
    throw new UserError('damaged', `${path} cannot be read as ${format} (${cause}). Save or download it again.`)
  }
