import { defineConfig } from '@playwright/test'

export default defineConfig({
  testDir: 'test/window',
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 30_000 },
  reporter: 'list'
})
