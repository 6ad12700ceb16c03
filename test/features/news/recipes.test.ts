import { execFile } from 'node:child_process'
import { copyFileSync, cpSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs'
import { promisify } from 'node:util'
import { expect, onTestFinished, test } from 'vitest'
import { CLI } from '../../../bench/harness.ts'
import { hasModels, MODELS, WITHOUT_MODELS } from '../../../scripts/test-models.ts'
import { requireDataset } from '../../../src/main/features/data/market-data'
import { lastRecipe } from '../../../src/main/features/news/recipes'
import { openRunScorer } from '../../../src/main/features/news/run-scorer'
import { itemReader } from '../../../src/main/features/news/scoring-items'
import { FIRST_WORD_RULES, openWordScorer } from '../../../src/main/scoring/word-scorer'
import { openStore } from '../../../src/main/store/database'
import { insertJob } from '../../../src/main/store/jobs'
import { MIGRATIONS } from '../../../src/main/store/migrations'
import { findRun } from '../../../src/main/store/runs'
import { listScorers, readScorer, saveRecipe, saveScorer } from '../../../src/main/store/scores'
import { importHeadlines, numbered, scoresIn } from '../../support/news'
import { QUICK } from '../../support/sandbox'
import { startChatServer } from '../../support/server'
import { eachInSandbox, filesIn } from '../../support/workspaces'

let sandbox
eachInSandbox((fresh) => (sandbox = fresh))

function open(migrations) {
  const store = openStore(sandbox.workspace, migrations)
  onTestFinished(() => store.db.close())
  return store
}

/** It leaves this process free to answer as the endpoint. */
const score = (...options) =>
  promisify(execFile)(
    process.execPath,
    [CLI, 'score', '--dataset', 'news', ...options, '--workspace', sandbox.workspace],
    {
      env: { ...process.env, CAUSALSTOCK_API_KEY: 'open-sesame' }
    }
  )

async function chatServer(canScore = () => true) {
  const server = await startChatServer(canScore)
  onTestFinished(server.stop)
  return server
}

/** All that is read of a run. */
const runWith = (scorerId) => ({ name: 'mine', scorerId })
const latestScorer = (store) => listScorers(store, 1)[0].id

async function expectStoredScores(store, run) {
  const scorer = await openRunScorer(store, run)
  const [item] = itemReader(store, requireDataset(store, 'news'))(null, {}).toArray()
  const [features] = await scorer.score([scorer.textOf(item)])
  await scorer.dispose()
  const stored = scoresIn(sandbox, 'news', '--scorer', String(run.scorerId)).get(item.headline)
  expect([...features]).toEqual(stored.map((value) => expect.closeTo(value, 2)))
}

test("a run opens its own scorer, whatever has scored since, and an endpoint's key is not stored", async () => {
  const { url, questions } = await chatServer()
  importHeadlines(sandbox, 'news', numbered(4))
  const store = open()
  expect(lastRecipe(store)).toBeNull()
  await score('--words')
  sandbox.run('train', '--dataset', 'news', '--run', 'words', ...QUICK, '--epochs', '1')
  await score('--endpoint', url, '--model', 'm', '--with-time')
  const remote = runWith(latestScorer(store))
  expect(lastRecipe(store)).toMatchObject({ kind: 'endpoint', url, withTime: true })

  await expectStoredScores(store, findRun(store, 'words'))
  await score('--words')
  expect(lastRecipe(store)).toEqual({ kind: 'words' })
  await expectStoredScores(store, remote)
  expect(questions).toHaveLength(5)
  const holdsKey = (name) => readFileSync(sandbox.path('workspace', name)).includes('open-sesame')
  expect(filesIn(sandbox.workspace).filter(holdsKey)).toEqual([])
})

test('the word list opens with the rules that the run learned from', async () => {
  const store = open()
  const { facts } = openWordScorer(FIRST_WORD_RULES)
  saveRecipe(store, saveScorer(store, facts), { kind: 'words' })
  expect((await openRunScorer(store, runWith(1))).facts).toEqual(facts)
})

test('a scorer that cannot be opened says what is missing', async () => {
  const store = open()
  function opening(kind, recipe) {
    const id = saveScorer(store, { kind, label: 'Theirs', width: 5, provenance: {} })
    if (recipe) saveRecipe(store, id, recipe)
    return expect(openRunScorer(store, runWith(id))).rejects
  }
  await expect(openRunScorer(store, runWith(null))).rejects.toThrow(/"mine".*prices only/)
  await opening('imported').toThrow(/Import new headlines with their scores/)
  await opening('local').toThrow(/did not record where Theirs is. Score with it once more/)
  await opening('local', { kind: 'local', model: sandbox.path('gone.gguf') }).toThrow(/gone.gguf is missing/)
  await opening('words', { kind: 'words' }).toThrow(/Theirs has changed since/)
})

test('a real model is reopened from where it last scored, and another in its place is refused', async ({ skip }) => {
  skip(!hasModels, WITHOUT_MODELS)
  importHeadlines(sandbox, 'news', numbered(1))
  const [first, second] = ['first.gguf', 'second.gguf'].map((name) => sandbox.path(name))
  symlinkSync(MODELS.instruct, first)
  await score('--model', first)
  const store = open()
  const run = runWith(latestScorer(store))
  renameSync(first, second)
  await expect(openRunScorer(store, run)).rejects.toThrow(/first.gguf is missing/)
  await score('--model', second)
  await expectStoredScores(store, run)

  rmSync(second)
  copyFileSync(MODELS.tinyLlama2, second)
  await expect(openRunScorer(store, run)).rejects.toThrow(/has changed since/)
})

test('a student is reopened without its teacher, after its workspace has moved', async ({ skip }) => {
  skip(!hasModels, WITHOUT_MODELS)
  let isAnswering = false
  const { url, questions } = await chatServer(() => isAnswering)
  importHeadlines(sandbox, 'news', numbered(60))
  const encoder = sandbox.path('earlier/models/minilm')
  cpSync(MODELS.encoder, encoder, { recursive: true })
  const distilling = ['--endpoint', url, '--model', 'm', '--distil', encoder, '--sample', '50']
  const store = open()
  await expect(score(...distilling)).rejects.toThrow()
  expect(lastRecipe(store)).toMatchObject({ kind: 'distilled', encoder, teacher: { url } })
  expect((await openRunScorer(store, runWith(1))).facts.kind).toBe('endpoint')

  isAnswering = true
  await score(...distilling)
  mkdirSync(sandbox.path('workspace/models'))
  renameSync(encoder, sandbox.path('workspace/models/minilm'))
  const asked = questions.length
  await expectStoredScores(store, runWith(latestScorer(store)))
  expect(questions).toHaveLength(asked)
})

test("the jobs of format 4 give a scorer its recipe, unless they could be another's", () => {
  const old = open(MIGRATIONS.slice(0, 4))
  old.db.exec("INSERT INTO datasets VALUES (1, 'news', 0)")
  function scorer(kind, label, digest) {
    const id = saveScorer(old, { kind, label, width: 5, provenance: { digest } })
    old.db.prepare('INSERT INTO scorer_totals VALUES (1, ?, 1, 1)').run(id)
    return id
  }
  function job(kind, model, status, label) {
    const input = { dataset: 'news', scorer: { kind, model } }
    const id = insertJob(old, { kind: 'score', subject: 'news', input, owner: '' })
    old.db
      .prepare('UPDATE jobs SET notes = ? WHERE id = ?')
      .run(JSON.stringify(label ? [`${label} scored 1 headline.`] : []), id)
    old.db.prepare('UPDATE jobs SET status = ? WHERE id = ?').run(status, id)
  }
  const labels = ['small', 'small (with time)', 'twin', 'twin']
  const ids = [
    ...labels.map((label, index) => scorer('local', label, `${index}`)),
    scorer('embedding', 'E', ''),
    scorer('words', 'W', '')
  ]
  job('local', '/old/small.gguf', 'succeeded', 'small')
  job('local', '/new/small.gguf', 'succeeded', 'small')
  job('local', '/timed.gguf', 'succeeded', 'small (with time)')
  job('local', '/twin.gguf', 'succeeded', 'twin')
  job('local', '/whose.gguf', 'cancelled')
  job('embedding', '/encoder', 'cancelled')
  job('embedding', '/mistyped', 'failed')

  const store = open()
  const recipes = ids.map((id) => readScorer(store, id).recipe)
  expect(recipes.map((recipe) => recipe && (recipe.model ?? recipe.kind))).toEqual([
    '/new/small.gguf',
    '/timed.gguf',
    null,
    null,
    '/encoder',
    'words'
  ])
  expect(lastRecipe(store)).toEqual({ kind: 'embedding', model: '/encoder' })
})
