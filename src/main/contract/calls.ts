import type { z } from 'zod'
import { dataCalls } from './calls/data'
import { experimentCalls } from './calls/experiments'
import { forecastCalls } from './calls/forecasts'
import { graphCalls } from './calls/graphs'
import { newsCalls } from './calls/news'
import { priorCalls } from './calls/priors'
import { runCalls } from './calls/runs'
import { workspaceCalls } from './calls/workspace'
import type { Failure } from './errors'
import type { Job } from './jobs'

/** Everything that the window can ask for. */
export const calls = {
  ...workspaceCalls,
  ...dataCalls,
  ...newsCalls,
  ...priorCalls,
  ...runCalls,
  ...forecastCalls,
  ...experimentCalls,
  ...graphCalls
}

export type CallName = keyof typeof calls
export type Input<Name extends CallName> = z.input<(typeof calls)[Name]['input']>
export type Output<Name extends CallName> = z.output<(typeof calls)[Name]['output']>
export type Handlers = {
  [Name in CallName]: (input: z.output<(typeof calls)[Name]['input']>) => Output<Name> | Promise<Output<Name>>
}

export type Reply<Value> = { value: Value } | { failure: Failure }

/** In the order of the work. */
export const SCREEN_NAMES = [
  'Data',
  'News',
  'Prior',
  'Training',
  'Graph',
  'Evaluation',
  'Forecast',
  'Portfolio',
  'Experiments'
] as const
export type Screen = (typeof SCREEN_NAMES)[number] | 'Settings'

/** A CSS selector for where Undo and Redo mean text. */
export const TEXT_FIELDS = 'input, textarea'

export interface Events {
  /** Sent unless a text field has the focus. */
  'menu.edit': 'undo' | 'redo'
  'menu.chosen': Screen | 'Import'
  'jobs.changed': Job
}

/** What the preload script gives the page. */
export interface Bridge {
  call<Name extends CallName>(name: Name, input: Input<Name>): Promise<Reply<Output<Name>>>
  /** The paths of files that the user dropped on the window, which counts as choosing them. */
  drop(files: object[]): string[]
  /** Returns the function that unsubscribes. */
  subscribe<Name extends keyof Events>(name: Name, listener: (event: Events[Name]) => void): () => void
}
