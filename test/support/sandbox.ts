import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { afterAll, expect } from 'vitest'
import { Sandbox } from '../../bench/harness.ts'

export class TestSandbox extends Sandbox {
  write(name, content) {
    mkdirSync(dirname(this.path(name)), { recursive: true })
    writeFileSync(this.path(name), Array.isArray(content) ? content.join('\n') + '\n' : content)
    return this.path(name)
  }

  /** Runs a command that has to fail with one message, and returns that. */
  refusal(...args) {
    const { status, stdout, stderr } = this.attempt(...args)
    expect(status).toBe(1)
    expect(stdout).toBe('')
    const lines = stderr.trim().split('\n')
    expect(lines.filter((line) => !/^(Training|Loading|Reading) /.test(line))).toHaveLength(1)
    return lines.at(-1)
  }
}

/** Removed when the file's tests are over. */
export function useSandbox() {
  const sandbox = new TestSandbox()
  afterAll(() => sandbox.remove())
  return sandbox
}

/** Settings that make a run take about a second. */
export const QUICK = ['--epochs', '8', '--set', 'seeds=2', '--set', 'decoys=1']
export const TINY_PAPER = ['--preset', 'paper', '--epochs', '2', '--set', 'hidden=12', '--set', 'encoding=12']
