import { snakeCase } from 'es-toolkit'
import { COMPARED, describeFigure, describeGap, describeSources, FIGURE_FORMS } from '@contract/experiment-wording'
import { FIGURES, type ExperimentResults, type tableFormat } from '@contract/experiments'
import { csvPieces, type CsvTable } from './csv'

interface TextTable {
  caption: string
  header: string[]
  rows: string[][]
}

function textTables({ title, name, figures, rows, differences, reference, sources }: ExperimentResults): TextTable[] {
  const published = figures.filter((figure) => rows.some((row) => row.figures[figure].published !== null))
  const results = {
    caption: `${title || name} (mean ± standard deviation over seeds, and 95% interval from resampling days). Data: ${describeSources(sources)}`,
    header: [
      'Data',
      'Model',
      'Seeds',
      ...figures.map((figure) => FIGURE_FORMS[figure].title),
      ...published.map((figure) => `Paper: ${FIGURE_FORMS[figure].title}`)
    ],
    rows: rows.map((row) => [
      row.dataset,
      [row.model, row.setting && `(${row.setting})`, row.swept && row.chosen && '[best on validation]']
        .filter(Boolean)
        .join(' '),
      String(row.seeds),
      ...figures.map((figure) => describeFigure(figure, row.figures[figure])),
      ...published.map(
        (figure) =>
          [row.figures[figure].published].map((value) => (value === null ? '' : FIGURE_FORMS[figure].write(value)))[0]
      )
    ])
  }
  const gaps = {
    caption: `${reference} less each other model, on the same days (95% interval)`,
    header: ['Data', 'Less', ...COMPARED.map((figure) => FIGURE_FORMS[figure].title)],
    rows: differences.map((row) => [
      row.dataset,
      row.model,
      ...COMPARED.map((figure) => describeGap(figure, row[figure]))
    ])
  }
  return differences.length ? [results, gaps] : [results]
}

const oneLine = (text: string): string => text.replace(/[\s\p{Cc}]+/gu, ' ')
const inMarkdown = (text: string): string => oneLine(text).replace(/[\\|*_`<>[\]&#]/g, '\\$&')

const LATEX: Record<string, string> = {
  '\\': '\\textbackslash{}',
  '^': '\\^{}',
  '~': '\\~{}',
  '±': '$\\pm$',
  '−': '$-$',
  '<': '$<$',
  '>': '$>$',
  '|': '$|$',
  '[': '{[}'
}
const inLatex = (text: string): string =>
  oneLine(text).replace(/[\\^~±−<>|[&%$#_{}]/g, (sign) => LATEX[sign] ?? `\\${sign}`)

function markdownOf({ caption, header, rows }: TextTable): string {
  const cells = [header, ...rows].map((row) => row.map(inMarkdown))
  const widths = header.map((_, at) => Math.max(...cells.map((row) => row[at].length)))
  const lines = cells
    .toSpliced(
      1,
      0,
      widths.map((width) => '-'.repeat(width))
    )
    .map((row) => `| ${row.map((cell, at) => cell.padEnd(widths[at])).join(' | ')} |`)
  return `${inMarkdown(caption)}\n\n${lines.join('\n')}\n`
}

function latexOf({ caption, header, rows }: TextTable): string {
  const [first, ...rest] = [header, ...rows].map((row) => `${row.map(inLatex).join(' & ')} \\\\`)
  const tabular = [
    `\\begin{tabular}{ll${'r'.repeat(header.length - 2)}}`,
    '\\hline',
    first,
    '\\hline',
    ...rest,
    '\\hline',
    '\\end{tabular}'
  ]
  return ['\\begin{table}', `\\caption{${inLatex(caption)}}`, ...tabular, '\\end{table}', ''].join('\n')
}

/** One row for each figure, so that results and differences share their columns. */
function csvOf({ rows, differences, reference, sources }: ExperimentResults): CsvTable {
  function sourceOf(name: string) {
    const source = sources.find(({ dataset }) => dataset === name)
    return source ? [source.version, source.stocks?.join(' ') ?? 'all'] : [null, null]
  }
  return {
    header: [
      'dataset',
      'model',
      'setting',
      'news',
      'seeds',
      'figure',
      'mean',
      'deviation',
      'low',
      'high',
      'published',
      'data_version',
      'stocks'
    ],
    rows: [
      ...rows.flatMap(({ dataset, model, setting, news, seeds, figures }) =>
        FIGURES.map((figure) => {
          const { mean, deviation, interval, published } = figures[figure]
          return [
            dataset,
            model,
            setting,
            news,
            seeds,
            snakeCase(figure),
            mean,
            deviation,
            ...(interval ?? [null, null]),
            published,
            ...sourceOf(dataset)
          ]
        })
      ),
      ...differences.flatMap((row) =>
        COMPARED.map((figure) => [
          row.dataset,
          `${reference} less ${row.model}`,
          '',
          '',
          null,
          snakeCase(figure),
          row[figure].value,
          null,
          ...row[figure].interval,
          null,
          ...sourceOf(row.dataset)
        ])
      )
    ]
  }
}

export function renderExperiment(results: ExperimentResults, format: (typeof tableFormat.options)[number]): string {
  if (format === 'csv') return [...csvPieces(csvOf(results))].join('')
  return textTables(results)
    .map(format === 'latex' ? latexOf : markdownOf)
    .join('\n')
}
