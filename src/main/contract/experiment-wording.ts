import type { Difference, FigureSummary, ExperimentSource, Figure } from './experiments'
import { between, counted, fixed, listed } from './wording'

export const FIGURE_FORMS: Record<Figure, { title: string; write: (value: number) => string }> = {
  accuracy: { title: 'Accuracy, %', write: (share) => fixed(100 * share, 1) },
  mcc: { title: 'MCC', write: fixed },
  logLoss: { title: 'Log loss', write: (loss) => fixed(loss, 4) },
  apv: { title: 'APV', write: (value) => fixed(value, 2) },
  sharpe: { title: 'Sharpe', write: fixed },
  tradedApv: { title: 'APV, as traded', write: (value) => fixed(value, 2) },
  tradedSharpe: { title: 'Sharpe, as traded', write: fixed }
}

export function describeSources(sources: ExperimentSource[]): string {
  const describe = ({ dataset, version, stocks }: ExperimentSource) =>
    `${dataset} version ${version}, ${stocks ? `${counted(stocks.length, 'stock')}: ${listed(stocks)}` : 'all stocks'}`
  return sources.map(describe).join('; ')
}

export const COMPARED = ['accuracy', 'mcc', 'logLoss'] as const

export function describeFigure(figure: Figure, { mean, deviation, interval }: FigureSummary): string {
  const write = (value: number) => FIGURE_FORMS[figure].write(value)
  return (
    write(mean) +
    (deviation === null ? '' : ` ± ${write(deviation)}`) +
    (interval ? ` (${between(interval, write)})` : '')
  )
}

export function describeGap(figure: Figure, { value, interval }: Difference['mcc']): string {
  const write = (each: number) => FIGURE_FORMS[figure].write(each)
  return `${value > 0 ? '+' : ''}${write(value)} (${between(interval, write)})`
}
