import { createHash } from 'node:crypto'
import { createReadStream } from 'node:fs'
import { pipeline } from 'node:stream/promises'

export async function fileDigest(path: string, digest = createHash('sha256')): Promise<string> {
  await pipeline(createReadStream(path, { highWaterMark: 2 ** 22 }), digest)
  return digest.digest('hex')
}
