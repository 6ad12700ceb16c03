import type { ColumnChoices, ImportRequest } from '@contract/imports'
import type { Asked } from './import-questions'

/** All that the user has chosen in the import dialog. */
export interface ImportDraft {
  paths: string[]
  dataset: string
  answers: Partial<Record<Asked, string | null>>
  columns: ColumnChoices
  /** As typed, by the names that files use. */
  tickers: Record<string, string>
  companies: { key: string; value: string }[]
}

export const blankDraft = (dataset = ''): ImportDraft => ({
  paths: [],
  dataset,
  answers: {},
  columns: {},
  tickers: {},
  companies: []
})

/** What both the preview and the import are asked. It leaves out what the dialog does not show. */
export function requestOf({ paths, dataset, answers, columns, tickers, companies }: ImportDraft): ImportRequest {
  const named = answers.assign === 'company' ? companies.map(({ key, value }) => [key, value]) : []
  const pairs = [...Object.entries(tickers), ...named].map(([name, ticker]) => [name.trim(), ticker.trim()] as const)
  return {
    ...Object.fromEntries(Object.entries(answers).filter(([, answer]) => answer)),
    dataset: dataset.trim(),
    paths: [...paths],
    columns: { ...columns },
    map: Object.fromEntries(pairs.filter(([name, ticker]) => name && ticker))
  }
}
