import type { ExportRequest } from '@contract/exports'
import { csvPieces } from '../../formats/csv'
import { renderExperiment } from '../../formats/experiment-tables'
import { toGraphml } from '../../formats/graphml'
import type { Store } from '../../store/database'
import { experimentResults } from '../experiments/experiments'
import { forecast, liveModel } from '../forecasts/forecasts'
import { openGraph } from '../graphs/graphs'
import { priorContent } from '../priors/priors'
import { recordShown } from '../results/showing'
import { forecastTable, graphTable, newsTable, priceTable, priorTable } from './tables'

export async function contentOf(store: Store, request: ExportRequest): Promise<string | Uint8Array | Iterable<string>> {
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
      return csvPieces(forecastTable(recordShown(store, await forecast(store, request))))
    case 'prior':
      return csvPieces(priorTable(priorContent(store, request).statements))
    case 'csv':
    case 'markdown':
    case 'latex':
      return renderExperiment(recordShown(store, experimentResults(store, request.experiment)), request.kind)
    case 'onnx':
      return (await liveModel()).onnxOf(store, request.run)
    case 'report':
      return (await import('../results/report')).renderReport(store, request)
  }
}
