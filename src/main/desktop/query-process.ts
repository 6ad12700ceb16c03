import type { ChildProcess } from 'node:child_process'
import { forkOnNode, workerDied } from '../jobs/worker-process'
import type { Answer, Query, QueryName } from '../workers/answers'

/** A worker that stays, and so keeps the last data set and model that it read. It starts again if it dies. */
export class QueryProcess {
  private worker?: ChildProcess
  private asked = 0
  private readonly waiting = new Map<number, (reply: Answer) => void>()

  constructor(private readonly workspace: string) {
    this.start()
  }

  ask(name: QueryName, input: unknown): Promise<Answer> {
    const query: Query = { id: ++this.asked, name, input }
    ;(this.worker ?? this.start()).send(query)
    return new Promise((resolve) => this.waiting.set(query.id, resolve))
  }

  private start(): ChildProcess {
    const worker = (this.worker = forkOnNode('#queries', [this.workspace]))
    worker.on('message', ({ id, reply }: { id: number; reply: Answer }) => {
      this.waiting.get(id)?.(reply)
      this.waiting.delete(id)
    })
    // A question that could not be sent is answered when the worker closes.
    worker.on('error', () => undefined)
    worker.on('close', (code, signal) => {
      const { code: kind, message } = workerDied(code, signal)
      for (const answer of this.waiting.values()) answer({ failure: { code: kind, message } })
      this.waiting.clear()
      this.worker = undefined
    })
    return worker
  }
}
