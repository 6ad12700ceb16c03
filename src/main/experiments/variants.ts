import type { ModelSpec } from '@contract/experiments'
import { settings as settingsSchema, type Settings } from '@contract/settings'
import { BASELINES, PRESETS } from '../model/presets'

type Change = Record<string, unknown>

/** Each setting of a model that the experiment tries, with its label. */
export function variantsOf(
  { preset, settings, grid = {}, sweep }: ModelSpec,
  paperFeatures?: Settings['priceFeatures']
): { setting: string; settings: Settings }[] {
  const each = (choices: object) =>
    Object.entries(choices as Record<string, unknown[]>).map(([name, values]) =>
      values.map((value): Change => ({ [name]: value }))
    )
  const changes = each(grid).reduce(
    (all, options) => all.flatMap((change) => options.map((option) => ({ ...change, ...option }))),
    sweep ? each(sweep).flat() : [{}]
  )
  const base = {
    ...{ ...PRESETS, ...BASELINES }[preset],
    ...(preset === 'paper' && paperFeatures && { priceFeatures: paperFeatures })
  }
  return changes.map((change) => ({
    setting: Object.entries(change)
      .map(([name, value]) => `${name}=${String(value)}`)
      .join(' '),
    settings: settingsSchema.parse({ ...base, ...settings, ...change })
  }))
}
