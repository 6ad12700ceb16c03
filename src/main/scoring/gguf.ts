import { readdirSync, statSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { basename, join } from 'node:path'
import { getLlama, GgufInsights, LlamaLogLevel, readGgufFileInfo, type Llama, type LlamaModel } from 'node-llama-cpp'
import { UserError } from '@contract/errors'
import { gigabytes } from '@contract/wording'
import { knowledgeLimit } from './catalogue'
import { fileDigest } from './file-digest'

const SOFTWARE_DEVICE = /llvmpipe|lavapipe|swiftshader|basic render/i
const LATER_PART = /-(?!00001)\d{5}-of-\d{5}\.gguf$/i

/** The file itself, or the one model in a folder. */
function findModel(path: string): string {
  const found = statSync(path, { throwIfNoEntry: false })
  if (!found) throw new UserError('no-such-file', `${path} does not exist. Choose a GGUF file.`)
  if (found.isFile()) return path
  const files = readdirSync(path).filter((name) => /\.gguf$/i.test(name) && !LATER_PART.test(name))
  if (files.length === 1) return join(path, files[0])
  throw new UserError(
    'no-such-file',
    files.length ? `${path} holds several models: ${files.join(', ')}. Choose one.` : `${path} holds no GGUF file.`
  )
}

/** Uses only the binaries that were installed: it never downloads or compiles. */
async function startLlama(): Promise<{ llama: Llama; device: string }> {
  const options = {
    build: 'never',
    skipDownload: true,
    logLevel: LlamaLogLevel.disabled,
    maxThreads: availableParallelism()
  } as const
  const llama = await getLlama(options)
  const devices = llama.gpu ? await llama.getGpuDeviceNames() : []
  // Left alone, it would take a Vulkan device that only imitates a GPU, and slowly.
  if (devices.some((name) => !SOFTWARE_DEVICE.test(name))) return { llama, device: devices.join(', ') }
  return { llama: llama.gpu ? await getLlama({ ...options, gpu: false }) : llama, device: 'CPU' }
}

export interface LoadedModel {
  model: LlamaModel
  name: string
  digest: string
  knowsUntil: string
  device: string
  memoryBytes: number
}

/** Loads a model where it lies, after checking that it and its context will fit. */
export async function loadGguf(
  path: string,
  contextFor: (onGpu: boolean) => { contextSize: number; sequences: number }
): Promise<LoadedModel> {
  const file = findModel(path)
  const { llama, device } = await startLlama()
  const damaged = (error: Error): never => {
    throw new UserError(
      'bad-model',
      `${file} is damaged, incomplete or not a model that this version can run (${error.message}). Download it again or choose another.`
    )
  }
  const info = await readGgufFileInfo(file, { sourceType: 'filesystem', logWarnings: false }).catch(damaged)
  const insights = await GgufInsights.from(info, llama).catch(damaged)
  const context = insights.estimateContextResourceRequirements({
    ...contextFor(Boolean(llama.gpu)),
    modelGpuLayers: 0,
    swaFullCache: true
  })
  const memoryBytes = insights.modelSize + context.cpuRam
  const available = process.availableMemory() + (llama.gpu ? (await llama.getVramState()).free : 0)
  if (memoryBytes > available) {
    const sizes = `needs about ${gigabytes(memoryBytes)} of memory and ${gigabytes(available)} is free`
    throw new UserError(
      'too-large',
      `${basename(file)} ${sizes}. Close other programs, score fewer items at once, or choose a smaller model.`
    )
  }

  const [model, digest] = await Promise.all([llama.loadModel({ modelPath: file }).catch(damaged), fileDigest(file)])
  const name = basename(file).replace(/\.gguf$/i, '')
  return {
    model,
    name,
    digest,
    knowsUntil: knowledgeLimit(`${info.metadata.general.name} ${name}`, file),
    device,
    memoryBytes
  }
}
