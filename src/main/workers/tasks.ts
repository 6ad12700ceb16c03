/** The work that runs in a worker process. Each task loads only its own code. */
export const tasks = {
  import: async () => (await import('../features/data/tasks')).importFiles,
  preview: async () => (await import('../features/data/tasks')).preview,
  rehearsal: async () => (await import('../features/data/tasks')).rehearse,
  downloadArchive: async () => (await import('../features/data/benchmark-tasks')).downloadArchive,
  importArchive: async () => (await import('../features/data/benchmark-tasks')).importArchive,
  repair: async () => (await import('../features/data/tasks')).repair,
  undo: async () => (await import('../features/data/tasks')).undo,
  sample: async () => (await import('../features/data/tasks')).importSample,
  download: async () => (await import('../features/news/download-task')).download,
  score: async () => (await import('../features/news/tasks')).scoreNews,
  scoringCost: async () => (await import('../features/news/tasks')).estimateCost,
  headline: async () => (await import('../features/news/tasks')).scoreHeadline,
  train: async () => (await import('../features/runs/tasks')).train,
  weigh: async () => (await import('../features/runs/tasks')).weigh,
  share: async () => (await import('../features/runs/tasks')).trainShare,
  convert: async () => (await import('../features/runs/run-fit')).convertRun,
  backup: async () => (await import('../features/workspace/tasks')).backUp,
  remove: async () => (await import('../features/workspace/tasks')).removeDataset,
  probe: async () => (await import('../features/runs/engine-choice')).probe,
  plan: async () => (await import('../features/experiments/tasks')).plan,
  cells: async () => (await import('../features/experiments/tasks')).cells,
  experiment: async () => (await import('../features/experiments/tasks')).experiment,
  export: async () => (await import('../features/exports/tasks')).exportFile
}

type Loaded = { [Name in keyof typeof tasks]: Awaited<ReturnType<(typeof tasks)[Name]>> }

declare module '../jobs/tasks' {
  // eslint-disable-next-line @typescript-eslint/no-empty-object-type
  interface Tasks extends Loaded {}
}
