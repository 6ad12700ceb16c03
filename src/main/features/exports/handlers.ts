import type { Handlers } from '@contract/calls'
import type { ExportRequest } from '@contract/exports'
import type { FileDialogs } from '../../desktop/dialogs'
import { csvPieces } from '../../formats/csv'
import type { Store } from '../../store/database'
import { exportTo } from './exports'
import { saveContent } from './saving'

const EXTENSIONS: Partial<Record<ExportRequest['kind'], string>> = {
  graphml: 'graphml',
  report: 'html',
  onnx: 'onnx',
  markdown: 'md',
  latex: 'tex'
}

export function createExportHandlers(store: Store, dialogs: FileDialogs) {
  return {
    'files.export': (request) => {
      const subject =
        'run' in request
          ? request.run
          : 'prior' in request
            ? request.prior
            : 'dataset' in request
              ? request.dataset
              : request.experiment
      return dialogs.save(`${subject} ${request.kind}`, EXTENSIONS[request.kind] ?? 'csv', (path) =>
        exportTo(store, request, path)
      )
    },
    'files.saveTable': ({ title, ...table }) =>
      dialogs.save(title, 'csv', (path) => saveContent(store, path, csvPieces(table))),
    'files.saveChart': ({ title, format, bytes }) =>
      dialogs.save(title, format, (path) => saveContent(store, path, bytes))
  } satisfies Partial<Handlers>
}
