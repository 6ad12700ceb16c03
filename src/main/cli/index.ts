import { Command } from 'commander'
import { toFailure } from '@contract/errors'
import { version } from '../../../package.json'
import { addDataCommands } from './data-commands'
import { addDemoCommand } from './demo-command'
import { addExperimentCommands } from './experiment-commands'
import { addForecastCommands } from './forecast-commands'
import { addGraphCommands } from './graph-commands'
import { flagOf } from './options'
import { guardStandardOutput } from './output'
import { addPriorCommands } from './prior-commands'
import { addResultCommands } from './result-commands'
import { addRunCommands } from './run-commands'
import { addScoreCommands } from './score-commands'
import { printable } from './session'
import { addWorkspaceCommands } from './workspace-commands'

const program = new Command('causalstock')
  .description("Learns which stocks lead which, forecasts tomorrow's moves and simulates portfolios.")
  .version(version)
  .option('--workspace <dir>', "the workspace to use (default: the desktop app's)")
  .option('--json', 'print a summary as JSON')
  .configureHelp({ showGlobalOptions: true })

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
