import type { NewsQuery } from '@contract/scoring'
import { listNews, scoreDistributions } from '../news'
import type { TaskContext } from './context'

/** These may read every headline, which must not hold up the window. */

export const searchNews = (query: NewsQuery, { store }: TaskContext) => listNews(store, query).toArray()

export const distributions = (query: NewsQuery, { store }: TaskContext) => scoreDistributions(store, query)
