import { closeSync, copyFileSync, fsyncSync, mkdirSync, openSync, renameSync, rmdirSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { attempt, uniq } from 'es-toolkit'

export function flush(path: string): void {
  // Windows flushes only what is open for writing.
  const file = openSync(path, process.platform === 'win32' ? 'r+' : 'r')
  try {
    fsyncSync(file)
  } finally {
    closeSync(file)
  }
}

/** Makes the names in a folder last through a power cut. Windows and some network drives have no call for that. */
export function flushFolder(folder: string): void {
  attempt(() => flush(folder))
}

/** The folders that lead to these relative names, deepest first. */
function foldersOf(names: string[]): string[] {
  const parents = uniq(names.map((name) => dirname(name))).filter((parent) => parent !== '.')
  return parents.length ? uniq([...parents, ...foldersOf(parents)]).sort((a, b) => b.length - a.length) : []
}

export function flushFolders(root: string, names: string[]): void {
  for (const folder of [...foldersOf(names), '.']) flushFolder(join(root, folder))
}

/** The copy is on the disk when this returns. */
export function copyFile(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true })
  copyFileSync(from, to)
  flush(to)
}

/** It can be done again if it is cut short. A folder of the workspace may be a link to another disk. */
export function moveFile(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true })
  try {
    renameSync(from, to)
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EXDEV') throw error
    copyFile(from, to)
    flushFolder(dirname(to))
    rmSync(from)
  }
}

export function removeIfEmpty(folder: string): void {
  attempt(() => rmdirSync(folder))
}

/** Removes the folders that led to these names, unless something else is in them. */
export function removeEmptyFolders(root: string, names: string[]): void {
  for (const folder of foldersOf(names)) removeIfEmpty(join(root, folder))
}
