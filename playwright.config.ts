import { defineConfig } from '@playwright/test'

export default defineConfig({
  projects: [
    { name: 'window', testDir: 'test/window' },
    { name: 'package', testDir: 'test/package', timeout: 900_000 }
  ],
  workers: 1,
  use: { actionTimeout: 60_000 },
  timeout: 180_000,
  expect: { timeout: 30_000 },
  reporter: process.env.REQUIRE_ALL_TESTS ? [['list'], ['./scripts/no-skips.ts']] : 'list'
})
