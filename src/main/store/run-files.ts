import { existsSync, mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { mapKeys, pickBy, range } from 'es-toolkit'
import type { RunResults } from '../discovery/run-results'
import type { Fit } from '../forecasting/ensemble'
import type { Arrays } from '../training/program'
import type { Checkpoint } from '../training/trainer'
import type { Store } from './database'
import { readArrays, writeArrays, type ArrayFile } from './safetensors'

const BEST = 'best:'

/** The arrays whose names have a prefix, without it. */
const under = (prefix: string, arrays: Arrays): Arrays =>
  mapKeys(pickBy(arrays, (_, name) => name.startsWith(prefix)) as Arrays, (_, name) => name.slice(prefix.length))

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
    return {
      position: JSON.parse(metadata?.position as string) as Checkpoint['position'],
      state: pickBy(arrays, (_, name) => !name.startsWith(BEST)) as Arrays,
      bestWeights: under(BEST, arrays)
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

  /** What forecasts need besides the seeds' weights. A walk also keeps its latest weights here, and how far it has got. */
  saveFit({ scaling, slope, referencePrices, members }: Fit, walk?: { fold: number; rise: Float32Array }): void {
    const weights = members.map((own, member) => mapKeys(own, (_, name) => `${member}:${name}`))
    const arrays = Object.assign({ referencePrices }, ...(walk ? [{ rise: walk.rise }, ...weights] : [])) as Arrays
    this.write('fit', { arrays, metadata: { fit: JSON.stringify({ scaling, slope, fold: walk?.fold ?? 0 }) } })
  }

  readFit(seeds: number): { fit: Fit; fold: number; rise?: Float32Array } | undefined {
    if (!existsSync(this.path('fit'))) return
    const { arrays, metadata } = readArrays(this.path('fit'))
    const { fold, ...fit } = JSON.parse(metadata?.fit as string) as Pick<Fit, 'scaling' | 'slope'> & { fold: number }
    const members = range(seeds).map((member) => (fold ? under(`${member}:`, arrays) : this.readWeights(member)))
    return { fit: { ...fit, referencePrices: arrays.referencePrices, members }, fold, rise: arrays.rise }
  }

  readForecasts(): Float32Array {
    return readArrays(this.path('results'), ['rise']).arrays.rise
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
