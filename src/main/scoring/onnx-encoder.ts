import { existsSync, readFileSync, statSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { basename, join } from 'node:path'
import { Tokenizer } from '@huggingface/tokenizers'
import { chunk } from 'es-toolkit'
import { UserError } from '@contract/errors'
import { loadOnnxRuntime } from '../engine/onnx-runtime'
import { knowledgeLimit } from './catalogue'
import { fileDigest } from './file-digest'
import { stockAndHeadline, type Scorer } from './scorer'

const MAX_TOKENS = 128
const TEXTS_PER_RUN = 32

/** A folder as Hugging Face's ONNX exports lay it out. */
export function encoderFileIn(folder: string): string | undefined {
  return ['model.onnx', 'onnx/model.onnx'].map((name) => join(folder, name)).find((path) => existsSync(path))
}

/** The paper's traditional encoder: the mean of a BERT-like model's last hidden states. */
export async function openOnnxEncoder(folder: string): Promise<Scorer> {
  const file = encoderFileIn(folder)
  const vocabulary = join(folder, 'tokenizer.json')
  const configuration = join(folder, 'tokenizer_config.json')
  if (!file || ![vocabulary, configuration].every((path) => existsSync(path))) {
    throw new UserError(
      'bad-model',
      `${folder} is not a text encoder. It needs model.onnx, tokenizer.json and tokenizer_config.json.`
    )
  }
  const [rules, settings] = [vocabulary, configuration].map((path) => JSON.parse(readFileSync(path, 'utf8')) as object)
  const tokenizer = new Tokenizer(rules, settings)
  const { InferenceSession, Tensor } = await loadOnnxRuntime()
  const session = await InferenceSession.create(file, {
    intraOpNumThreads: availableParallelism(),
    logSeverityLevel: 4
  }).catch((error: Error) => {
    throw new UserError('bad-model', `${file} is damaged or incomplete (${error.message}). Download it again.`)
  })

  async function embed(texts: number[][]): Promise<Float32Array[]> {
    const length = Math.max(...texts.map((ids) => ids.length))
    const padded = (fill: (id: number) => number) => {
      const values = new BigInt64Array(texts.length * length)
      texts.forEach((ids, row) => ids.forEach((id, at) => (values[row * length + at] = BigInt(fill(id)))))
      return new Tensor(values, [texts.length, length])
    }
    const fills: Record<string, (id: number) => number> = { input_ids: (id) => id, attention_mask: () => 1 }
    const outputs = await session.run(
      Object.fromEntries(session.inputNames.map((name) => [name, padded(fills[name] ?? (() => 0))]))
    )
    const states = Object.values(outputs).find(({ dims }) => dims.length === 3)
    if (!states)
      throw new UserError('bad-model', `${file} gives no hidden states. Export the model for feature extraction.`)

    const width = states.dims[2]
    const values = states.data as Float32Array
    return texts.map((ids, row) => {
      const mean = new Float32Array(width)
      for (let at = row * length * width, end = at + ids.length * width; at < end; at += width) {
        for (let feature = 0; feature < width; feature++) mean[feature] += values[at + feature] / ids.length
      }
      return mean
    })
  }

  async function score(texts: string[]): Promise<Float32Array[]> {
    const encoded = texts.map((text, index) => {
      const { ids } = tokenizer.encode(text)
      // The last token closes the text, so it stays.
      return { index, ids: ids.length > MAX_TOKENS ? [...ids.slice(0, MAX_TOKENS - 1), ids[ids.length - 1]] : ids }
    })
    const features = new Array<Float32Array>(texts.length)
    // Texts of like length share a run, so little of it is padding.
    for (const group of chunk(
      encoded.sort((a, b) => a.ids.length - b.ids.length),
      TEXTS_PER_RUN
    )) {
      const vectors = await embed(group.map(({ ids }) => ids))
      group.forEach(({ index }, row) => (features[index] = vectors[row]))
    }
    return features
  }

  const [probe] = await score(['probe'])
  const provenance = { model: await fileDigest(file), tokenizer: await fileDigest(vocabulary) }
  return {
    facts: {
      kind: 'embedding',
      label: `Embeddings from ${basename(folder)}`,
      width: probe.length,
      knowsUntil: knowledgeLimit(folder, file),
      provenance
    },
    textOf: stockAndHeadline,
    batchSize: 1000,
    slow: false,
    score,
    device: 'CPU',
    memoryBytes: 3 * statSync(file).size,
    dispose: () => session.release()
  }
}
