import { loadGguf } from './gguf'
import { stockAndHeadline, type Scorer } from './scorer'

const CONTEXT_TOKENS = 256

/** The paper's "Llama as a traditional encoder": a GGUF model's embedding in place of the five scores. */
export async function openGgufEncoder(path: string): Promise<Scorer> {
  const { model, name, digest, knowsUntil, device, memoryBytes } = await loadGguf(path, () => ({
    contextSize: CONTEXT_TOKENS,
    sequences: 1
  }))
  const context = await model.createEmbeddingContext({ contextSize: CONTEXT_TOKENS })
  // Room is left for the tokens that open and close a text.
  const embed = async (text: string) =>
    Float32Array.from((await context.getEmbeddingFor(model.tokenize(text).slice(0, CONTEXT_TOKENS - 4))).vector)
  return {
    facts: {
      kind: 'embedding',
      label: `Embeddings from ${name}`,
      width: model.embeddingVectorSize,
      knowsUntil,
      provenance: { model: digest }
    },
    textOf: stockAndHeadline,
    batchSize: 8,
    slow: true,
    score: (texts) => Array.fromAsync(texts, embed),
    device,
    memoryBytes,
    dispose: () => model.dispose()
  }
}
