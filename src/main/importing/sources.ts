import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join, sep } from 'node:path'
import { UserError } from '@contract/errors'
import { gunzipped, isGzip } from './gzip'
import { checkLimit } from './limits'
import type { Source } from './source'
import { openZip } from './zip'

/** The system's own files, and the locks that a spreadsheet keeps beside an open workbook. */
const isHidden = (name: string): boolean => /^(\.|~\$|__MACOSX$)/.test(name)
const isZip = (path: string): boolean => /\.zip$/i.test(path)

/** Published data sets keep a lossy `preprocessed` copy beside the `raw` one. */
function withoutCopies(sources: Source[]): Source[] {
  const before = ({ path }: Source, folder: string) => path.slice(0, path.lastIndexOf(sep + folder + sep) + 1)
  const withRaw = new Set(sources.map((source) => before(source, 'raw')).filter(Boolean))
  return sources.filter((source) => source.named || !withRaw.has(before(source, 'preprocessed')))
}

/** Lists the files in folders and zips, and holds the zips open until it is disposed of. */
class Listing implements Disposable {
  files: Source[] = []
  private readonly zips = new DisposableStack()
  private bytes = 0
  private gunzippedBytes = 0

  async addPath(path: string, depth = 0): Promise<void> {
    const found = statSync(path, { throwIfNoEntry: false })
    if (found?.isDirectory()) {
      checkLimit('folderDepth', depth, path)
      for (const name of readdirSync(path).sort()) if (!isHidden(name)) await this.addPath(join(path, name), depth + 1)
    } else if (!found?.isFile()) {
      if (!depth) throw new UserError('no-such-file', `${path} does not exist. Check the path.`)
    } else if (isZip(path)) await this.addZip(path, 1)
    else await this.add({ path, size: found.size, named: !depth, read: () => readFileSync(path) }, 0)
  }

  private async addZip(zipPath: string, depth: number, bytes?: Buffer): Promise<void> {
    checkLimit('zipDepth', depth, zipPath)
    const { entries } = this.zips.use(await openZip(zipPath, bytes))
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const path = join(zipPath, entry.name)
      const parts = entry.name.split('/')
      if (parts.some((part) => part !== '.' && isHidden(part))) continue
      checkLimit('folderDepth', parts.length - 1, path)
      await this.add({ ...entry, path, named: false }, depth)
    }
  }

  private async add(found: Source, zipDepth: number): Promise<void> {
    const source = isGzip(found.path) ? await gunzipped(found) : found
    const { path, size } = source
    // Measuring a gzip takes time, so this does not wait for the whole list.
    if (source !== found) checkLimit('importBytes', (this.gunzippedBytes += size), found.path)
    if (source.named && /\.(tar|tgz)$/i.test(path))
      throw new UserError('unrecognised', `${found.path} is a tar archive. Unpack it, and import the folder.`)
    if (!isZip(path)) return checkLimit('files', this.files.push(source), path)
    checkLimit('fileBytes', size, path)
    checkLimit('importBytes', (this.bytes += size), path)
    await this.addZip(path, zipDepth + 1, await source.read())
  }

  /** `within` names the one folder of a published set that counts, if the paths hold it. */
  narrow(within?: string): void {
    const inside = this.files.filter(({ path }) => within && path.includes(sep + within + sep))
    this.files = withoutCopies(inside.length ? inside : this.files)
    for (const { path, size } of this.files) {
      checkLimit('fileBytes', size, path)
      checkLimit('importBytes', (this.bytes += size), path)
    }
  }

  [Symbol.dispose](): void {
    this.zips.dispose()
  }
}

export async function listSources(paths: string[], within?: string): Promise<Disposable & { files: Source[] }> {
  using onFailure = new DisposableStack()
  const listing = onFailure.use(new Listing())
  for (const path of paths) await listing.addPath(path)
  listing.narrow(within)
  onFailure.move()
  return listing
}
