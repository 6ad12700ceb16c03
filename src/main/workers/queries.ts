import type { Reply } from '@contract/calls'
import { toFailure } from '@contract/errors'
import { openStore } from '../store/database'
import { createQueries, type Query } from './answers'

const store = openStore(process.argv[2])
const queries = createQueries(store)

async function answer({ name, input }: Query): Promise<Reply<unknown>> {
  try {
    return { value: await (queries[name] as (input: unknown) => unknown)(input) }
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
