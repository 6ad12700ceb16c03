import { writeFileSync } from 'node:fs'
import { Socket } from 'node:net'
import type { Writable } from 'node:stream'
import { causeOf } from '@contract/errors'

function giveUp(error: NodeJS.ErrnoException): never {
  // A reader such as `head` may stop early, which is no failure.
  if (error.code === 'EPIPE') process.exit(0)
  console.error(`Error: The output is incomplete: ${causeOf(error) ?? 'it could not be written'}.`)
  process.exit(1)
}

/** Makes the command fail unless all that it prints arrives. */
export function guardStandardOutput(): void {
  const output: Writable = process.stdout
  output.on('error', giveUp)
  if (output instanceof Socket) return
  // To a file, Node makes one call for each chunk, and overlooks that a disk that is filling took only part of it.
  output._write = (chunk: Buffer, _, done) => {
    try {
      writeFileSync(process.stdout.fd, chunk)
    } catch (error) {
      giveUp(error as NodeJS.ErrnoException)
    }
    done()
  }
}
