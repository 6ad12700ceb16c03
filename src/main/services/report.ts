import { escape } from 'es-toolkit'
import { networkChart, learnedLinks } from '@charts/network'
import { portfolioChart } from '@charts/portfolio'
import { toSvg, type Option } from '@charts/render'
import { DEFAULT_FALSE_RATE } from '@contract/graphs'
import { backtestRequest } from '@contract/results'
import { describeBacktest, describeEvaluation, describeGraph, describeRun, describeSplit } from '@contract/summaries'
import type { Store } from '../store/database'
import { evaluateRun } from './evaluations'
import { graphOverview } from './graphs'
import { requireTrainedRun } from './runs'
import { backtest } from './simulations'

const STYLE = `
  body { font: 15px/1.5 system-ui, sans-serif; max-width: 900px; margin: 2em auto; padding: 0 1em; color: #1f2328 }
  p { margin: 0.3em 0; white-space: pre-wrap } svg { max-width: 100%; height: auto } h2 { margin-top: 1.6em }`

const paragraphs = (lines: string[]): string => lines.map((line) => `<p>${escape(line)}</p>`).join('\n')
const figure = (option: Option, height: number): string => toSvg(option, { width: 900, height }, false)

/** One page that needs no other file and runs no script. */
export function renderReport(store: Store, name: string): string {
  const run = requireTrainedRun(store, name)
  const graph = graphOverview(store, { run: name, fdr: DEFAULT_FALSE_RATE })
  const [realistic, paper] = [false, true].map((paper) => backtest(store, backtestRequest.parse({ run: name, paper })))
  const title = escape(`${run.name}${run.simulated ? ' (simulated market)' : ''}`)
  const discovered = graph.edges.filter((edge) => edge.discovered)
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title} · CausalStock</title>
<style>${STYLE}</style>
<h1>${title}</h1>
${paragraphs([describeRun(run), describeSplit(run), `Data version ${run.dataVersion}`])}
<h2>Forecasts</h2>
${paragraphs(describeEvaluation(evaluateRun(store, name)))}
<h2>Which stocks lead which</h2>
${paragraphs(describeGraph(graph))}
${discovered.length ? figure(networkChart(graph.stocks, learnedLinks(discovered)), 620) : ''}
<h2>Portfolio</h2>
${paragraphs([realistic, paper].flatMap(describeBacktest))}
${figure(portfolioChart(realistic, paper), 380)}
<h2>Settings</h2>
${paragraphs([
  Object.entries(run.settings)
    .map(([setting, value]) => `${setting} = ${value}`)
    .join(', ')
])}
</html>
`
}
