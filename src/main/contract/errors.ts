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
  return { code: 'unexpected', message: error instanceof Error ? error.message : String(error) }
}
