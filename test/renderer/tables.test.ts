import { expect, test } from 'vitest'
import { describeFigure, FIGURE_FORMS } from '../../src/main/contract/experiment-wording'
import { grouped, percent } from '../../src/main/contract/wording'
import { figure, sortRows } from '../../src/renderer/shared/columns'
import { shownTable } from '../../src/renderer/shared/shown-table'

test("a table's CSV holds each figure in the unit that its heading states", () => {
  const columns = [
    { title: 'Ticker', value: () => '0700' },
    {
      title: FIGURE_FORMS.accuracy.title,
      value: ({ mean }) => mean,
      text: (row) => describeFigure('accuracy', row),
      numeric: true
    },
    figure('Return', ({ change }) => change, percent),
    figure('Days', () => 1250, grouped)
  ]
  const rows = [
    { mean: 0.48, deviation: 0.012, interval: [0.45, 0.51], change: -0.078 },
    { mean: 0.5, deviation: null, interval: null, change: null }
  ]
  expect(shownTable(columns, rows)).toEqual({
    header: ['Ticker', 'Accuracy, %', 'Accuracy, % (spread)', 'Return, %', 'Days'],
    rows: [
      ['0700', 48, '± 1.2 (45.0 to 51.0)', -7.8, 1250],
      ['0700', 50, null, '', 1250]
    ]
  })
})

test('rows without a value sort last both ways', () => {
  const column = { title: 'Score', value: (row) => row }
  expect(sortRows([1, null, -1, NaN, 0], column, false)).toEqual([-1, 0, 1, null, NaN])
  expect(sortRows([1, null, -1, NaN, 0], column, true)).toEqual([1, 0, -1, null, NaN])
})
