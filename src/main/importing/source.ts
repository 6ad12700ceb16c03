export interface Source {
  /** A zip counts as a folder, and a gzipped file goes without its .gz. */
  path: string
  size: number
  /** Whether the user named this very file. One that merely lies in a folder may turn out not to be a table. */
  named: boolean
  read(): Buffer | Promise<Buffer>
}
