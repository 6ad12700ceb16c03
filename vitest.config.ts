import { defineConfig } from 'vitest/config'
import { alias } from './alias.config.ts'

export default defineConfig({
  resolve: { alias },
  // tfjs's gradients ship only as modules that Node cannot load without a bundler.
  ssr: { noExternal: [/@tensorflow/], resolve: { mainFields: ['module', 'main'] } },
  test: {
    include: ['test/**/*.test.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    env: { ORT_DISABLE_TELEMETRY: '1' }
  }
})
