import { shallowRef } from 'vue'

/** Null while the dialog is closed; otherwise the data set that it offers to add to, or '' for a new one. */
export const importTarget = shallowRef<{ dataset: string; paths: string[] } | null>(null)

export function openImport(dataset = '', paths: string[] = []): void {
  importTarget.value = { dataset, paths }
}
