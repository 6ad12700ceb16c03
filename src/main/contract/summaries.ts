import { SCORE_NAMES, type Dataset } from './datasets'
import type { Comparison, GraphOverview } from './graphs'
import type { Backtest, Evaluation, Performance, Scores } from './results'
import type { Run } from './runs'
import type { DatasetScorer, Estimate, ScorerFacts } from './scoring'
import { between, counted, describeEdge, duration, fixed, gigabytes, grouped, percent, period } from './wording'

/** Results as lines of text, for the terminal and for reports. */

const SHOWN = 20

export function describeDataset({ name, simulated, version, stocks, days, range, news, scoredNews }: Dataset): string {
  const headlines = `${counted(news, 'headline')}, ${grouped(scoredNews)} scored`
  return `${name}${simulated ? ' (simulated)' : ''}, version ${version}: ${counted(stocks, 'stock')}, ${counted(days, 'day')} (${period(range)}), ${headlines}`
}

export const describeRun = (run: Run): string => `${run.name}: ${describeInputs(run)}`

export function describeInputs(run: Run): string {
  const inputs = run.scorer ? `prices and news (${run.scorer})` : 'prices only'
  const prior = run.prior ? `, prior "${run.prior.name}" version ${run.prior.version}` : ''
  const state = run.trainingSeconds === null ? run.status : `trained in ${duration(run.trainingSeconds)}`
  return `${run.dataset}${run.simulated ? ' (simulated)' : ''}, ${inputs}${prior}, preset ${run.preset}, seed ${run.seed}, ${state}`
}

export function describeSplit({ split: { train, valid, test } }: Run): string {
  return `Training ${period(train)}; validation ${period(valid)}; test ${period(test)}`
}

function describeScores(title: string, scores: Scores): string[] {
  return [
    `${title}, ${period(scores.range)}: ${counted(scores.count, 'move')} on ${counted(scores.days, 'day')}`,
    `  Accuracy ${percent(scores.accuracy)} (95%: ${between(scores.accuracyInterval, percent)}); always "rise" gets ${percent(scores.riseShare)}`,
    `  MCC ${fixed(scores.mcc)} (95%: ${between(scores.mccInterval)})`
  ]
}

export function describeEvaluation({ band, test, testWithoutBand, verdict, warnings }: Evaluation): string[] {
  return [
    ...describeScores(band ? 'Test, without moves from −0.5% to +0.55%' : 'Test', test),
    ...(testWithoutBand ? describeScores('Test, every move', testWithoutBand) : []),
    verdict,
    ...warnings
  ]
}

export function describeBacktest(result: Backtest): string[] {
  const line = (title: string, { apv, sharpe, sharpeInterval }: Performance) =>
    `  ${title}: value ${fixed(apv)}, daily Sharpe ratio ${fixed(sharpe)} (95%: ${between(sharpeInterval)})`
  const { method, dates, market } = result
  return [
    `${method} ${dates[0]} to ${dates.at(-1)}:`,
    line('Portfolio', result),
    line('Every stock, at no cost', market)
  ]
}

export function describeGraph({ verdict, truth, edges }: GraphOverview): string[] {
  const strongest = edges.filter(({ discovered }) => discovered).slice(0, 5)
  return [
    verdict + (truth ? ` Of the ${truth.edges} that the market was built with, ${truth.found} are among them.` : ''),
    ...strongest.map((edge) => `  ${describeEdge(edge)}: strength ${fixed(edge.strength, 2)}`)
  ]
}

export function describeComparison({ before, after, caveat, edges, beliefs }: Comparison): string[] {
  const sides = [before, after].map(
    ({ run, discoveredEdges, scores, portfolio }) =>
      `${run}: ${counted(discoveredEdges, 'edge')}; on validation days ${period(scores.range)}, accuracy ${percent(scores.accuracy)} ` +
      `(95%: ${between(scores.accuracyInterval, percent)}), portfolio value ${fixed(portfolio.apv)}`
  )
  const changes = edges
    .filter(({ change }) => change !== 'kept')
    .map((edge) => `  ${edge.change}: ${describeEdge(edge)}`)
  const contradicted = beliefs.filter(({ verdict }) => verdict === 'contradicted')
  return [
    ...sides,
    ...(caveat ? [caveat] : []),
    `${counted(changes.length, 'edge')} changed.`,
    ...changes.slice(0, SHOWN),
    `The data contradict ${contradicted.length} of ${counted(beliefs.length, 'belief')}.`,
    ...contradicted.slice(0, SHOWN).map((stated) => `  ${stated.belief}: ${describeEdge(stated)}`)
  ]
}

export function describeAgreement({ items, correlations }: NonNullable<ScorerFacts['agreement']>): string {
  const each = SCORE_NAMES.map((name, index) => `${name} ${fixed(correlations[index], 2)}`)
  return `Its correlation with its teacher, on ${counted(items, 'headline')} held out: ${each.join(', ')}.`
}

export function describeScorer({ label, scored, agreement, warning }: DatasetScorer): string {
  return [`${label}, ${counted(scored, 'headline')}.`, agreement && describeAgreement(agreement), warning]
    .filter(Boolean)
    .join(' ')
}

export function describeEstimate({ items, seconds, memoryBytes, device }: Estimate): string {
  if (!items) return 'This scorer has scored every headline.'
  return `${counted(items, 'headline')} to score: about ${duration(seconds)} on ${device}${memoryBytes ? `, with ${gigabytes(memoryBytes)} of memory` : ''}.`
}
