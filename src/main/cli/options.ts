import { InvalidArgumentError, Option, type Command } from 'commander'
import { importOptions } from '@contract/datasets'

export function toNumber(text: string): number {
  if (text.trim() && Number.isFinite(Number(text))) return Number(text)
  throw new InvalidArgumentError('It must be a number.')
}

export const choice = (flags: string, description: string, choices: readonly string[]) =>
  new Option(flags, description).choices(choices)

/** How a file writes its text, dates and numbers, where it cannot say so itself. */
export function withSpellingOptions(command: Command): Command {
  const { dateOrder, decimal } = importOptions.shape
  return command
    .option('--encoding <name>', 'the text encoding, if it is not UTF-8')
    .addOption(choice('--date-order <order>', 'how to read 02/04/2024', dateOrder.unwrap().options))
    .addOption(choice('--decimal <mark>', 'how to read 1,234', decimal.unwrap().options))
}

/** The flag behind an option's name, with its choices: `--date-order dmy|mdy`. */
export function flagOf(command: Command, name: string): string | undefined {
  const option = command.options.find((each) => each.attributeName() === name)
  if (option) return option.argChoices ? `${option.long} ${option.argChoices.join('|')}` : option.flags
  return command.commands.map((each) => flagOf(each, name)).find(Boolean)
}
