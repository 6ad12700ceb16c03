import { buffer } from 'node:stream/consumers'
import yauzl from 'yauzl'
import { checkLimit, damaged } from './limits'

export interface ZipEntry {
  name: string
  /** When unpacked. An entry that turns out longer is refused as it is read. */
  size: number
  read(): Promise<Buffer>
}

/** Entries are read into memory and never written, so none can land outside a folder. */
export async function openZip(path: string, bytes?: Buffer): Promise<Disposable & { entries: ZipEntry[] }> {
  const refuse = damaged(path, 'a zip')
  const options = { autoClose: false }
  const zip = await (bytes ? yauzl.fromBufferPromise(bytes, options) : yauzl.openPromise(path, options)).catch(refuse)
  const entries: ZipEntry[] = []
  try {
    checkLimit('files', zip.entryCount, path)
    for await (const entry of zip.eachEntry()) {
      const read = () => zip.openReadStreamPromise(entry).then(buffer).catch(refuse)
      if (!entry.fileName.endsWith('/')) entries.push({ name: entry.fileName, size: entry.uncompressedSize, read })
    }
  } catch (error) {
    zip.close()
    refuse(error)
  }
  return { entries, [Symbol.dispose]: () => zip.close() }
}
