import { promisify } from 'node:util'
import { createGunzip, gunzip } from 'node:zlib'
import { checkLimit, damaged } from './limits'
import type { Source } from './source'

const ENDING = /\.gz(ip)?$/i
const SIGNATURE = Buffer.from([0x1f, 0x8b])

export const isGzip = (path: string): boolean => ENDING.test(path)

/** Counted, and none of it kept: the size that a gzip states covers only its last part, and wraps at 4 GB. */
async function unpackedSize(path: string, bytes: Buffer): Promise<number> {
  let size = 0
  for await (const chunk of createGunzip({ chunkSize: 2 ** 18 }).end(bytes) as AsyncIterable<Buffer>) {
    size += chunk.length
    checkLimit('fileBytes', size, path)
  }
  return size
}

/** The file inside, under the name that unpacking would give it. */
export async function gunzipped(source: Source): Promise<Source> {
  checkLimit('fileBytes', source.size, source.path)
  const path = source.path.replace(ENDING, '')
  const bytes = await source.read()
  // A browser may have unpacked it already, and pandas names a plain Parquet file .parquet.gzip.
  if (!bytes.subarray(0, 2).equals(SIGNATURE)) return { ...source, path }
  const refuse = damaged(source.path, 'gzip')
  const size = await unpackedSize(source.path, bytes).catch(refuse)
  const read = async () => promisify(gunzip)(await source.read(), { maxOutputLength: size + 1 }).catch(refuse)
  return { ...source, path, size, read }
}
