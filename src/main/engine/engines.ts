import { availableParallelism, cpus } from 'node:os'
import type { EngineName } from '@contract/runs'
import type { Engine } from '../numerics/program'
import { cpuEngine } from './cpu'

export interface OpenEngine {
  engine: Engine
  device: string
  /** False for a software adapter, and for TensorFlow without CUDA. */
  isGpu: boolean
}

/** Each throws an `EngineFailure` that says why it cannot be had. */
export const OPENERS: Record<EngineName, () => Promise<OpenEngine>> = {
  cpu: () =>
    Promise.resolve({
      engine: cpuEngine,
      device: `${cpus()[0].model}, ${availableParallelism()} threads`,
      isGpu: false
    }),
  webgpu: async () => (await import('./webgpu/engine')).openWebGpu(),
  tensorflow: async () => (await import('./tensorflow')).openTensorFlow()
}
