import type { Reply } from '@contract/calls'
import { toFailure } from '@contract/errors'
import { createQueries } from '../services/queries'
import type { Question } from '../services/query-process'
import { openStore } from '../store/database'

const store = openStore(process.argv[2])
const queries = createQueries(store)

async function answer({ name, input }: Question): Promise<Reply<unknown>> {
  try {
    return { value: await (queries[name] as (input: unknown) => unknown)(input) }
  } catch (error) {
    return { failure: toFailure(error) }
  }
}

process.on(
  'message',
  (question: Question) => void answer(question).then((reply) => process.send?.({ id: question.id, reply }))
)
process.on('disconnect', () => {
  // The last to close the database writes its log back and removes it.
  store.db.close()
  process.exit(0)
})
