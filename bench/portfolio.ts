import { writeFileSync } from 'node:fs'
import type { Sandbox } from './harness.ts'
import { runPeer } from './python.ts'

const FIGURES = ['apv', 'sharpe', 'annualSharpe', 'maxDrawdown'] as const
type Figures<Month> = Record<(typeof FIGURES)[number], number> & { months: Month[] }

/** How far each strategy's figures are from empyrical's on the same returns. It fails above rounding. */
export function portfolio(sandbox: Sandbox): void {
  sandbox.run('demo')
  for (const strategy of ['top', 'long-short', 'weighted', 'low-turnover']) {
    const command = ['backtest', 'demo', '--strategy', strategy]
    writeFileSync(sandbox.path('days.csv'), sandbox.run(...command, '--table', 'days'))
    const ours = sandbox.json<Figures<{ portfolio: number }>>(...command)
    const theirs = JSON.parse(runPeer('portfolio_figures.py', sandbox.path('days.csv'))) as Figures<number>
    const gaps = [
      ...FIGURES.map((name) => ours[name] - theirs[name]),
      ...theirs.months.map((month, at) => ours.months[at].portfolio - month)
    ]
    const largest = Math.max(...gaps.map(Math.abs))
    console.log(`${strategy}: ${gaps.length} figures, at most ${largest.toExponential(0)} apart`)
    if (!(largest < 1e-9)) throw new Error('The figures differ from empyrical')
  }
}
