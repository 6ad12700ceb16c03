import type { Failure } from '@contract/errors'
import { job as jobSchema, type Job } from '@contract/jobs'
import { now, type Store } from './database'
import { parseStored } from './stored-json'

const RECENT = 50
const ACTIVE = "status IN ('queued', 'running')"
const SELECT = 'SELECT id, kind, subject, status, created_at AS createdAt, notes, failure FROM jobs'

type JobRow = Omit<Job, 'notes' | 'failure'> & { notes: string; failure: string | null }

const toJob = ({ notes, failure, ...row }: JobRow): Job => ({
  ...row,
  notes: parseStored(jobSchema.shape.notes, notes, `the notes of job ${row.id}`),
  failure: failure ? parseStored(jobSchema.shape.failure, failure, `the failure of job ${row.id}`) : undefined
})

export function insertJob(
  { db }: Store,
  job: Pick<Job, 'kind' | 'subject'> & { input: unknown; owner: string }
): number {
  const insert = db.prepare(`
    INSERT INTO jobs (kind, subject, input, status, owner, created_at) VALUES (@kind, @subject, @input, 'queued', @owner, @now)`)
  return Number(insert.run({ ...job, input: JSON.stringify(job.input), now: now() }).lastInsertRowid)
}

/** A job that has ended stays as it ended. */
export function setJobStatus({ db }: Store, id: number, status: Job['status'], failure?: Failure): boolean {
  const update = db.prepare(`UPDATE jobs SET status = ?, failure = ? WHERE id = ? AND ${ACTIVE}`)
  return update.run(status, failure ? JSON.stringify(failure) : null, id).changes > 0
}

export function addJobNotes(store: Store, id: number, notes: string[]): void {
  const all = [...readJob(store, id).notes, ...notes]
  store.db.prepare(`UPDATE jobs SET notes = ? WHERE id = ? AND ${ACTIVE}`).run(JSON.stringify(all), id)
}

export function readJob({ db }: Store, id: number): Job {
  return toJob(db.prepare(`${SELECT} WHERE id = ?`).get(id) as JobRow)
}

export function recentJobs({ db }: Store): Job[] {
  return db.prepare<[], JobRow>(`${SELECT} ORDER BY id DESC LIMIT ${RECENT}`).all().map(toJob)
}

export function activeJobOwners({ db }: Store): { id: number; owner: string }[] {
  return db.prepare<[], { id: number; owner: string }>(`SELECT id, owner FROM jobs WHERE ${ACTIVE}`).all()
}

export function jobOwners({ db }: Store): string[] {
  return db.prepare<[], string>('SELECT DISTINCT owner FROM jobs').pluck().all()
}
