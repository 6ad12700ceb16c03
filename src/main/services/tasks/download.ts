import { CATALOGUE } from '../../scoring/catalogue'
import { downloadModel } from '../../scoring/download'
import { modelFolder } from '../scoring'
import type { TaskContext } from './context'

export async function download({ key }: { key: string }, context: TaskContext): Promise<void> {
  const folder = modelFolder(context.store, key)
  let first: { at: number; fraction: number } | undefined
  // HF_ENDPOINT is how Hugging Face's own tools are pointed at a mirror.
  await downloadModel(process.env.HF_ENDPOINT ?? 'https://huggingface.co', CATALOGUE[key], folder, (fraction) => {
    first ??= { at: performance.now(), fraction }
    const secondsLeft = ((performance.now() - first.at) / 1000) * ((1 - fraction) / (fraction - first.fraction || 1))
    context.report({ stage: 'Downloading', fraction, secondsLeft })
  })
  context.commit(() => [`${CATALOGUE[key].title} is in ${folder}.`])
}
