/** The work that runs in a worker process. Each task loads only its own code. */
export const tasks = {
  import: async () => (await import('./import')).importFiles,
  preview: async () => (await import('./import')).preview,
  rehearsal: async () => (await import('./import')).rehearse,
  benchmark: async () => (await import('./import')).downloadBenchmark,
  repair: async () => (await import('./import')).repair,
  undo: async () => (await import('./import')).undo,
  sample: async () => (await import('./import')).importSample,
  download: async () => (await import('./download')).download,
  score: async () => (await import('./score')).scoreNews,
  estimate: async () => (await import('./score')).estimate,
  trial: async () => (await import('./score')).trial,
  train: async () => (await import('./train')).train,
  weigh: async () => (await import('./train')).weigh,
  share: async () => (await import('./train')).trainShare,
  backup: async () => (await import('./upkeep')).backUp,
  remove: async () => (await import('./upkeep')).removeDataset,
  probe: async () => (await import('./engines')).probe,
  plan: async () => (await import('./experiment')).plan,
  cells: async () => (await import('./experiment')).cells,
  experiment: async () => (await import('./experiment')).experiment,
  export: async () => (await import('./export')).exportFile
}

export type TaskName = keyof typeof tasks
type Task<Name extends TaskName> = Awaited<ReturnType<(typeof tasks)[Name]>>
export type TaskInput<Name extends TaskName> = Parameters<Task<Name>>[0]
export type TaskResult<Name extends TaskName> = Awaited<ReturnType<Task<Name>>>
