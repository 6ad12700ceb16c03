import type { Stock } from '@contract/datasets'
import type { LearnedEdge } from '@contract/graphs'
import { EVENTUALLY, pairKey, statementsOn } from '@contract/precedence'
import { belief, type Belief, type Statement } from '@contract/priors'
import { describeEdge, describeStatement } from '@contract/wording'
import { matrixChart } from './matrix'
import type { Links } from './network'
import type { Option } from './render'
import { COLOURS } from './theme'

const BELIEF_COLOURS: Record<Belief, string> = {
  present: COLOURS.sky,
  absent: COLOURS.orange,
  required: COLOURS.blue,
  forbidden: COLOURS.red
}

/** The statements first, then a run's edges faintly behind them. */
export function beliefLinks(statements: Statement[], learned: LearnedEdge[]): Links {
  const stated = statements.map((statement) => ({
    ...statement,
    colour: BELIEF_COLOURS[statement.belief],
    width: 2.5,
    dashed: statement.belief === 'present' || statement.belief === 'absent',
    tooltip: describeStatement(statement)
  }))
  const faint = learned.map((edge) => ({
    ...edge,
    colour: COLOURS.grey,
    width: 0.8,
    dashed: false,
    tooltip: `Learned: ${describeEdge(edge)}`
  }))
  return {
    links: [...stated, ...faint],
    key: 'Blue: present. Orange: absent. Dashed: believed. Solid: required or forbidden. Grey: learned.'
  }
}

/** A pair with several statements shows the colour of the one that prevails in the end, and lists them all. */
export function beliefMatrix(stocks: Stock[], statements: Statement[]): Option {
  const pairs = Map.groupBy(statementsOn(statements, EVENTUALLY), pairKey)
  const cells = [...pairs.values()].map((own) => {
    const last = own[own.length - 1]
    return { ...last, value: belief.options.indexOf(last.belief), tooltip: own.map(describeStatement).join('\n') }
  })
  const pieces = belief.options.map((label, value) => ({ value, label, color: BELIEF_COLOURS[label] }))
  return matrixChart(stocks, cells, { type: 'piecewise', pieces })
}
