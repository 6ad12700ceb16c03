import { Command } from 'commander'
import { toFailure } from '@contract/errors'
import { version } from '../../../package.json'
import { addDataCommands } from '../features/data/commands'
import { addExperimentCommands } from '../features/experiments/commands'
import { addForecastCommands } from '../features/forecasts/commands'
import { addGraphCommands } from '../features/graphs/commands'
import { addScoreCommands } from '../features/news/commands'
import { addPriorCommands } from '../features/priors/commands'
import { addResultCommands } from '../features/results/commands'
import { addRunCommands } from '../features/runs/commands'
import { addWorkspaceCommands } from '../features/workspace/commands'
import { addDemoCommand } from './demo-command'
import { flagOf } from './options'
import { guardStandardOutput } from './output'
import { printable, upgradeFor } from './session'

const program = new Command('causalstock')
  .description("Learns which stocks lead which, forecasts tomorrow's moves and simulates portfolios.")
  .version(version)
  .option('--workspace <dir>', "the workspace to use (default: the desktop app's)")
  .option('--json', 'print a summary as JSON')
  .configureHelp({ showGlobalOptions: true })
  .hook('preAction', (_, command) => upgradeFor(command))

for (const addCommands of [
  addDemoCommand,
  addDataCommands,
  addScoreCommands,
  addRunCommands,
  addForecastCommands,
  addResultCommands,
  addGraphCommands,
  addPriorCommands,
  addExperimentCommands,
  addWorkspaceCommands
])
  addCommands(program)

guardStandardOutput()

try {
  await program.parseAsync()
} catch (error) {
  const { message, option } = toFailure(error)
  console.error(`Error: ${printable(message)}${option ? ` Use ${flagOf(program, option)}.` : ''}`)
  process.exitCode = 1
}
