import type { NewsQuery } from '@contract/scoring'
import { coverageOf } from '../datasets'
import { checkHealth } from '../health'
import { listNews, scoreDistributions } from '../news'
import type { TaskContext } from './context'

/** These may read every price or headline, which must not hold up the window. */

export const searchNews = (query: NewsQuery, { store }: TaskContext) => listNews(store, query).toArray()

export const distributions = (query: NewsQuery, { store }: TaskContext) => scoreDistributions(store, query)

export const health = ({ dataset }: { dataset: string }, { store }: TaskContext) => checkHealth(store, dataset)

export const coverage = ({ dataset }: { dataset: string }, { store }: TaskContext) => coverageOf(store, dataset)
