import { median } from 'es-toolkit'
import type { Sandbox } from './harness.ts'
import { MARKETS, plantMarket, writeScoredNews } from './planted-market.ts'
import { runPeer } from './python.ts'
import { rounded } from './timing.ts'

const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 3)
const ENGINE = process.env.BENCH_ENGINE ?? 'cpu'
/** Each is stocks x hidden size. */
const SIZES = (process.env.BENCH_SIZES ?? '50x32,88x32,300x32,50x332,88x332,300x332').split(',')

/** One optimiser step of the `paper` preset with news, beside PyTorch on the same kind of device. The three take turns. */
export function step(sandbox: Sandbox): void {
  const table: Record<string, object> = {}
  for (const size of SIZES) {
    const [stocks, hidden] = size.split('x').map(Number)
    const market = { ...MARKETS.linear, stocks, days: 400 }
    writeScoredNews(market, 1, sandbox.path('news.csv'))
    sandbox.run('import', plantMarket(market, 1, sandbox.folder).prices, sandbox.path('news.csv'), '--dataset', size)
    const ourOptions = [
      '--preset',
      'paper',
      '--engine',
      ENGINE,
      '--epochs',
      hidden > 100 ? '1' : '8',
      '--set',
      `hidden=${hidden}`,
      '--set',
      `encoding=${hidden}`
    ]
    const peerOptions = [
      '--stocks',
      String(stocks),
      '--hidden',
      String(hidden),
      '--device',
      ENGINE === 'cpu' ? 'cpu' : 'cuda'
    ]

    const rounds = Array.from({ length: ROUNDS }, () => {
      const { medianStepMs } = sandbox.json<{ medianStepMs: number }>(
        'train',
        '--dataset',
        size,
        '--run',
        'step',
        ...ourOptions
      )
      sandbox.run('delete', 'step')
      return [
        medianStepMs,
        ...['plain', 'tuned'].map((style) => Number(runPeer('torch_step.py', style, ...peerOptions)))
      ]
    })
    const [ours, plain, tuned] = [0, 1, 2].map((at) => median(rounds.map((round) => round[at])))
    table[size] = {
      ours: rounded(ours, 1),
      plain: rounded(plain, 1),
      tuned: rounded(tuned, 1),
      'plain / ours': rounded(plain / ours),
      'tuned / ours': rounded(tuned / ours)
    }
  }
  console.table(table)
}
