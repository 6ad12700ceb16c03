import { existsSync, mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { mapKeys, pickBy } from 'es-toolkit'
import type { RunResults } from '../discovery/run-results'
import type { Arrays } from '../training/program'
import type { Checkpoint } from '../training/trainer'
import type { Store } from './database'
import { readArrays, writeArrays, type ArrayFile } from './safetensors'

const BEST = 'best:'

/** A run's arrays. They can reach gigabytes, so they are files beside the database. */
export class RunFiles {
  private readonly folder: string

  constructor(store: Store, runId: number) {
    this.folder = join(store.folder, 'runs', String(runId))
  }

  saveCheckpoint(member: number, { position, state, bestWeights }: Checkpoint): void {
    const arrays = { ...state, ...mapKeys(bestWeights, (_, name) => BEST + name) }
    this.write(`checkpoint-${member}`, { arrays, metadata: { position: JSON.stringify(position) } })
  }

  readCheckpoint(member: number): Checkpoint | undefined {
    const path = this.path(`checkpoint-${member}`)
    if (!existsSync(path)) return
    const { arrays, metadata } = readArrays(path)
    const part = (best: boolean) => pickBy(arrays, (_, name) => name.startsWith(BEST) === best) as Arrays
    return {
      position: JSON.parse(metadata?.position as string) as Checkpoint['position'],
      state: part(false),
      bestWeights: mapKeys(part(true), (_, name) => name.slice(BEST.length))
    }
  }

  removeCheckpoint(member: number): void {
    rmSync(this.path(`checkpoint-${member}`), { force: true })
  }

  saveWeights(member: number, arrays: Arrays): void {
    this.write(`weights-${member}`, { arrays })
  }

  readWeights(member: number): Arrays {
    return readArrays(this.path(`weights-${member}`)).arrays
  }

  saveResults(results: RunResults): void {
    this.write('results', { arrays: results as Arrays })
  }

  readResults(): RunResults {
    return readArrays(this.path('results')).arrays as RunResults
  }

  removeAll(): void {
    rmSync(this.folder, { recursive: true, force: true })
  }

  private path(name: string): string {
    return join(this.folder, `${name}.safetensors`)
  }

  private write(name: string, content: ArrayFile): void {
    mkdirSync(this.folder, { recursive: true })
    writeArrays(this.path(name), content)
  }
}
