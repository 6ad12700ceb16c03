import type { ScorerSpec } from '@contract/scoring'
import type { Scorer } from './scorer'

/** Loads only the code that the scorer needs. A distilled scorer is made from two of these: see `distil`. */
export async function openScorer(spec: Exclude<ScorerSpec, { kind: 'distilled' }>, key?: string): Promise<Scorer> {
  switch (spec.kind) {
    case 'words':
      return (await import('./word-scorer')).openWordScorer()
    case 'local':
      return (await import('./local-scorer')).openLocalScorer(spec)
    case 'endpoint':
      return (await import('./endpoint-scorer')).openEndpointScorer(spec, key)
    case 'embedding': {
      const { encoderFileIn, openOnnxEncoder } = await import('./onnx-encoder')
      return encoderFileIn(spec.model)
        ? openOnnxEncoder(spec.model)
        : (await import('./gguf-encoder')).openGgufEncoder(spec.model)
    }
  }
}
