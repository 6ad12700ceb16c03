import { statSync } from 'node:fs'
import type { CatalogueModel } from '@contract/scoring'
import models from '@resources/models.json'

export interface Entry extends Omit<CatalogueModel, 'key' | 'path'> {
  repository: string
  files: string[]
  /** A pattern for the names of models that share its release date. */
  family: string
  released: string
}

/** The models that the app offers to download. */
export const CATALOGUE = models as Record<string, Entry>

/** The last day that a model can have read about: its release where that is known, and otherwise its file's date. */
export function knowledgeLimit(name: string, file: string): string {
  const known = Object.values(CATALOGUE).find(({ family }) => new RegExp(family, 'i').test(name))
  return known?.released ?? statSync(file).mtime.toISOString().slice(0, 10)
}
