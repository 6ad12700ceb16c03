import type { TaskContext } from '../../jobs/context'
import { stopwatch } from '../../jobs/pace'
import { CATALOGUE } from '../../scoring/catalogue'
import { downloadModel } from '../../scoring/download'
import { modelFolder } from './scoring'

export async function download({ key }: { key: string }, context: TaskContext): Promise<void> {
  const folder = modelFolder(context.store, key)
  const secondsLeft = stopwatch()
  // HF_ENDPOINT is how Hugging Face's own tools are pointed at a mirror.
  await downloadModel(process.env.HF_ENDPOINT ?? 'https://huggingface.co', CATALOGUE[key], folder, (fraction) => {
    context.report({ stage: 'Downloading', fraction, secondsLeft: secondsLeft(fraction) })
  })
  context.commit(() => [`${CATALOGUE[key].title} is in ${folder}.`])
}
