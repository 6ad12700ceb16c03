import { mapValues, meanBy, minBy, range, uniq } from 'es-toolkit'
import { mean, sampleStandardDeviation } from 'simple-statistics'
import type { Difference, ExperimentFile, Figure, ResultRow } from '@contract/experiments'
import { blocksOf } from '../evaluation/blocks'
import { accuracyOf, logLossOf, LOSS, mccOf, type Tally } from '../evaluation/tallies'
import type { Day } from '../market/days'
import { resampler, totalOf } from '../numerics/resampling'
import type { Cell, CellResult } from './cell'

const SCORES = { accuracy: accuracyOf, mcc: mccOf, logLoss: logLossOf }
const RESAMPLES = 1000
const WIDTH = LOSS + 1

/** The finished seeds of one setting of one model on one data set. */
interface Group {
  cell: Cell
  results: CellResult[]
  validLogLoss: number
  /** Each test day's tally, added over the seeds. */
  days: Map<Day, Tally>
}

function groupOf(finished: { cell: Cell; result: CellResult }[]): Group {
  const results = finished.map(({ result }) => result)
  const days = results[0].days.map(
    (day, at) => [day, totalOf(results.map(({ tallies }) => tallies[at].slice(0, WIDTH)))] as const
  )
  return {
    cell: finished[0].cell,
    results,
    validLogLoss: meanBy(results, ({ validLogLoss }) => validLogLoss),
    days: new Map(days)
  }
}

function rowOf(
  { cell: { dataset, model, setting, news }, results, validLogLoss, days }: Group,
  chosen: boolean,
  file: ExperimentFile
): ResultRow {
  const { published, sweep } = file.models[model]
  const intervalOf = resampler(blocksOf([...days.values()]), RESAMPLES)
  const scoreOf = (score: (tally: Tally) => number) => ({
    values: results.map(({ tallies }) => score(totalOf(tallies))),
    interval: intervalOf(score)
  })
  const plain = (of: (result: CellResult) => number) => ({ values: results.map(of), interval: null })
  const measured = {
    ...mapValues(SCORES, scoreOf),
    apv: plain(({ paper }) => paper.apv),
    sharpe: plain(({ paper }) => paper.sharpe),
    tradedApv: plain(({ traded }) => traded.apv),
    tradedSharpe: plain(({ traded }) => traded.sharpe)
  }
  const theirs = published[sweep ? `${dataset} ${setting}` : dataset] as Partial<Record<Figure, number>> | undefined
  const figures = mapValues(measured, ({ values, interval }, figure) => ({
    mean: mean(values),
    deviation: values.length > 1 ? sampleStandardDeviation(values) : null,
    interval,
    published: theirs?.[figure] ?? null
  }))
  return {
    dataset,
    model,
    setting,
    chosen,
    swept: Boolean(sweep),
    news,
    seeds: results.length,
    validLogLoss,
    figures,
    curve: results[0].curve
  }
}

/** The mean over data sets of each pair's difference. A date is drawn for all of them at once, since markets share their days. */
function differenceOf(pairs: [Group, Group][]): Pick<Difference, keyof typeof SCORES> {
  const dates = uniq(pairs.flatMap(([first]) => [...first.days.keys()])).sort((a, b) => a - b)
  const nothing = new Array<number>(WIDTH).fill(0)
  const days = dates.map((date) => pairs.flatMap((pair) => pair.flatMap(({ days }) => days.get(date) ?? nothing)))
  const all = totalOf(days)
  const intervalOf = resampler(blocksOf(days), RESAMPLES)
  return mapValues(SCORES, (score) => {
    const side = (total: number[], at: number) => score(total.slice(at * WIDTH, (at + 1) * WIDTH))
    const gap = (total: number[]) =>
      meanBy(range(pairs.length), (pair) => side(total, 2 * pair) - side(total, 2 * pair + 1))
    return { value: gap(all), interval: intervalOf(gap) }
  })
}

/** Winners are picked on the validation days. A grid's other settings never show their test figures. */
export function summarise(file: ExperimentFile, cells: Cell[], resultOf: (key: string) => CellResult | undefined) {
  const finished = cells.flatMap((cell) => [resultOf(cell.key)].flatMap((result) => (result ? { cell, result } : [])))
  const groups = [
    ...Map.groupBy(finished, ({ cell }) => JSON.stringify([cell.dataset, cell.model, cell.setting])).values()
  ].map(groupOf)
  const rivals = Map.groupBy(groups, ({ cell }) => JSON.stringify([cell.dataset, cell.model]))
  const winners = [...rivals.values()].map((settings) => minBy(settings, ({ validLogLoss }) => validLogLoss) as Group)
  const shown = groups.filter((group) => winners.includes(group) || file.models[group.cell.model].sweep)

  const [reference, ...others] = Object.keys(file.models)
  const winnersOf = (model: string) => winners.filter(({ cell }) => cell.model === model)
  const differences = others.flatMap((model) => {
    const pairs = winnersOf(reference).flatMap((first) =>
      winnersOf(model)
        .filter(({ cell }) => cell.dataset === first.cell.dataset)
        .map((second): [Group, Group] => [first, second])
    )
    const each = pairs.map((pair) => ({ dataset: pair[0].cell.dataset, model, ...differenceOf([pair]) }))
    return pairs.length > 1 ? [{ dataset: 'Pooled', model, ...differenceOf(pairs) }, ...each] : each
  })
  return {
    reference,
    rows: shown.map((group) => rowOf(group, winners.includes(group), file)),
    differences: differences.sort((a, b) => Number(b.dataset === 'Pooled') - Number(a.dataset === 'Pooled')),
    shownCells: shown.map(({ cell }) => cell),
    machines: uniq(finished.map(({ result }) => result.machine))
  }
}
