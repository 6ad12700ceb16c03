import { minBy, range } from 'es-toolkit'
import { SCORE_NAMES, SCORE_SCALES } from '@contract/datasets'
import type { SpecOf } from '@contract/scoring'
import prompt from '@resources/prompt.json'
import { digestOf, MAX_CHARACTERS, type Item } from './scorer'

export type Prompting = Pick<SpecOf<'local'>, 'answers' | 'withTime'>

export interface Message {
  role: 'user' | 'assistant'
  content: string
}

export interface Dimension {
  /** Its place in a score vector. */
  index: number
  label: string
  /** What each allowed answer stands for. */
  answers: Map<string, number>
}

/** On one line, and without the brackets that every chat template's control tokens are written in. */
function plain(text: string, limit: number): string {
  const cut = text
    .slice(0, 4 * limit)
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .slice(0, limit)
    .toWellFormed()
  return cut.replace(/[<[]/g, '(').replace(/[>\]]/g, ')')
}

function numbersFor(name: keyof typeof SCORE_SCALES): [string, number][] {
  return name === 'sentiment'
    ? range(-10, 11).map((tenths) => [(tenths / 10).toFixed(1), tenths / 10])
    : range(11).map((score) => [String(score), score])
}

/** The conversation that scores an item: the task, worked examples, and the item last, so that all before it is shared. */
export class Prompt {
  readonly dimensions: Dimension[]
  private readonly shared: Message[]

  constructor(private readonly prompting: Prompting) {
    const inWords = prompting.answers === 'words'
    const dimensions = prompt.dimensions.map(({ label, question, words, ...rest }) => {
      const name = rest.name as keyof typeof SCORE_SCALES
      const answers = new Map(inWords ? (Object.entries(words) as [string, number][]) : numbersFor(name))
      const choices = inWords ? [...answers.keys()].join(', ') : `from ${SCORE_SCALES[name].join(' to ')}`
      return { index: SCORE_NAMES.indexOf(name), label, answers, instruction: `${label}: ${question} (${choices})` }
    })
    this.dimensions = dimensions
    const task = [prompt.instructions, ...dimensions.map(({ instruction }) => instruction)].join('\n')

    this.shared = prompt.examples.flatMap(({ news, stock, scores }, example): Message[] => {
      const question = this.textOf({ headline: news, stock, published: `2012-03-${10 + example} 14:30` })
      const nearest = ({ index, answers }: Dimension) =>
        minBy([...answers], ([, value]) => Math.abs(value - scores[index]))?.[0]
      return [
        { role: 'user', content: example ? question : `${task}\n\n${question}` },
        {
          role: 'assistant',
          content: dimensions.map((dimension) => `${dimension.label}: ${nearest(dimension)}`).join('\n')
        }
      ]
    })
  }

  textOf({ stock, headline, published }: Omit<Item, 'ticker'>): string {
    const time = this.prompting.withTime ? `\nPublished: ${published}` : ''
    return `News: ${plain(headline, MAX_CHARACTERS)}${time}\nStock: ${plain(stock, MAX_CHARACTERS / 10)}`
  }

  messagesFor(text: string): Message[] {
    return [...this.shared, { role: 'user', content: text }]
  }

  /** How it departs from the usual prompt, for a scorer's label. */
  get variant(): string {
    return `${this.prompting.answers === 'numbers' ? ', in numbers' : ''}${this.prompting.withTime ? ', with times' : ''}`
  }

  get digest(): string {
    return digestOf(JSON.stringify([this.shared, this.dimensions.map(({ answers }) => [...answers])]))
  }

  /** The scores in a written reply, or null unless it has all five, each allowed. */
  parse(reply: string): Float32Array | null {
    const scores = new Float32Array(SCORE_NAMES.length)
    for (const { index, label, answers } of this.dimensions) {
      const answer =
        new RegExp(`${label}[\\s*:]+([a-z]+|[-+]?\\d+(\\.\\d+)?)`, 'i')
          .exec(reply.replaceAll('−', '-'))?.[1]
          .toLowerCase() ?? ''
      const [low, high] = SCORE_SCALES[SCORE_NAMES[index]]
      scores[index] = answers.get(answer) ?? parseFloat(answer)
      if (!(scores[index] >= low && scores[index] <= high)) return null
    }
    return scores
  }
}
