import { InvalidArgumentError, Option, type Command } from 'commander'
import { spellings } from '@contract/imports'

export function toNumber(text: string): number {
  if (text.trim() && Number.isFinite(Number(text))) return Number(text)
  throw new InvalidArgumentError('It must be a number.')
}

export const choice = (flags: string, description: string, choices: readonly string[]) =>
  new Option(flags, description).choices(choices)

/** Gathers repeated NAME=VALUE arguments. */
export function pairs(text: string, earlier: object = {}): object {
  const [, name, value] = /^(.*)=([^=]+)$/.exec(text) ?? []
  if (!value) throw new InvalidArgumentError('Write it as name=value.')
  return { ...earlier, [name]: value }
}

/** How a file writes its text, dates and numbers, where it cannot say so itself. */
export function withSpellingOptions(command: Command): Command {
  const { dateOrder, decimal } = spellings.shape
  return command
    .option('--encoding <name>', 'the text encoding, if it is not recognised')
    .addOption(choice('--date-order <order>', 'how to read 02/04/2024', dateOrder.unwrap().options))
    .addOption(choice('--decimal <mark>', 'how to read 1,234', decimal.unwrap().options))
}

/** The flag behind an option's name, with its choices: `--date-order dmy|mdy`. */
export function flagOf(command: Command, name: string): string | undefined {
  const option = command.options.find((each) => each.attributeName() === name)
  if (option) return option.argChoices ? `${option.long} ${option.argChoices.join('|')}` : option.flags
  return command.commands.map((each) => flagOf(each, name)).find(Boolean)
}
