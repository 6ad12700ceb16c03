import { createHash } from 'node:crypto'
import { existsSync, mkdirSync, renameSync, rmSync, statSync } from 'node:fs'
import { open } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { sumBy } from 'es-toolkit'
import { z } from 'zod'
import { UserError } from '@contract/errors'
import type { Entry } from './catalogue'
import { fileDigest } from './file-digest'

/** A large file has the SHA-256 of its content, and a small one only git's id for it. */
const hubFile = z.object({
  path: z.string(),
  size: z.number(),
  oid: z.string(),
  lfs: z.object({ oid: z.string() }).optional()
})
type HubFile = z.infer<typeof hubFile>

const broken = (cause: string) =>
  new UserError('download', `${cause}. Try again, and the download will go on where it stopped.`)

async function request(url: string, headers = {}): Promise<Response> {
  const response = await fetch(url, { headers }).catch(() =>
    Promise.reject(broken(`${new URL(url).host} could not be reached`))
  )
  if (response.ok) return response
  throw new UserError(
    'download',
    `${url} answered ${response.status}. Try again later, or get the model yourself and choose its file.`
  )
}

async function matches(path: string, { size, oid, lfs }: HubFile): Promise<boolean> {
  return lfs
    ? (await fileDigest(path)) === lfs.oid
    : (await fileDigest(path, createHash('sha1').update(`blob ${size}\0`))) === oid
}

async function fetchRest(url: string, partial: string, size: number, onBytes: (held: number) => void): Promise<void> {
  let held = statSync(partial, { throwIfNoEntry: false })?.size ?? 0
  if (held >= size) return
  const response = await request(url, held ? { range: `bytes=${held}-` } : {})
  // A server may ignore the range and send it all.
  if (response.status !== 206) held = 0
  const file = await open(partial, held ? 'a' : 'w')
  try {
    const reader = (response.body as ReadableStream<Uint8Array>).getReader()
    while (held < size) {
      const { value } = await reader.read().catch(() => ({ value: undefined }))
      if (!value) throw broken('The connection was lost')
      await file.appendFile(value)
      onBytes((held += value.length))
    }
  } finally {
    await file.close()
  }
}

/** A file appears under its own name only once it has the hash that the hub gives. */
export async function downloadModel(
  hub: string,
  { repository, files }: Entry,
  folder: string,
  onProgress: (fraction: number) => void
): Promise<void> {
  const listing = hubFile
    .array()
    .parse(await (await request(`${hub}/api/models/${repository}/tree/main?recursive=true`)).json())
  const wanted = files.map((path) => {
    const found = listing.find((file) => file.path === path)
    if (!found)
      throw new UserError('download', `${repository} no longer has ${path}. Get a model yourself and choose its file.`)
    return found
  })
  let done = 0
  for (const file of wanted) {
    const path = join(folder, file.path)
    if (!existsSync(path)) {
      mkdirSync(dirname(path), { recursive: true })
      const report = (held: number) => onProgress((done + held) / sumBy(wanted, ({ size }) => size))
      await fetchRest(`${hub}/${repository}/resolve/main/${file.path}`, `${path}.partial`, file.size, report)
      if (!(await matches(`${path}.partial`, file))) {
        rmSync(`${path}.partial`)
        throw new UserError(
          'download',
          `${file.path} does not have the hash that the hub gives, so it was discarded. Try again.`
        )
      }
      renameSync(`${path}.partial`, path)
    }
    done += file.size
  }
}
