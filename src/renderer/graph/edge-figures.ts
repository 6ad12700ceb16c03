import { useLocalStorage } from '@vueuse/core'
import { DEFAULT_FALSE_RATE, edgeKey, type Edge } from '@contract/graphs'

/** The user's choice, for every screen that shows discovered edges. */
export const falseRate = useLocalStorage('false discovery rate', DEFAULT_FALSE_RATE)

export const HINTS = {
  strength:
    "The follower's move, in its standard deviations, per standard deviation of the leader's; times the probability. G·Ĝ in the paper.",
  probability: 'That the edge exists, given the training days and your prior.',
  channel: "Whether the follower answers to the leader's move, or to its size whichever way it went.",
  stability: 'The share of seeds that count the edge on their own.',
  score: 'The log odds of the edge. It ranks edges whose probabilities all round to 100%.'
}

export const isSelected = (edge: Edge, selected: Edge | undefined): boolean =>
  selected !== undefined && edgeKey(edge) === edgeKey(selected)
