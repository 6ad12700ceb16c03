import { z } from 'zod'
import { describeIssue, plainMessage } from './validation'

z.config({ customError: plainMessage })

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

/** The system's reasons, in words. */
const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  ENOTDIR: 'part of the path is a file, where a folder is needed',
  EEXIST: 'a file is in the way',
  EISDIR: 'it is a folder, where a file is needed',
  ELOOP: 'its links lead in a circle',
  ENAMETOOLONG: 'the name is too long',
  EACCES: 'it is read-only or not yours',
  EPERM: 'it is read-only or not yours',
  EROFS: 'the disk is read-only',
  ENOSPC: 'the disk is full',
  EDQUOT: 'your share of the disk is full',
  EFBIG: 'the file is larger than the system allows',
  EPIPE: 'its reader stopped early',
  EBUSY: 'another program is using it',
  EMFILE: 'too many files are open',
  EIO: 'the disk reported a fault'
}

/** Why a call to the system failed. Nothing for any other kind of error. */
export function causeOf(error: unknown): string | undefined {
  const { code = '', syscall } = Object(error) as { code?: string; syscall?: string }
  return CAUSES[code] ?? (syscall && `the system refused, with the code ${code}`)
}

export const isDiskFull = (error: unknown): boolean => toFailure(error).code === 'disk-full'

/** Work that stopped for one of these reasons can go on later. */
export const isPassing = ({ code }: Failure): boolean =>
  ['worker-died', 'disk-full', 'no-access', 'busy-workspace'].includes(code)

/** An error as it crosses a process border. */
export function toFailure(error: unknown): Failure {
  if (error instanceof UserError) return { code: error.code, message: error.message, option: error.option }
  if (error instanceof z.ZodError) return { code: 'invalid-input', message: describeIssue(error.issues[0]) }
  const { code = '', path } = Object(error) as { code?: string; path?: string }
  const fault = DISK_FAULTS.find(([codes]) => codes.test(code))
  if (fault) return { code: fault[1], message: `${path ? `${path}: ` : ''}${fault[2]}` }
  const cause = causeOf(error)
  if (cause)
    return { code: 'bad-path', message: `${path ?? 'A file'} cannot be used: ${cause}. Check the path and try again.` }
  return { code: 'unexpected', message: error instanceof Error ? error.message : String(error) }
}
