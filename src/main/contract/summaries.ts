import { sumBy, uniq } from 'es-toolkit'
import { SCORE_NAMES, type Dataset } from './datasets'
import type { Explanation, JournalEntry, Reason } from './forecasts'
import type { Comparison, GraphOverview } from './graphs'
import type { Backtest, Evaluation, Performance, Scores } from './results'
import type { Run } from './runs'
import type { DatasetScorer, ScoringCost, ScorerFacts } from './scoring'
import { between, counted, describeEdge, duration, fixed, gigabytes, grouped, percent, period, points } from './wording'

/** Results as lines of text, for the terminal and for reports. */

const SHOWN = 20

export function describeDataset({ name, simulated, version, stocks, days, range, news, scoredNews }: Dataset): string {
  const headlines = `${counted(news, 'headline')}, ${grouped(scoredNews)} scored`
  return `${name}${simulated ? ' (simulated)' : ''}, version ${version}: ${counted(stocks, 'stock')}, ${counted(days, 'day')} (${period(range)}), ${headlines}`
}

export const describeRun = (run: Run): string => `${run.name}: ${describeInputs(run)}${run.note && `. ${run.note}`}`

export function describeInputs(run: Run): string {
  const inputs = run.scorer ? `prices and news (${run.scorer})` : 'prices only'
  const prior = run.prior ? `, prior "${run.prior.name}" version ${run.prior.version}` : ''
  const stocks = run.stocks ? `, ${counted(run.stocks.length, 'stock')}` : ''
  const state =
    run.trainingSeconds === null ? run.status : `trained in ${duration(run.trainingSeconds)} on ${run.engine}`
  return `${run.dataset}${run.simulated ? ' (simulated)' : ''}${stocks}, ${inputs}${prior}, preset ${run.preset}, seed ${run.seed}, ${state}`
}

export function describeSplit({ split: { train, valid, test }, walk }: Run): string {
  return `Training ${period(train)}; validation ${period(valid)}; test ${period(test)}${walk ? `, retraining every ${walk.every} days on a ${walk.window} window` : ''}`
}

function describeScores(title: string, scores: Scores): string[] {
  return [
    `${title}, ${period(scores.range)}: ${counted(scores.count, 'move')} on ${counted(scores.days, 'day')}`,
    `  Accuracy ${percent(scores.accuracy)} (95%: ${between(scores.accuracyInterval, percent)}); always "rise" gets ${percent(scores.riseShare)}, "same as yesterday" ${percent(scores.sameAsYesterday)}`,
    `  MCC ${fixed(scores.mcc)} (95%: ${between(scores.mccInterval)})`,
    `  Log loss ${fixed(scores.logLoss, 4)} (95%: ${between(scores.logLossInterval, (end) => fixed(end, 4))}); always 50% gets 0.6931`,
    `  Rank correlation ${fixed(scores.rankCorrelation)} (95%: ${between(scores.rankCorrelationInterval)})`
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
  const line = (title: string, { apv, sharpe, annualSharpe, annualSharpeInterval, maxDrawdown }: Performance) =>
    `  ${title}: value ${fixed(apv)}, Sharpe ratio ${fixed(sharpe)} a day and ${fixed(annualSharpe, 2)} a year ` +
    `(95%: ${between(annualSharpeInterval, (end) => fixed(end, 2))}), deepest fall ${percent(-maxDrawdown)}`
  const { method, dates, market, turnover, breakEvenBps, random, warnings } = result
  const breakEven =
    breakEvenBps === null ? 'loses even at no cost' : `breaks even at ${fixed(breakEvenBps, 1)} basis points a trade`
  return [
    `${method} ${dates[0]} to ${dates.at(-1)}:`,
    line('Portfolio', result),
    line(`${market.name}, at no cost`, market),
    `  It turns over ${percent(turnover, 0)} a day, ${breakEven}, and beat ${percent(random.beaten, 0)} of ${random.count} random portfolios.`,
    ...warnings
  ]
}

export const describeReason = ({ headline, move }: Reason): string =>
  headline ?? `${(move ?? 0) > 0 ? 'Rose' : 'Fell'} ${percent(Math.abs(move ?? 0), 2)}`

export function describeExplanation({ ticker, date, probability, base, reasons }: Explanation): string[] {
  const total = (some: Reason[]) => points(sumBy(some, ({ effect }) => effect))
  const [prices, news] = ['price', 'news'].map((kind) => total(reasons.filter((each) => each.kind === kind)))
  const rest = reasons.slice(SHOWN / 2)
  return [
    `${ticker} has a ${percent(probability, 2)} chance of rising on ${date}: ${percent(base, 2)} with nothing to go on, ${prices} points from prices and ${news} from news.`,
    ...reasons
      .slice(0, SHOWN / 2)
      .map(
        (each) => `  ${points(each.effect)}  ${each.source}, ${each.date} (lag ${each.lag}): ${describeReason(each)}`
      ),
    ...(rest.length ? [`  ${total(rest)}  ${counted(rest.length, 'smaller reason')}`] : [])
  ]
}

/** Only a run's last word on a day counts, and only if it came before that day's close. */
export function describeJournal(entries: JournalEntry[]): string {
  const scored = entries.filter(({ count, superseded, inTime }) => count && inTime && !superseded)
  const moves = sumBy(scored, ({ count }) => count ?? 0)
  if (!moves) return "No forecast that was made before its day's close has an outcome yet."
  const accuracy = sumBy(scored, ({ count, accuracy }) => (count ?? 0) * (accuracy ?? 0)) / moves
  return `Forecasts made before the close were right on ${percent(accuracy)} of ${counted(moves, 'move')}, over ${counted(uniq(scored.map(({ date }) => date)).length, 'day')}.`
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

export function describeEstimate({ items, seconds, memoryBytes, device }: ScoringCost): string {
  if (!items) return 'This scorer has scored every headline.'
  return `${counted(items, 'headline')} to score: about ${duration(seconds)} on ${device}${memoryBytes ? `, with ${gigabytes(memoryBytes)} of memory` : ''}.`
}
