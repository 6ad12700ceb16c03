import { cpuEngine } from '../../engine/cpu'
import type { Day } from '../../market/days'
import { latestRevision } from '../../store/scores'
import { RunFiles } from '../../store/run-files'
import { listMembers } from '../../store/runs'
import { forecastAll } from '../../training/ensemble'
import { defineProblem, withObservations } from '../../training/problem'
import { marketData, requireDataset } from '../market-data'
import { requireTrainedRun } from '../runs'
import type { TaskContext } from './context'
import { inputsOf, observationsOf } from './run-inputs'

/** A trained run's forecasts from its data set as it is now. */
export async function forecastLatest(
  input: { run: string },
  { store }: TaskContext
): Promise<{ days: Day[]; rise: Float32Array }> {
  const run = requireTrainedRun(store, input.run)
  const { observations, prior } = inputsOf(store, run)
  const problem = defineProblem(observations, prior, run.split, run.settings)

  const data = marketData(store, requireDataset(store, run.dataset))
  const market = data.marketOf(observations.market.stocks.map(({ ticker }) => ticker))
  const latest = observationsOf(data, market, run.scorerId, latestRevision(store))

  const files = new RunFiles(store, run.id)
  const members = listMembers(store, run.id)
    .filter(({ plan }) => plan.role === 'seed')
    .map(
      ({ member }) =>
        () =>
          files.readWeights(member)
    )
  return {
    days: market.days,
    rise: await forecastAll(cpuEngine, withObservations(problem, latest, prior, run.split), members)
  }
}
