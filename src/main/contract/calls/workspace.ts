import { z } from 'zod'
import { exportRequest } from '../exports'
import { job } from '../jobs'
import { device } from '../runs'
import { id } from '../values'
import { call, done, nothing } from './call'

const ofFolder = z.object({ folder: z.string() })
/** A sentence for each run that is not whole. */
const damagedRuns = z.array(z.string())
const ofFormat = z.object({ format: z.int() })
/** Null where the user closed the dialog. */
const savedPath = z.string().nullable()

export const workspaceCalls = {
  'files.choose': call(z.enum(['files', 'folder', 'file']), z.array(z.string())),
  'files.export': call(exportRequest, savedPath),
  'files.saveTable': call(
    z.object({
      title: z.string(),
      header: z.array(z.string()),
      rows: z.array(z.array(z.union([z.string(), z.number(), z.nan(), z.boolean(), z.null()])))
    }),
    savedPath
  ),
  'files.saveChart': call(
    z.object({ title: z.string(), format: z.enum(['png', 'svg']), bytes: z.instanceof(Uint8Array) }),
    savedPath
  ),

  'workspace.about': call(
    z.object({}),
    z.object({ folder: z.string(), version: z.string(), olderFormats: z.array(z.int()) })
  ),
  'workspace.backUp': call(ofFolder, job),
  'workspace.checkBackup': call(ofFolder, damagedRuns),
  'workspace.restore': call(ofFolder, done),
  'workspace.checkFormat': call(ofFormat, damagedRuns),
  'workspace.downgrade': call(ofFormat, done),
  'workspace.checkMove': call(ofFolder, done),
  'workspace.move': call(ofFolder, done),
  'engines.list': call(z.object({}), z.array(device)),

  'jobs.list': call(nothing, z.array(job)),
  'jobs.cancel': call(z.object({ id }), done)
}
