import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createServer, type AddressInfo } from 'node:net'
import { availableParallelism } from 'node:os'
import { setTimeout as sleep } from 'node:timers/promises'
import { MODELS } from '../scripts/test-models.ts'

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1')
  await once(probe, 'listening')
  const { port } = probe.address() as AddressInfo
  await once(probe.close(), 'close')
  return port
}

/** A real llama-server on loopback, with its prompt cache on, as it is by default. */
export async function startLlamaServer(model: string, slots: number, ...options: string[]) {
  const port = await freePort()
  const settings = {
    '--model': model,
    '--host': '127.0.0.1',
    '--port': port,
    '--parallel': slots,
    '--ctx-size': 1536 * slots,
    '--threads': availableParallelism()
  }
  const server = spawn(
    process.env.BENCH_LLAMA_SERVER ?? MODELS.server,
    [...Object.entries(settings).flat().map(String), ...options],
    { stdio: 'ignore' }
  )
  for (let tries = 0; tries < 600 && server.exitCode === null; tries++) {
    const health = await fetch(`http://127.0.0.1:${port}/health`).catch(() => undefined)
    if (health?.ok) return { url: `http://127.0.0.1:${port}/v1`, stop: () => server.kill('SIGKILL') }
    await sleep(100)
  }
  server.kill('SIGKILL')
  throw new Error('llama-server did not start')
}
