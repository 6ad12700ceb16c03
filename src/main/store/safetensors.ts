import { appendFileSync, closeSync, fstatSync, openSync, readSync, writeFileSync } from 'node:fs'
import { attempt, mapValues, pick } from 'es-toolkit'
import type { Arrays } from '../numerics/program'
import { toBlob } from './database'

/** Flat float32 arrays with some text about them, in a format that other tools read too. */
export interface ArrayFile {
  arrays: Arrays
  metadata?: Record<string, string>
}

type Header = Record<string, { data_offsets: [number, number] }> & { __metadata__?: Record<string, string> }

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
  writeFileSync(path, Buffer.concat([length, header]))
  for (const array of Object.values(arrays)) appendFileSync(path, toBlob(array))
}

/** Throws a SyntaxError unless the file is as long as its header says, however few of its arrays are asked for. */
export function readArrays(path: string, only?: string[]): ArrayFile {
  const file = openSync(path, 'r')
  function requireSize(bytes: number): void {
    if (fstatSync(file).size < bytes) throw new SyntaxError(`${path} is cut short.`)
  }
  function read(position: number, length: number): ArrayBuffer {
    requireSize(position + length)
    const bytes = new Uint8Array(length)
    if (readSync(file, bytes, { position }) < length) throw new SyntaxError(`${path} is cut short.`)
    return bytes.buffer
  }
  try {
    const length = Number(new DataView(read(0, 8)).getBigUint64(0, true))
    const { __metadata__: metadata, ...entries } = JSON.parse(Buffer.from(read(8, length)).toString()) as Header
    requireSize(8 + length + Math.max(0, ...Object.values(entries).map(({ data_offsets: [, end] }) => end)))
    const arrays = mapValues(
      only ? pick(entries, only) : entries,
      ({ data_offsets: [start, end] }) => new Float32Array(read(8 + length + start, end - start))
    )
    return { arrays, metadata }
  } finally {
    closeSync(file)
  }
}

export const isWhole = (path: string): boolean => attempt(() => readArrays(path, []))[0] === null
