import { z } from 'zod'

export const failure = z.object({
  code: z.string(),
  /** A sentence that the user can act on. */
  message: z.string(),
  /** The option that settles it, where the user has a decision to make. */
  option: z.string().optional()
})
export type Failure = z.infer<typeof failure>

export class UserError extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly option?: string
  ) {
    super(message)
  }

  static from({ code, message, option }: Failure): UserError {
    return new UserError(code, message, option)
  }
}

/** Faults of the disk, by the system's or SQLite's code. Every write is all or nothing, so none of them loses what was saved. */
const DISK_FAULTS: [codes: RegExp, code: string, message: string][] = [
  [
    /^(ENOSPC|EDQUOT|EFBIG|SQLITE_(FULL|IOERR_(WRITE|SHMSIZE|SHMOPEN)))$/,
    'disk-full',
    'The disk is full or could not be written. What was saved is kept. Free some space, then try again or resume.'
  ],
  [
    /^(EACCES|EPERM|EROFS|SQLITE_(READONLY|CANTOPEN).*)$/,
    'no-access',
    'A file or folder is read-only or not yours. Nothing was changed. Check its permissions, or copy it elsewhere.'
  ],
  [
    /^SQLITE_(CORRUPT|NOTADB)/,
    'damaged-workspace',
    "The workspace's database is damaged, and has been left as it is. Restore a backup, or use another workspace."
  ],
  [
    /^SQLITE_BUSY/,
    'busy-workspace',
    'Another job has been writing to the workspace for a minute. Try again when it has finished.'
  ]
]

/** Work that stopped for one of these reasons can go on later. */
export const isPassing = ({ code }: Failure): boolean =>
  ['worker-died', 'disk-full', 'no-access', 'busy-workspace'].includes(code)

/** An error as it crosses a process border. */
export function toFailure(error: unknown): Failure {
  if (error instanceof UserError) return { code: error.code, message: error.message, option: error.option }
  if (error instanceof z.ZodError) {
    const [{ path, message }] = error.issues
    return {
      code: 'invalid-input',
      message: `The value for ${String(path.at(-1) ?? 'this')} is not allowed. ${message}.`
    }
  }
  const { code = '', path } = Object(error) as { code?: string; path?: string }
  const fault = DISK_FAULTS.find(([codes]) => codes.test(code))
  if (fault) return { code: fault[1], message: `${path ? `${path}: ` : ''}${fault[2]}` }
  return { code: 'unexpected', message: error instanceof Error ? error.message : String(error) }
}
