import type { Handlers } from '@contract/calls'
import type { FileDialogs } from '../../desktop/dialogs'
import type { Store } from '../../store/database'
import { importPrior, priorContent, priorHistory, priorsOf, savePrior } from './priors'

export function createPriorHandlers(store: Store, dialogs: FileDialogs) {
  return {
    'priors.list': ({ dataset }) => priorsOf(store, dataset),
    'priors.history': (request) => priorHistory(store, request),
    'priors.read': (request) => priorContent(store, request),
    'priors.save': (edit) => savePrior(store, edit),
    'priors.import': (request) => {
      dialogs.requireChosen([request.file])
      return importPrior(store, request)
    }
  } satisfies Partial<Handlers>
}
