import { median } from 'es-toolkit'
import type { Sandbox } from './harness.ts'
import { MARKETS, plantMarket, writeScoredNews } from './planted-market.ts'
import { runPeer } from './python.ts'
import { rounded } from './timing.ts'

const ROUNDS = 3

/** One optimiser step of the `paper` preset, on 88 stocks with news, beside PyTorch. The three take turns. */
export function step(sandbox: Sandbox): void {
  const market = { ...MARKETS.linear, stocks: 88, days: 500 }
  writeScoredNews(market, 1, sandbox.path('news.csv'))
  sandbox.run('import', plantMarket(market, 1, sandbox.folder).prices, sandbox.path('news.csv'), '--dataset', 'step')

  const rounds = Array.from({ length: ROUNDS }, (_, round) => {
    const training = ['train', '--dataset', 'step', '--run', `step-${round}`, '--preset', 'paper', '--epochs', '2']
    return {
      ours: sandbox.json<{ medianStepMs: number }>(...training).medianStepMs,
      plain: Number(runPeer('torch_step.py', 'plain')),
      tuned: Number(runPeer('torch_step.py', 'tuned'))
    }
  })
  const [ours, plain, tuned] = (['ours', 'plain', 'tuned'] as const).map((name) =>
    median(rounds.map((round) => round[name]))
  )
  const row = (milliseconds: number) => ({
    'ms a step': rounded(milliseconds, 0),
    'times ours': rounded(milliseconds / ours)
  })
  console.table({ CausalStock: row(ours), 'PyTorch, plain': row(plain), 'PyTorch, tuned': row(tuned) })
}
