import { escape } from 'es-toolkit'
import type { LearnedGraph } from '../discovery/learned-graph'
import { float32 } from './csv'

const KEYS = {
  node: { label: 'string', company: 'string', sector: 'string' },
  edge: { lag: 'int', probability: 'double', strength: 'double', score: 'double', stability: 'double' }
} as const

/** XML has no way to write most control characters. */
const xmlText = (value: string): string => escape(value.replace(/[\p{Cc}\uFFFE\uFFFF]/gu, ' '))

function dataOf<Key extends string>(
  keys: Record<Key, string>,
  values: Record<NoInfer<Key>, string | number | null>
): string {
  const entries = (Object.keys(keys) as Key[]).map((key): [string, string | number | null] => [key, values[key]])
  const text = (value: string | number) => (typeof value === 'number' ? float32(value) : xmlText(value))
  return entries.map(([key, value]) => (value === null ? '' : `<data key="${key}">${text(value)}</data>`)).join('')
}

/** Every stock and the discovered edges, for Gephi, yEd or NetworkX. */
export function toGraphml(graph: LearnedGraph): string {
  const keys = Object.entries(KEYS).flatMap(([owner, types]) =>
    Object.entries(types).map(
      ([name, type]) => `<key id="${name}" for="${owner}" attr.name="${name}" attr.type="${type}"/>`
    )
  )
  const nodes = graph.stocks.map(
    (stock) => `<node id="${xmlText(stock.ticker)}">${dataOf(KEYS.node, { ...stock, label: stock.ticker })}</node>`
  )
  const edges = graph.discovered
    .map((index) => graph.edgeAt(index))
    .map(
      (edge) =>
        `<edge source="${xmlText(edge.source)}" target="${xmlText(edge.target)}">${dataOf(KEYS.edge, edge)}</edge>`
    )
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
    ...keys,
    '<graph edgedefault="directed">',
    ...nodes,
    ...edges,
    '</graph>',
    '</graphml>\n'
  ].join('\n')
}
