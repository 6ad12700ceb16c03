import { cpSync, existsSync } from 'node:fs'
import { expect, test } from '@playwright/test'
import { Sandbox } from '../../bench/harness.ts'
import { launch } from './app.ts'

test('a run of format 1 is converted before the window opens', async () => {
  const sandbox = new Sandbox()
  try {
    cpSync('test/fixtures/workspaces/format-1/workspace', sandbox.workspace, { recursive: true })
    const app = await launch(sandbox.workspace)
    expect(existsSync(sandbox.path('workspace/runs/1/fit.safetensors'))).toBe(true)
    await app.close()
  } finally {
    sandbox.remove()
  }
})
