import { toFailure } from '@contract/errors'
import { engineName, type Device } from '@contract/runs'
import { runInWorker, WORKER_DIED } from '../../jobs/worker-process'
import type { Store } from '../../store/database'

/** Each engine is opened in a process of its own, so that a driver that crashes takes nothing with it. */
export function listDevices({ folder }: Store): Promise<Device[]> {
  return Promise.all(
    engineName.options.map((engine) =>
      runInWorker({ task: 'probe', input: engine, workspace: folder }).then(
        (found) => ({ engine, available: true, ...found }),
        (error: unknown) => {
          const { code, message } = toFailure(error)
          return {
            engine,
            available: false,
            isGpu: false,
            device: code === WORKER_DIED ? 'Its driver crashed.' : message
          }
        }
      )
    )
  )
}
