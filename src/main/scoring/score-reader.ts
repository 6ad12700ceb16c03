import {
  TokenBias,
  type ControlledEvaluateInputItem,
  type LlamaContextSequence,
  type LlamaModel,
  type Token
} from 'node-llama-cpp'
import { answerTree, type AnswerTree } from './answer-tree'
import { conversationTokenizer } from './chat-template'
import type { Prompt } from './prompt'

/** Lifts the allowed answers above every other token, all by the same amount, so their ratios are kept. */
const ANSWER_BIAS = 60
/** A branch less likely than this is not worth evaluating: its plain mean stands in. */
const NEGLIGIBLE = 0.002

type Tree = AnswerTree<Token>
type Chances = Map<Token, number>

/**
 * Reads an item's scores from the probabilities of the answer tokens, so nothing is generated and nothing can fail to
 * parse. Each score is the mean of its answers, weighted by probability. The reply's labels are supplied with the answers
 * left blank, so one pass reads all five and none depends on a draw.
 */
export class ScoreReader {
  private readonly tokenize: (text: string, reply: string) => Token[]
  /** The reply up to its first label, and the tokens from there to the last. */
  private readonly opening: string
  private readonly labels: Token[]
  /** `offset` is where its answer would begin, counted from the end of `opening`. */
  private readonly questions: { index: number; offset: number; tree: Tree }[]

  constructor(
    private readonly model: LlamaModel,
    prompt: Prompt
  ) {
    this.tokenize = conversationTokenizer(model, prompt)
    const replies = prompt.dimensions.map((_, last) =>
      prompt.dimensions
        .slice(0, last + 1)
        .map(({ label }) => `${label}:`)
        .join('\n')
    )
    const tokensOf = (reply: string) => this.tokenize('', reply)
    this.opening = replies[0]
    const start = tokensOf(this.opening).length
    this.labels = tokensOf(replies[replies.length - 1]).slice(start)
    this.questions = prompt.dimensions.map(({ index, answers }, at) => {
      const asked = tokensOf(replies[at]).length
      const tree = answerTree(
        [...answers].map(([answer, value]) => ({ tokens: tokensOf(`${replies[at]} ${answer}\n`).slice(asked), value }))
      )
      return { index, offset: asked - start, tree }
    })
  }

  /** The longest that the conversation about a text gets. */
  lengthOf(text: string): number {
    return this.tokenize(text, this.opening).length + this.labels.length + 8
  }

  /** Whatever the sequence holds that this item shares with the last, the prompt above all, is not evaluated again. */
  async read(sequence: LlamaContextSequence, text: string): Promise<Float32Array> {
    const head = this.tokenize(text, this.opening)
    const tokens = [...head, ...this.labels]
    const held = Math.min(sequence.compareContextTokens(tokens).firstDifferentIndex, head.length - 1)
    const inPassing = this.questions.filter(({ tree }) => !tree.stem.length)
    const input: ControlledEvaluateInputItem[] = tokens.slice(held)
    const placeOf = (offset: number) => head.length + offset - 1 - held
    for (const { offset, tree } of inPassing) input[placeOf(offset)] = this.asking(tokens[held + placeOf(offset)], tree)
    const outputs = await this.evaluate(sequence, held, input)

    // Last question first, so that the sequence only ever has to be cut back.
    const scores = new Float32Array(this.questions.length)
    for (const { index, offset, tree } of this.questions.toReversed()) {
      scores[index] = await this.meanOf(sequence, head.length + offset, [], tree, 1, outputs[placeOf(offset)])
    }
    return scores
  }

  /** The expected answer below `tree`, which is reached from position `at` by `path`. */
  private async meanOf(
    sequence: LlamaContextSequence,
    at: number,
    path: Token[],
    tree: Tree,
    mass: number,
    known?: Chances
  ): Promise<number> {
    if (!tree.branches.size || mass < NEGLIGIBLE) return tree.value
    const tokens = [...path, ...tree.stem]
    const chances =
      known ??
      (await this.evaluate(sequence, at, [...tokens.slice(0, -1), this.asking(tokens[tokens.length - 1], tree)])).at(-1)
    const total = [...tree.branches.keys()].reduce((sum, token) => sum + (chances?.get(token) ?? 0), 0)
    if (!total) return tree.value
    let mean = 0
    for (const [token, branch] of tree.branches) {
      const chance = (chances?.get(token) ?? 0) / total
      mean += chance * (await this.meanOf(sequence, at + tokens.length, [token], branch, mass * chance))
    }
    return mean
  }

  /** With default options the library would sort the whole vocabulary for every read. */
  private asking(token: Token, { branches }: Tree): ControlledEvaluateInputItem {
    const tokenBias = TokenBias.for(this.model).set([...branches.keys()], { logit: ANSWER_BIAS })
    return [
      token,
      { generateNext: { probabilities: true, options: { temperature: 1, topP: 1, topK: branches.size, tokenBias } } }
    ]
  }

  private async evaluate(
    sequence: LlamaContextSequence,
    from: number,
    input: ControlledEvaluateInputItem[]
  ): Promise<(Chances | undefined)[]> {
    if (from < sequence.nextTokenIndex)
      await sequence.eraseContextTokenRanges([{ start: from, end: sequence.nextTokenIndex }])
    return Array.from(await sequence.controlledEvaluate(input), (output) => output?.next.probabilities)
  }
}
