import { hash } from 'node:crypto'
import type { ScorerFacts } from '@contract/scoring'

export interface Item {
  /** The company's name, or its ticker. */
  stock: string
  ticker: string
  headline: string
  /** In UTC, to the minute or the day. */
  published: string
}

/** Something that is loaded and ready to turn items into features. */
export interface Scorer {
  facts: ScorerFacts
  /** All that the scorer reads of an item. Items with the same text get the same features. */
  textOf(item: Item): string
  /** How many texts are worth one call, and so the most that a killed job can lose. */
  batchSize: number
  /** Whether a score costs enough to be kept for other data sets and repeats. */
  slow: boolean
  /** Null for a text that the scorer could not score. */
  score(texts: string[]): Promise<(Float32Array | null)[]>
  device: string
  memoryBytes: number | null
  dispose(): Promise<void>
}

export const digestOf = (content: string | Uint8Array): string => hash('sha256', content)

/** Two scorers with the same key give the same features. */
export const keyOf = ({ kind, provenance }: ScorerFacts): string => digestOf(JSON.stringify([kind, provenance]))

/** A headline is read up to here. */
export const MAX_CHARACTERS = 600

/** What an encoder reads. */
export const stockAndHeadline = ({ stock, headline }: Item): string =>
  `${stock}: ${headline.slice(0, MAX_CHARACTERS)}`.toWellFormed()

/**
 * node-llama-cpp reads the logits of a batch's sequences from several threads while llama.cpp is still putting them in
 * order, and items then get each other's scores. In a process with this environment the reads take turns.
 */
export const SERIAL_NATIVE_CALLS = { UV_THREADPOOL_SIZE: '1' }
