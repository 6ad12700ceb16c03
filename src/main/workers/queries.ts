import { toFailure } from '@contract/errors'
import type { Showing } from '../features/results/showing'
import { openStore } from '../store/database'
import { createQueries, createShowings, type Answer, type Query, type QueryName } from './answers'

const store = openStore(process.argv[2])
// SQLite now refuses every write. Unlike a file opened read-only, this can still tidy its log away on closing.
store.db.pragma('query_only = ON')
const queries: Partial<Record<QueryName, (input: never) => unknown>> = createQueries(store)
const showings: Partial<Record<QueryName, (input: never) => Showing<unknown> | Promise<Showing<unknown>>>> =
  createShowings(store)

async function answer({ name, input }: Query): Promise<Answer> {
  try {
    return (await showings[name]?.(input as never)) ?? { value: await queries[name]?.(input as never) }
  } catch (error) {
    return { failure: toFailure(error) }
  }
}

process.on('message', (query: Query) => void answer(query).then((reply) => process.send?.({ id: query.id, reply })))
process.on('disconnect', () => {
  // The last to close the database writes its log back and removes it.
  store.db.close()
  process.exit(0)
})
