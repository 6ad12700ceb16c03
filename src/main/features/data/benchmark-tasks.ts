import { createWriteStream, existsSync, mkdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { causeOf, UserError } from '@contract/errors'
import type { DownloadRequest } from '@contract/imports'
import { checkLimit } from '../../importing/limits'
import type { TaskContext } from '../../jobs/context'
import { BENCHMARKS } from '../../market/benchmarks'
import { archiveOf } from '../../store/layout'
import { partialIn, publish } from '../../store/partials'
import { removeArchive } from '../../store/removal'

// The two steps of a benchmark's job. The archive waits in the workspace between them, so a kill costs no second download.

export async function downloadArchive({ benchmark }: DownloadRequest, context: TaskContext): Promise<void> {
  const path = join(context.store.folder, archiveOf(benchmark))
  if (existsSync(path)) return
  const { repository = '', revision } = BENCHMARKS[benchmark].home ?? {}
  const url = `${process.env.CAUSALSTOCK_GITHUB ?? 'https://github.com'}/${repository}/archive/${revision}.zip`
  mkdirSync(dirname(path), { recursive: true })
  using partial = partialIn(context.store.folder, dirname(path))
  async function* counting(pieces: AsyncIterable<Uint8Array>) {
    let bytes = 0
    for await (const piece of pieces) {
      checkLimit('importBytes', (bytes += piece.length), url)
      if (bytes % 2 ** 20 < piece.length) context.report({ stage: `Downloading: ${bytes >> 20} MB`, fraction: 0 })
      yield piece
    }
  }
  try {
    const { ok, status, body } = await fetch(url)
    if (!ok || !body) throw new Error(`it answered ${status}`)
    await pipeline(body, counting, createWriteStream(partial.path))
  } catch (error) {
    const remedy = 'Try again, or download it yourself and import the zip.'
    throw new UserError(
      'download',
      `${url} could not be downloaded: ${causeOf(error) ?? (error as Error).message}. ${remedy}`
    )
  }
  publish(partial.path, path)
}

export async function importArchive(request: DownloadRequest, context: TaskContext): Promise<void> {
  const { folder } = context.store
  const { importFiles } = await import('./tasks')
  await importFiles({ ...request, paths: [join(folder, archiveOf(request.benchmark))] }, context)
  removeArchive(folder, request.benchmark)
}
