/**
 * Each task's function, by its name. workers/tasks.ts fills this in, so that jobs are typed and know nothing of the
 * features that submit them.
 * @public
 */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export interface Tasks {}

export type TaskName = keyof Tasks
export type TaskInput<Name extends TaskName> = Parameters<Tasks[Name]>[0]
export type TaskResult<Name extends TaskName> = Awaited<ReturnType<Tasks[Name]>>

/** One task of a job. */
export type Step = { [Name in TaskName]: { task: Name; input: TaskInput<Name> } }[TaskName]
