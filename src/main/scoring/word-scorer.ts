import { mapValues } from 'es-toolkit'
import { SCORE_NAMES } from '@contract/datasets'
import wordList from '@resources/word-list.json'
import { digestOf, type Scorer } from './scorer'

/** How many words back a negation reaches. */
const NEGATION_REACH = 2

/** Each word with its regular endings. */
function formsOf(word: string): string[] {
  const stem = word.replace(/e$/, '')
  const doubled = word + word.slice(-1)
  return [
    word,
    `${word}s`,
    `${word}es`,
    word.replace(/y$/, 'ies'),
    word.replace(/y$/, 'ied'),
    ...[stem, doubled].flatMap((base) => [`${base}ed`, `${base}ing`])
  ]
}

const lists = mapValues(
  wordList,
  (words, kind) =>
    new Set(words.split(' ').flatMap((word) => (kind === 'negation' && word.length < 4 ? word : formsOf(word))))
)
const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []

/** `text` is a line of the words that name the stock, and then the headline. */
function scoresOf(text: string): Float32Array {
  const [names, words] = [text.slice(0, text.indexOf('\n')), text.slice(text.indexOf('\n'))].map(wordsOf)
  const tones = words.map((word, at) => {
    const tone = Number(lists.positive.has(word)) - Number(lists.negative.has(word))
    return words.slice(Math.max(0, at - NEGATION_REACH), at).some((earlier) => lists.negation.has(earlier))
      ? -tone
      : tone
  })
  const charged = tones.filter(Boolean).length
  const sentiment = tones.reduce((sum, tone) => sum + tone, 0) / (charged + 0.5)
  const isMajor = words.some((word) => lists.major.has(word))
  const importance = Math.min(10, 1 + 2 * charged + (isMajor ? 4 : 0))
  const scores = {
    correlation: names.some((name) => words.includes(name)) ? 9 : 4,
    sentiment,
    importance,
    impact: importance * Math.abs(sentiment),
    duration: isMajor ? 6 : 2
  }
  return Float32Array.from(SCORE_NAMES, (name) => scores[name])
}

/** Counts English words of good and bad news. It lets the pipeline run with no model, and understands nothing. */
export function openWordScorer(): Scorer {
  return {
    facts: {
      kind: 'words',
      label: 'Word list (no language model)',
      width: SCORE_NAMES.length,
      provenance: { words: digestOf(JSON.stringify(wordList)), rules: '1' }
    },
    textOf: ({ stock, ticker, headline }) => `${wordsOf(stock)[0] ?? ''} ${wordsOf(ticker)[0] ?? ''}\n${headline}`,
    batchSize: 5000,
    slow: false,
    score: (texts) => Promise.resolve(texts.map(scoresOf)),
    device: 'CPU',
    memoryBytes: null,
    dispose: () => Promise.resolve()
  }
}
