import { z } from 'zod'
import { job } from '../jobs'
import { backtest, backtestRequest, breakdown, evaluation, position, scores } from '../results'
import { epoch, retrainRequest, run, runEdit, trainRequest } from '../runs'
import { isoDate, name } from '../values'
import { call, done, nothing } from './call'

const ofRun = z.object({ run: name })

export const runCalls = {
  'runs.list': call(nothing, z.array(run)),
  'runs.start': call(trainRequest, job),
  'runs.retrain': call(retrainRequest, job),
  'runs.resume': call(ofRun, job),
  'runs.edit': call(runEdit, done),
  'runs.delete': call(ofRun, done),
  'runs.epochs': call(ofRun, z.array(epoch)),
  'runs.validate': call(ofRun, scores),
  'runs.evaluate': call(ofRun, evaluation),
  'runs.breakdown': call(ofRun, breakdown),
  'runs.skill': call(ofRun, z.string()),
  'runs.looks': call(ofRun, z.string()),
  'runs.backtest': call(backtestRequest, backtest),
  'runs.positions': call(backtestRequest.extend({ date: isoDate }), z.array(position))
}
