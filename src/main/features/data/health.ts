import { FINDINGS, type Finding, type RepairRequest } from '@contract/health'
import { counted } from '@contract/wording'
import type { Job } from '@contract/jobs'
import type { Workspace } from '../../jobs/queue'
import { columnOf, lengthOf } from '../../market/bars'
import { faultsIn, gapsIn, missingSessionsIn } from '../../market/health'
import type { Store } from '../../store/database'
import { marketData, requireDataset, type MarketData } from './market-data'

/** What is still undecided, the gravest kind first. */
export function findingsOf(data: MarketData): Finding[] {
  const news = data.newsCounts()
  const findings = data.stocks.flatMap((stock, index): Finding[] => {
    const { id, ticker, exchange } = stock
    const count = news.get(ticker) ?? 0
    if (!lengthOf(data.series[index]))
      return count
        ? [{ kind: 'orphanNews', ticker, date: null, text: `has ${counted(count, 'headline')} and no prices` }]
        : []
    const series = data.series[index]
    const sessions = stock.kind === 'stock' ? (data.calendars.get(exchange) ?? []) : []
    return [
      ...faultsIn(series, stock, data.decisions.get(id)).map(({ kind, ...fault }) => ({ kind, ticker, ...fault })),
      ...gapsIn([...columnOf(series, 'day')], sessions).map((gap) => ({ kind: 'gap' as const, ticker, ...gap }))
    ]
  })
  for (const [exchange, sessions] of data.calendars)
    for (const missing of missingSessionsIn(exchange, sessions))
      findings.push({ kind: 'missingSession', ticker: exchange, ...missing })
  const order = Object.keys(FINDINGS)
  return findings.sort((a, b) => order.indexOf(a.kind) - order.indexOf(b.kind))
}

export const checkHealth = (store: Store, dataset: string): Finding[] =>
  findingsOf(marketData(store, requireDataset(store, dataset)))

export function startRepair(workspace: Workspace, request: RepairRequest): Job {
  return workspace.jobs.submit('repair', requireDataset(workspace, request.dataset).name, request)
}
