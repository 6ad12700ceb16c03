import type { Stock } from '@contract/datasets'
import type { LearnedEdge } from '@contract/graphs'
import { describeEdge, fixed, grouped, percent } from '@contract/wording'
import { placeStocks, RING_LIMIT, sectorOf, type Place } from './network-layout'
import type { Option } from './render'
import { COLOURS } from './theme'

/** More arrows than this are a blur, and slow. */
const MAX_LINKS = 600
const SYMBOLS = ['circle', 'rect', 'diamond']

interface Link {
  source: string
  target: string
  lag: number | null
  colour: string
  width: number
  dashed: boolean
  tooltip: string
}

export interface Links {
  /** Most important first. */
  links: Link[]
  /** What the colours and dashes mean. */
  key: string
}

export function learnedLinks(edges: LearnedEdge[]): Links {
  const strongest = edges.reduce((most, { strength }) => Math.max(most, Math.abs(strength)), 1e-9)
  const links = edges.map((edge) => ({
    source: edge.source,
    target: edge.target,
    lag: edge.lag,
    colour: edge.strength < 0 ? COLOURS.red : COLOURS.blue,
    width: 0.8 + (2.4 * Math.abs(edge.strength)) / strongest,
    dashed: !edge.discovered,
    tooltip: `${describeEdge(edge)}\nStrength ${fixed(edge.strength)}, probability ${percent(edge.probability, 0)}${edge.required ? ', required by the prior' : ''}`
  }))
  return {
    links,
    key: 'Arrows run from leader to follower. Blue: same direction. Orange: opposite. Dashed: not discovered.'
  }
}

/** Names point away from the ring's centre, so that a hundred of them fit. */
function radialLabel({ x, y }: Place) {
  const degrees = (Math.atan2(-y, x) * 180) / Math.PI
  const flipped = x < 0
  return {
    position: 'inside',
    rotate: flipped ? degrees - 180 : degrees,
    align: flipped ? 'right' : 'left',
    padding: 9
  } as const
}

function labelSide({ x, y }: Place) {
  if (Math.abs(x) > 0.3) return { position: x < 0 ? 'left' : 'right' } as const
  return { position: y < 0 ? 'top' : 'bottom' } as const
}

/** A click on an arrow gives its index in `links` as the datum's `value`. */
export function networkChart(
  stocks: Stock[],
  { links, key }: Links,
  { zoom = false, focus = '' }: { zoom?: boolean | 'scale'; focus?: string } = {}
): Option {
  const places = placeStocks(stocks)
  const sectors = [...new Set(places.map(({ stock }) => sectorOf(stock)))]
  const onRing = stocks.length <= RING_LIMIT
  const isCrowded = stocks.length > 40
  const drawn = links.slice(0, MAX_LINKS)
  const linked = new Set(drawn.flatMap(({ source, target }) => [source, target]))
  const selfLed = new Set(drawn.filter(({ source, target }) => source === target).map(({ source }) => source))
  const nodeAt = new Map(places.map(({ stock }, index) => [stock.ticker, index]))
  const notes = [
    selfLed.size && 'Ringed: leads itself.',
    links.length > MAX_LINKS && `Showing ${MAX_LINKS} of ${grouped(links.length)} edges.`
  ]

  return {
    title: {
      // The key alone fills a line of the smallest window.
      text: `${key}\n${notes.filter(Boolean).join(' ')}`.trim(),
      left: 4,
      bottom: 0,
      textStyle: { width: 700, overflow: 'break' }
    },
    legend: { show: sectors.length > 1, data: sectors, orient: 'vertical', left: 4, top: 4, itemWidth: 10, itemGap: 8 },
    tooltip: { formatter: (point) => (point as unknown as { data: { tip: string } }).data.tip },
    series: {
      type: 'graph',
      layout: 'none',
      preserveAspect: true,
      top: isCrowded ? 48 : 32,
      bottom: isCrowded ? 72 : 60,
      left: sectors.length > 1 ? 150 : 60,
      right: 60,
      roam: zoom,
      nodeScaleRatio: 0.2,
      edgeSymbol: ['none', 'arrow'],
      edgeSymbolSize: onRing ? 9 : 6,
      labelLayout: { hideOverlap: !onRing },
      // Fading the other stocks would hide where a drag can end.
      emphasis: { focus: onRing && zoom !== 'scale' ? 'adjacency' : 'none' },
      categories: sectors.map((name, index) => ({ name, symbol: SYMBOLS[Math.floor(index / 8) % SYMBOLS.length] })),
      data: places.map((place) => {
        const { ticker, company, sector } = place.stock
        return {
          name: ticker,
          x: place.x,
          y: place.y,
          category: sectors.indexOf(sectorOf(place.stock)),
          symbolSize: (isCrowded ? 9 : 16) * (ticker === focus ? 1.6 : 1),
          itemStyle: selfLed.has(ticker) ? { borderColor: COLOURS.grey, borderWidth: 3 } : {},
          label: {
            show: onRing || linked.has(ticker),
            ...(!onRing ? { position: 'right' } : isCrowded ? radialLabel(place) : labelSide(place)),
            fontSize: isCrowded ? 10 : 12
          },
          tip: [ticker, company, sector].filter(Boolean).join('\n')
        }
      }),
      links: drawn.flatMap(({ source, target, lag, colour, width, dashed, tooltip }, index) =>
        source === target
          ? []
          : {
              source: nodeAt.get(source),
              target: nodeAt.get(target),
              value: index,
              tip: tooltip,
              // Each lag bends by its own amount, so that two lags of one pair both show.
              lineStyle: {
                color: colour,
                width,
                opacity: 0.8,
                type: dashed ? 'dashed' : 'solid',
                curveness: 0.08 + 0.05 * (lag ?? 0)
              }
            }
      )
    }
  }
}
