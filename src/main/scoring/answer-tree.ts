import { meanBy } from 'es-toolkit'

/** The allowed answers, merged where their tokens begin alike. "1" and "10" part only at their second token. */
export interface AnswerTree<Token> {
  /** Tokens that every answer below shares. */
  stem: Token[]
  /** Empty once only one answer is left. */
  branches: Map<Token, AnswerTree<Token>>
  /** The plain mean of the answers below. */
  value: number
}

/** No answer's tokens may begin another's, so each has to end with the token that follows an answer. */
export function answerTree<Token>(answers: { tokens: Token[]; value: number }[]): AnswerTree<Token> {
  const value = meanBy(answers, (answer) => answer.value)
  if (answers.length === 1) return { stem: [], branches: new Map(), value }
  const [{ tokens }] = answers
  const fork = tokens.findIndex((token, at) => answers.some((answer) => answer.tokens[at] !== token))
  if (fork < 0) throw new Error("This model's tokens cannot tell two of the prompt's answers apart")
  const groups = Map.groupBy(answers, (answer) => answer.tokens[fork])
  const below = (group: typeof answers) =>
    answerTree(group.map((answer) => ({ ...answer, tokens: answer.tokens.slice(fork + 1) })))
  return {
    stem: tokens.slice(0, fork),
    branches: new Map([...groups].map(([token, group]) => [token, below(group)])),
    value
  }
}
