// What the benchmarks and the tests both need to use the product as a user does.
import { execFileSync, spawnSync } from 'node:child_process'
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import Papa from 'papaparse'

export const CLI = resolve('out/main/cli.js')

/** A folder of .tar.xz archives of public data sets, which are not part of this project: see docs/performance.md. */
const ARCHIVES = resolve(process.env.CAUSALSTOCK_DATA ?? '../shared/data')

export const hasPublicData = existsSync(ARCHIVES)
export const hasArchive = (name: string): boolean => existsSync(join(ARCHIVES, `${name}.tar.xz`))

export type Row = Record<string, string>
export const parseCsv = (text: string): Row[] => Papa.parse<Row>(text, { header: true, skipEmptyLines: true }).data
export const readCsv = (path: string): Row[] => parseCsv(readFileSync(path, 'utf8'))

/** A scratch folder with a workspace in it, and the built command line pointed there. */
export class Sandbox {
  readonly folder = mkdtempSync(join(tmpdir(), 'causalstock-'))
  readonly workspace = this.path('workspace')

  path(...parts: string[]): string {
    return join(this.folder, ...parts)
  }

  unpack(archive: string): string {
    execFileSync('tar', ['xf', join(ARCHIVES, `${archive}.tar.xz`), '-C', this.folder])
    return this.path(archive)
  }

  attempt(...args: string[]) {
    return spawnSync(process.execPath, [CLI, ...args, '--workspace', this.workspace], {
      encoding: 'utf8',
      maxBuffer: 2 ** 30
    })
  }

  /** Returns standard output, and throws on failure. */
  run(...args: string[]): string {
    const { status, stdout, stderr } = this.attempt(...args)
    if (status !== 0) throw new Error(`causalstock ${args.join(' ')} failed: ${stderr}`)
    return stdout
  }

  json<Result>(...args: string[]): Result {
    return JSON.parse(this.run(...args, '--json')) as Result
  }

  table(...args: string[]): Row[] {
    return parseCsv(this.run(...args))
  }

  remove(): void {
    // The helpers of an app that was just killed may still be writing.
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 10 })
  }
}

export const keyOf = ({ source, target, lag }: Row): string => [source, target, lag].join()

/** How well the rows of `graph` match the true edges, each given as "source,target,lag". */
export function recovery(graph: Row[], truth: string[]) {
  const real = new Set(truth)
  // A tie goes against the true edge, so that no order of rows can flatter.
  const ranked = graph
    .map((row) => ({ score: Number(row.score), real: real.has(keyOf(row)) }))
    .sort((a, b) => b.score - a.score || Number(a.real) - Number(b.real))
  let hits = 0
  let precisions = 0
  ranked.forEach((edge, rank) => (precisions += edge.real ? ++hits / (rank + 1) : 0))
  const discovered = graph.filter((row) => row.discovered === 'true')
  const found = discovered.filter((row) => real.has(keyOf(row))).length
  return {
    averagePrecision: precisions / real.size,
    discovered: discovered.length,
    found,
    wrong: discovered.length - found
  }
}
