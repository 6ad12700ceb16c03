import { access, constants, rename, rm, writeFile } from 'node:fs/promises'
import { dirname } from 'node:path'
import { UserError } from '@contract/errors'
import type { ExportRequest } from '@contract/exports'
import type { Store } from '../../store/database'
import { csvPieces } from '../csv'
import { renderExperiment } from '../experiment-tables'
import { experimentResults } from '../experiments'
import { forecast, liveModel } from '../forecasts'
import { toGraphml } from '../graphml'
import { openGraph } from '../graphs'
import { priorContent } from '../priors'
import { forecastTable, graphTable, newsTable, priceTable, priorTable } from '../tables'
import type { TaskContext } from './context'

async function contentOf(store: Store, request: ExportRequest): Promise<string | Uint8Array | Iterable<string>> {
  switch (request.kind) {
    case 'prices':
      return csvPieces(priceTable(store, request.dataset))
    case 'news':
      return csvPieces(newsTable(store, request, true))
    case 'graph':
      return csvPieces(graphTable(openGraph(store, request).graph))
    case 'graphml':
      return toGraphml(openGraph(store, request).graph)
    case 'forecast':
      return csvPieces(forecastTable(await forecast(store, request)))
    case 'prior':
      return csvPieces(priorTable(priorContent(store, request).statements))
    case 'csv':
    case 'markdown':
    case 'latex':
      return renderExperiment(experimentResults(store, request.experiment), request.kind)
    case 'onnx':
      return (await liveModel()).onnxOf(store, request.run)
    case 'report':
      return (await import('../report')).renderReport(store, request.run)
  }
}

/** A file that is already there stays whole unless the new one is complete. */
export async function exportFile(
  { request, path }: { request: ExportRequest; path: string },
  { store }: TaskContext
): Promise<void> {
  function refuse(error: unknown): never {
    const { code } = error as NodeJS.ErrnoException
    const remedy = 'Choose a folder that exists and has room.'
    throw code ? new UserError('cannot-write', `${path} could not be written (${code}). ${remedy}`) : error
  }
  // First, since making a report counts as a look at the test days.
  await access(dirname(path), constants.W_OK).catch(refuse)
  const content = await contentOf(store, request)
  const partial = `${path}.${process.pid}.partial`
  try {
    await writeFile(partial, content)
    await rename(partial, path)
  } catch (error) {
    await rm(partial, { force: true })
    refuse(error)
  }
}
