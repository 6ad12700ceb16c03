import { z } from 'zod'
import { coverage, dataset, priceHistory, stockCoverage, undoRequest, version } from '../datasets'
import { finding, repairRequest } from '../health'
import { downloadRequest, importRequest, preview, previewRequest } from '../imports'
import { job } from '../jobs'
import { split } from '../runs'
import { call, nothing, ofDataset } from './call'

const ofStock = ofDataset.extend({ ticker: z.string() })

export const dataCalls = {
  'datasets.list': call(nothing, z.array(dataset)),
  'datasets.import': call(importRequest, job),
  'datasets.preview': call(previewRequest, preview),
  'datasets.download': call(downloadRequest, job),
  'datasets.health': call(ofDataset, z.array(finding)),
  'datasets.repair': call(repairRequest, job),
  'datasets.history': call(ofDataset, z.array(version)),
  'datasets.undo': call(undoRequest, job),
  'datasets.coverage': call(ofDataset, coverage),
  'datasets.split': call(ofDataset, split),
  'datasets.delete': call(ofDataset, job),
  'datasets.createSample': call(nothing, job),
  'datasets.stocks': call(ofDataset, z.array(stockCoverage)),
  'datasets.prices': call(ofStock, priceHistory),
  'datasets.exchanges': call(nothing, z.array(z.string()))
}
