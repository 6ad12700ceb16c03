import {
  comparison,
  edge,
  edgeEvidence,
  graphHistory,
  graphOverview,
  graphRequest,
  influence,
  strengthMatrix
} from '../graphs'
import { job } from '../jobs'
import { id, name } from '../values'
import { call } from './call'

export const graphCalls = {
  'graphs.weigh': call(graphRequest.pick({ run: true }), job),
  'graphs.overview': call(graphRequest, graphOverview),
  'graphs.matrix': call(graphRequest.extend({ lag: id.nullable() }), strengthMatrix),
  'graphs.evidence': call(graphRequest.extend(edge.shape), edgeEvidence),
  'graphs.history': call(graphRequest, graphHistory),
  'graphs.influence': call(graphRequest, influence),
  'graphs.compare': call(graphRequest.extend({ other: name }), comparison)
}
