import { UserError } from '@contract/errors'
import type { DayRequest, ExplainRequest, Explanation, Spread, WhatIf, WhatIfRequest } from '@contract/forecasts'
import { buildExamples } from '../../dataset/examples'
import { FEATURE_NAMES } from '../../dataset/features'
import { cpuEngine } from '../../engine/cpu'
import { toOnnx } from '../../engine/onnx'
import { record } from '../../engine/recorder'
import { Ensemble } from '../../forecasting/ensemble'
import { explain } from '../../forecasting/explanation'
import { spreadOn } from '../../forecasting/spread'
import { standaloneProgram } from '../../forecasting/standalone'
import { whatIf } from '../../forecasting/what-if'
import { DAY_MS, toIsoDate } from '../../market/days'
import { priorTimeline } from '../../model/graph-prior'
import { createModel } from '../../model/model'
import type { Store } from '../../store/database'
import { latestRevision } from '../../store/scores'
import { priorOf } from '../priors/priors'
import { fitOfRun } from '../runs/run-fit'
import { observationsOf } from '../runs/run-inputs'
import { forecastDays, type ForecastDays } from './forecast-days'

/** A trained model at work on the newest data. */

/** News from this long before a session can belong to it. */
const LONGEST_CLOSURE_DAYS = 14

function load(store: Store, { run, market }: ForecastDays) {
  const fit = fitOfRun(store, run)
  const sizes = {
    stocks: market.stocks.length,
    priceWidth: fit.scaling.prices.length,
    newsWidth: fit.scaling.news.length
  }
  const tickers = market.stocks.map(({ ticker }) => ticker)
  return {
    ensemble: new Ensemble(cpuEngine, createModel(run.settings, sizes), fit),
    priorAt: priorTimeline(priorOf(store, run), run.split.train.to, tickers, run.settings)
  }
}

let loaded: { key: string; model: ReturnType<typeof load> } | undefined

/** The model last used stays compiled for the next question. */
function open(store: Store, asked: ForecastDays) {
  const { run, data, market, days, span } = asked
  const key = `${store.folder} ${run.id}`
  if (loaded?.key !== key) loaded = { key, model: load(store, asked) }
  const { ensemble, priorAt } = loaded.model
  const since = (days[Math.max(0, span.start - run.settings.lags)] - LONGEST_CLOSURE_DAYS) * DAY_MS
  const before = (days[span.end - 1] + 1) * DAY_MS
  const observations = observationsOf(data, market, run.scorerId, latestRevision(store), { since, before })
  const examples = buildExamples(observations, run.settings, ensemble.fit.scaling)
  const priorOn = (day: number) => priorAt(toIsoDate(days[Math.min(day, days.length - 1)]))
  return { ensemble, history: { ...observations, examples, priorOn } }
}

export async function forecastNow(store: Store, asked: ForecastDays): Promise<Float32Array> {
  const { ensemble, history } = open(store, asked)
  return ensemble.forecast(history, asked.span)
}

function openDay(store: Store, { run: name, date }: DayRequest) {
  const asked = forecastDays(store, { run: name, from: date, to: date })
  const { run, market, days, span } = asked
  if (run.walk && toIsoDate(days[span.start]) <= run.split.test.to)
    throw new UserError(
      'earlier-model',
      `A walk keeps only its last model, so only days after ${run.split.test.to} can be taken apart.`
    )
  function indexOf(ticker: string): number {
    const stock = market.stocks.findIndex((each) => each.ticker === ticker)
    if (stock < 0) throw new UserError('unknown-ticker', `The run "${name}" has no stock ${ticker}.`)
    return stock
  }
  return { ...open(store, asked), run, day: span.start, date: toIsoDate(days[span.start]), indexOf }
}

export async function spreadOf(store: Store, request: DayRequest): Promise<Spread> {
  const { ensemble, history, day } = openDay(store, request)
  return spreadOn(ensemble, history, day)
}

export async function explanationOf(store: Store, request: ExplainRequest): Promise<Explanation> {
  const { ensemble, history, day, date, indexOf } = openDay(store, request)
  const explained = await explain(ensemble, history, day, indexOf(request.ticker))
  if (explained) return { date, ...explained }
  throw new UserError('no-forecast', `${request.ticker} has no recent price before ${date}, so it has no forecast.`)
}

export async function whatIfOf(store: Store, request: WhatIfRequest): Promise<WhatIf> {
  const { ensemble, history, day, date, indexOf } = openDay(store, request)
  if (!day) throw new UserError('no-forecast', `There is no price before ${date} to change. Choose a later day.`)
  return whatIf(ensemble, history, day, indexOf(request.ticker), request)
}

export async function onnxOf(store: Store, name: string): Promise<Uint8Array> {
  const { ensemble, history, day, run } = openDay(store, { run: name })
  const graph = record(standaloneProgram(ensemble, await ensemble.members(history.priorOn(day))))
  const metadata = {
    tickers: JSON.stringify(history.market.stocks.map(({ ticker }) => ticker)),
    price_features: JSON.stringify(FEATURE_NAMES[run.settings.priceFeatures]),
    news_scorer: run.scorer ?? '',
    volatility_scaling: String(run.settings.volatilityScaling),
    news_weighting: run.settings.newsWeighting,
    news_per_day: String(run.settings.newsPerDay)
  }
  return toOnnx(graph, { metadata, outputName: (output) => output })
}
