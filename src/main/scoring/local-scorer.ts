import { range } from 'es-toolkit'
import { SCORE_NAMES } from '@contract/datasets'
import { UserError } from '@contract/errors'
import type { SpecOf } from '@contract/scoring'
import { loadGguf } from './gguf'
import { Prompt } from './prompt'
import { ScoreReader } from './score-reader'
import { SERIAL_NATIVE_CALLS, type Scorer } from './scorer'

/** The prompt with its examples, and an item of a few hundred tokens. */
const CONTEXT_TOKENS = 1536
/** On a CPU, one item already fills a batch, and each one more pays for its own copy of the prompt. */
const PARALLEL = { cpu: 1, gpu: 16 }

/** The paper's denoised news encoder, on this computer. */
export async function openLocalScorer(spec: SpecOf<'local'>): Promise<Scorer> {
  const canBatch = process.env.UV_THREADPOOL_SIZE === SERIAL_NATIVE_CALLS.UV_THREADPOOL_SIZE
  const contextFor = (onGpu: boolean) => ({
    contextSize: CONTEXT_TOKENS,
    sequences: canBatch ? (spec.parallel ?? PARALLEL[onGpu ? 'gpu' : 'cpu']) : 1
  })
  const { model, name, digest, knowsUntil, device, memoryBytes } = await loadGguf(spec.model, contextFor)
  const prompt = new Prompt(spec)
  const reader = new ScoreReader(model, prompt)
  // Without the full cache, a sliding-window model would quietly evaluate the prompt again for each item.
  const context = await model.createContext({
    ...contextFor(Boolean(model.llama.gpu)),
    swaFullCache: true,
    failedCreationRemedy: false
  })
  const sequences = range(context.totalSequences).map(() => context.getSequence())

  /** On overflow the library would drop the start of the prompt. Drop the end of the headline instead. */
  function fitted(text: string): string {
    if (text.length < 100 || reader.lengthOf(text) < CONTEXT_TOKENS) return text
    const end = text.indexOf('\n')
    if (end < 20)
      throw new UserError(
        'bad-model',
        `The prompt does not fit ${CONTEXT_TOKENS} of this model's tokens. Choose another model.`
      )
    return fitted(text.slice(0, Math.floor(0.8 * end)).toWellFormed() + text.slice(end))
  }

  return {
    facts: {
      kind: 'local',
      label: name + prompt.variant,
      width: SCORE_NAMES.length,
      knowsUntil,
      provenance: { model: digest, prompt: prompt.digest }
    },
    textOf: (item) => prompt.textOf(item),
    batchSize: Math.max(4, sequences.length),
    slow: true,
    async score(texts) {
      const scores = new Array<Float32Array>(texts.length)
      // The sequences share one queue, and the library batches whatever they ask for at the same time.
      const queue = texts.entries()
      await Promise.all(
        sequences.map(async (sequence) => {
          for (const [index, text] of queue) scores[index] = await reader.read(sequence, fitted(text))
        })
      )
      return scores
    },
    device,
    memoryBytes,
    dispose: () => model.dispose()
  }
}
