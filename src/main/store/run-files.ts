import { existsSync, mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { isPlainObject, mapKeys, pickBy, range } from 'es-toolkit'
import { z } from 'zod'
import { UserError } from '@contract/errors'
import type { RunResults } from '../discovery/run-results'
import type { Fit } from '../forecasting/ensemble'
import type { Arrays } from '../numerics/program'
import type { Checkpoint } from '../training/trainer'
import type { Store } from './database'
import { removeIfEmpty } from './disk'
import { filesOfRun, runFolder, runFolderExists } from './layout'
import { writeWhole } from './partials'
import { isWhole, readArrays, writeArrays, type ArrayFile } from './safetensors'
import { parseStored } from './stored-json'

const BEST = 'best:'

const storedPosition = z.object({
  epoch: z.int(),
  step: z.int(),
  random: z.array(z.number()),
  best: z.object({ epoch: z.int(), loss: z.number() }).nullable()
})
/** The scaling has moments for every stock and feature, and is taken as it is. */
const storedFit = z.object({ scaling: z.custom<Fit['scaling']>(isPlainObject), slope: z.number(), fold: z.int() })

/** The arrays whose names have a prefix, without it. */
const under = (prefix: string, arrays: Arrays): Arrays =>
  mapKeys(pickBy(arrays, (_, name) => name.startsWith(prefix)) as Arrays, (_, name) => name.slice(prefix.length))

/** Call it before a run is inserted. A folder that is there already is the user's, or was left by another database. */
export function skipTakenRunIds({ db, folder }: Store): void {
  let last = db.prepare<[], number>("SELECT seq FROM sqlite_sequence WHERE name = 'runs'").pluck().get() ?? 0
  while (runFolderExists(folder, last + 1)) last++
  db.exec(`DELETE FROM sqlite_sequence WHERE name = 'runs'; INSERT INTO sqlite_sequence VALUES ('runs', ${last})`)
}

/** A run's arrays. They can reach gigabytes, so they are files beside the database. */
export class RunFiles {
  private readonly folder: string

  constructor(
    private readonly store: Store,
    private readonly runId: number
  ) {
    this.folder = join(store.folder, runFolder(runId))
  }

  saveCheckpoint(member: number, { position, state, bestWeights }: Checkpoint): void {
    const arrays = { ...state, ...mapKeys(bestWeights, (_, name) => BEST + name) }
    this.write(`checkpoint-${member}`, { arrays, metadata: { position: JSON.stringify(position) } })
  }

  /** One that is cut short counts as none: from its start, the member trains to the same weights. */
  readCheckpoint(member: number): Checkpoint | undefined {
    if (this.faultOf(`checkpoint-${member}`)) return
    const { arrays, metadata } = this.read(`checkpoint-${member}`)
    return {
      position: parseStored(storedPosition, metadata?.position ?? '', `a checkpoint in ${this.folder}`),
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
    return this.read(`weights-${member}`).arrays
  }

  /** What forecasts need besides the seeds' weights. A walk also keeps its latest weights here, and how far it has got. */
  saveFit({ scaling, slope, referencePrices, members }: Fit, walk?: { fold: number; rise: Float32Array }): void {
    const weights = members.map((own, member) => mapKeys(own, (_, name) => `${member}:${name}`))
    const arrays = Object.assign({ referencePrices }, ...(walk ? [{ rise: walk.rise }, ...weights] : [])) as Arrays
    this.write('fit', { arrays, metadata: { fit: JSON.stringify({ scaling, slope, fold: walk?.fold ?? 0 }) } })
  }

  /** Nothing if the file is missing or cut short, which is a fault only once the run is trained. */
  readFit(seeds: number): { fit: Fit; fold: number; rise?: Float32Array } | undefined {
    if (this.faultOf('fit')) return
    const { arrays, metadata } = this.read('fit')
    const { fold, ...fit } = parseStored(storedFit, metadata?.fit ?? '', `the fit in ${this.folder}`)
    const members = range(seeds).map((member) => (fold ? under(`${member}:`, arrays) : this.readWeights(member)))
    return { fit: { ...fit, referencePrices: arrays.referencePrices, members }, fold, rise: arrays.rise }
  }

  readForecasts(): Float32Array {
    return this.read('results', ['rise']).arrays.rise
  }

  saveResults(results: RunResults): void {
    this.write('results', { arrays: results as Arrays })
  }

  readResults(): RunResults {
    return this.read('results').arrays as RunResults
  }

  /** Any other file in the folder is the user's, and stays. */
  removeAll(): void {
    const { folder } = this.store
    for (const name of filesOfRun(folder, this.runId)) rmSync(join(folder, name), { force: true })
    removeIfEmpty(this.folder)
  }

  faultOf(name: string): string | undefined {
    if (isWhole(this.path(name))) return
    return `${name}.safetensors is ${existsSync(this.path(name)) ? 'cut short or unreadable' : 'missing'}`
  }

  damage(name: string): UserError {
    const run = this.store.db.prepare<[number], string>('SELECT name FROM runs WHERE id = ?').pluck().get(this.runId)
    const remedy = 'Put the file back from a backup, or delete the run and train it again.'
    return new UserError(
      'damaged-run',
      `The run "${run}" cannot be used: in ${this.folder}, ${this.faultOf(name)}. ${remedy}`
    )
  }

  private read(name: string, only?: string[]): ArrayFile {
    if (this.faultOf(name)) throw this.damage(name)
    return readArrays(this.path(name), only)
  }

  private path(name: string): string {
    return join(this.folder, `${name}.safetensors`)
  }

  private write(name: string, content: ArrayFile): void {
    mkdirSync(this.folder, { recursive: true })
    writeWhole(this.store.folder, this.path(name), (partial) => writeArrays(partial, content))
  }
}
