import { mapValues, memoize } from 'es-toolkit'
import { SCORE_NAMES } from '@contract/datasets'
import nameWords from '@resources/name-words.json'
import wordList from '@resources/word-list.json'
import { mentionFinder } from './mentions'
import { digestOf, type Item, type Scorer } from './scorer'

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

/** `text` is 1 if the headline names the stock or else 0, and then the headline. */
function scoresOf(text: string): Float32Array {
  const words = wordsOf(text.slice(1))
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
    correlation: text.startsWith('1') ? 9 : 4,
    sentiment,
    importance,
    impact: importance * Math.abs(sentiment),
    duration: isMajor ? 6 : 2
  }
  return Float32Array.from(SCORE_NAMES, (name) => scores[name])
}

interface WordRules {
  provenance: Record<string, string>
  namesStock(item: Item): boolean
}

const finderFor = memoize((names: string) => mentionFinder(...(JSON.parse(names) as [string, string])))

const WORD_RULES: WordRules = {
  provenance: { rules: '2', names: digestOf(JSON.stringify(nameWords)) },
  namesStock: ({ stock, ticker, headline }) => finderFor(JSON.stringify([stock, ticker]))(headline)
}

/** They take a name's first word for the name, even "The". A model that learned from such scores needs more of the same. */
export const FIRST_WORD_RULES: WordRules = {
  provenance: { rules: '1' },
  namesStock: ({ stock, ticker, headline }) =>
    [stock, ticker].some((name) => wordsOf(headline).includes(wordsOf(name)[0]))
}

/** The current ones first. */
export const ALL_WORD_RULES = [WORD_RULES, FIRST_WORD_RULES]

/** Counts English words of good and bad news. It lets the pipeline run with no model, and understands nothing. */
export function openWordScorer(rules = WORD_RULES): Scorer {
  return {
    facts: {
      kind: 'words',
      label: 'Word list (no language model)',
      width: SCORE_NAMES.length,
      provenance: { words: digestOf(JSON.stringify(wordList)), ...rules.provenance }
    },
    textOf: (item) => `${Number(rules.namesStock(item))}${item.headline}`,
    batchSize: 5000,
    slow: false,
    score: (texts) => Promise.resolve(texts.map(scoresOf)),
    device: 'CPU',
    memoryBytes: null,
    dispose: () => Promise.resolve()
  }
}
