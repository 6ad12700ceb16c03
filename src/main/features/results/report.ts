import { escape } from 'es-toolkit'
import { calibrationChart, monthlyAccuracyChart } from '@charts/evaluation'
import { learnedLinks, networkChart } from '@charts/network'
import { drawdownChart, monthlyChart, portfolioChart } from '@charts/portfolio'
import { toSvg, type Option } from '@charts/render'
import type { ReportRequest } from '@contract/exports'
import { isInGraph } from '@contract/graphs'
import { describeBacktest, describeEvaluation, describeGraph, describeRun, describeSplit } from '@contract/summaries'
import { between, exactPercent, fixed, grouped, percent, period } from '@contract/wording'
import { version } from '../../../../package.json'
import type { Store } from '../../store/database'
import { graphOverview } from '../graphs/graphs'
import { openResults } from '../runs/results'
import { backtest } from './backtests'
import { breakdownOf, describeLooks, evaluateRun } from './evaluations'
import { recordShown } from './showing'

const STYLE = `
  body { font: 15px/1.5 system-ui, sans-serif; max-width: 900px; margin: 2em auto; padding: 0 1em; color: #1f2328 }
  p { margin: 0.3em 0; white-space: pre-wrap } svg { max-width: 100%; height: auto } h2 { margin-top: 1.6em }
  table { border-collapse: collapse; font-size: 13px } td, th { padding: 2px 14px 2px 0; border-bottom: 1px solid #e4e6ea; text-align: left }
  summary { margin: 0.6em 0; cursor: pointer }`

const paragraphs = (lines: string[]): string => lines.map((line) => `<p>${escape(line)}</p>`).join('\n')
const figure = (option: Option, height: number, width = 900): string => toSvg(option, { width, height }, false)
const row = (tag: string, cells: string[]): string =>
  `<tr>${cells.map((cell) => `<${tag}>${escape(cell)}</${tag}>`).join('')}</tr>`
const table = (header: string[], rows: string[][]): string =>
  `<table>${row('th', header)}\n${rows.map((cells) => row('td', cells)).join('\n')}</table>`
const folded = (title: string, content: string): string => `<details><summary>${title}</summary>${content}</details>`

/** One page that needs no other file and runs no script. */
export function renderReport(store: Store, request: ReportRequest): string {
  const { run: name, fdr } = request
  const { run, dataset, market } = openResults(store, name)
  const graph = graphOverview(store, { run: name, fdr })
  const evaluation = recordShown(store, evaluateRun(store, name))
  const { stocks, months, calibration } = recordShown(store, breakdownOf(store, name))
  const [realistic, paper] = [false, true].map((paper) => recordShown(store, backtest(store, { ...request, paper })))
  const title = escape(`${run.name}${run.simulated ? ' (simulated market)' : ''}`)
  const drawn = graph.edges.filter(isInGraph)
  const byStock = stocks.map((each) => [
    each.name,
    grouped(each.count),
    percent(each.accuracy),
    between(each.accuracyInterval, percent),
    fixed(each.mcc),
    percent(each.riseShare)
  ])
  const provenance = [
    ['Data set', `${dataset.name}, version ${dataset.version}: ${period(dataset.range)}`],
    ['Stocks', grouped(market.stocks.length)],
    ['News', run.scorer ? `${run.scorer}, as scored at revision ${run.scoreRevision}` : 'None'],
    ['Prior', run.prior ? `${run.prior.name}, version ${run.prior.version}` : 'None'],
    ['False discovery rate', exactPercent(fdr)],
    ['Trained', `${run.createdAt}, on ${run.engine}, with seed ${run.seed}`],
    ['Report by', `CausalStock ${version}`]
  ]
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title} · CausalStock</title>
<style>${STYLE}</style>
<h1>${title}</h1>
${paragraphs([describeRun(run), describeSplit(run)])}
<h2>Forecasts</h2>
${paragraphs([...describeEvaluation(evaluation), describeLooks(store, name)])}
<div>${figure(calibrationChart(calibration), 300, 440)}${figure(monthlyAccuracyChart(months), 300, 440)}</div>
${folded('By stock', table(['Stock', 'Moves', 'Accuracy', '95%', 'MCC', 'Always “rise”'], byStock))}
<h2>Which stocks lead which</h2>
${paragraphs(describeGraph(graph))}
${drawn.length ? figure(networkChart(graph.stocks, learnedLinks(drawn)), 620) : ''}
<h2>Portfolio</h2>
${paragraphs([realistic, paper].flatMap(describeBacktest))}
${figure(portfolioChart(realistic, paper), 380)}
<div>${figure(drawdownChart(realistic), 240, 440)}${figure(monthlyChart(realistic), 240, 440)}</div>
<h2>Data and settings</h2>
${table([], provenance)}
${folded(
  'Settings',
  table(
    [],
    Object.entries(run.settings).map(([setting, value]) => [setting, String(value)])
  )
)}
</html>
`
}
