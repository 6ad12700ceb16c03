import { closeSync, fsyncSync, ftruncateSync, openSync, readSync, renameSync, writeFileSync } from 'node:fs'
import { mapValues, pick } from 'es-toolkit'
import type { Arrays } from '../training/program'
import { toBlob } from './database'

/** Flat float32 arrays with some text about them, in a format that other tools read too. */
export interface ArrayFile {
  arrays: Arrays
  metadata?: Record<string, string>
}

type Header = Record<string, { data_offsets: [number, number] }> & { __metadata__?: Record<string, string> }

/** The file appears whole or not at all. */
export function writeArrays(path: string, { arrays, metadata }: ArrayFile): void {
  let offset = 0
  const entries = mapValues(arrays, ({ length, byteLength }) => ({
    dtype: 'F32',
    shape: [length],
    data_offsets: [offset, (offset += byteLength)]
  }))
  const header = Buffer.from(JSON.stringify({ __metadata__: metadata, ...entries }))
  const length = Buffer.alloc(8)
  length.writeBigUInt64LE(BigInt(header.length))

  const file = openSync(`${path}.partial`, 'w')
  try {
    for (const bytes of [length, header, ...Object.values(arrays).map(toBlob)]) writeFileSync(file, bytes)
    fsyncSync(file)
  } catch (error) {
    // On a full disk, this is the space that the user needs to go on.
    ftruncateSync(file)
    throw error
  } finally {
    closeSync(file)
  }
  renameSync(`${path}.partial`, path)
}

export function readArrays(path: string, only?: string[]): ArrayFile {
  const file = openSync(path, 'r')
  function read(position: number, length: number): ArrayBuffer {
    const bytes = new Uint8Array(length)
    if (readSync(file, bytes, { position }) < length) throw new Error(`${path} is cut short. Train the run again.`)
    return bytes.buffer
  }
  try {
    const length = Number(new DataView(read(0, 8)).getBigUint64(0, true))
    const { __metadata__: metadata, ...entries } = JSON.parse(Buffer.from(read(8, length)).toString()) as Header
    const arrays = mapValues(
      only ? pick(entries, only) : entries,
      ({ data_offsets: [start, end] }) => new Float32Array(read(8 + length + start, end - start))
    )
    return { arrays, metadata }
  } finally {
    closeSync(file)
  }
}
