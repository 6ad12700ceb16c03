import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { promisify } from 'node:util'
import { zipSync } from 'fflate'
import { expect, onTestFinished, test } from 'vitest'
import { CLI } from '../../../bench/harness.ts'
import { useSandbox } from '../../support/sandbox'

const sandbox = useSandbox()
const lines = (...rows) => new TextEncoder().encode(rows.join('\n'))
const prices = lines('Date,Open,High,Low,Close,Adj Close,Volume', '2021-03-01,1,1,1,1,1,5', '2021-03-02,1,1,1,1,1,5')
const ARCHIVE = zipSync({
  'set-1/README.md': lines('# A set'),
  'set-1/CMIN-US/price/raw/C-PJ.csv': prices,
  'set-1/CMIN-US/news/raw/C.csv': lines(
    'date\ttime\tticker\tname\ttitle\tsummary\tlink',
    '2021-03-01\t2021-03-01 21:30:00\tC\tA bank\tLate, and whole\tMore\t'
  ),
  'set-1/CMIN-US/news/preprocessed/C/2021-03-01': lines('{"text": ["late"], "created_at": "2021-03-01 21:30:00"}'),
  'set-1/CMIN-CN/price/raw/600001.ss.csv': prices,
  'set-1/CMIN-CN/news/preprocessed/星河酒业/2021-03-01': lines('{"text": ["涨", "停"], "created_at": "2021-03-01"}')
})

async function download(answer, ...args) {
  const asked = []
  const server = createServer((request, response) => {
    asked.push(request.url)
    answer(response)
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  onTestFinished(() => server.close())
  const env = { ...process.env, CAUSALSTOCK_GITHUB: `http://127.0.0.1:${server.address().port}` }
  await promisify(execFile)(process.execPath, [CLI, 'download', ...args, '--workspace', sandbox.workspace], { env })
  return asked
}

test('a download that fails or breaks off leaves nothing', async () => {
  const before = sandbox.json('datasets')
  await expect(download((response) => response.writeHead(404).end(), 'kdd17')).rejects.toThrow(/answered 404/)
  const broken = (response) =>
    response.writeHead(200, { 'content-length': ARCHIVE.length }).write(ARCHIVE.slice(0, 99), () => response.destroy())
  await expect(download(broken, 'cmin-us')).rejects.toThrow(/could not be downloaded/)
  expect(sandbox.json('datasets')).toEqual(before)
})

test("each of CMIN's markets is taken from the published archive", async () => {
  const whole = (response) => response.end(ARCHIVE)
  expect(await download(whole, 'cmin-us')).toEqual([
    expect.stringMatching(/^\/BigRoddy\/CMIN-Dataset\/archive\/\w+\.zip$/)
  ])
  expect(sandbox.table('export', 'news', '--dataset', 'cmin-us')).toEqual([
    { published_utc: '2021-03-01T21:30:00Z', ticker: 'C-PJ', headline: 'Late, and whole', session: '2021-03-02' }
  ])
  await download(whole, 'cmin-cn', '--dataset', 'cn')
  sandbox.run('import', sandbox.write('names.csv', ['代码,名称', '600001,星河酒业']), '--dataset', 'cn')
  expect(sandbox.table('export', 'news', '--dataset', 'cn')).toEqual([
    { published_utc: '2021-03-01', ticker: '600001.SS', headline: '涨停', session: '2021-03-02' }
  ])
})
