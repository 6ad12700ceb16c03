import { execFileSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { once } from 'es-toolkit'

const interpreter = once((): string => {
  if (process.env.BENCH_PYTHON) return process.env.BENCH_PYTHON
  const python = join('.venv', process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python')
  if (!existsSync(python)) execFileSync('python3', ['-m', 'venv', '.venv'])
  console.error('Installing the peers into .venv, if they are not there yet.')
  execFileSync(python, ['-m', 'pip', 'install', '-q', '-r', 'bench/peers/requirements.txt'], {
    stdio: ['ignore', 2, 2]
  })
  return python
})

export function runPeer(script: string, ...args: string[]): string {
  return execFileSync(interpreter(), [join('bench/peers', script), ...args], {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit']
  })
}
