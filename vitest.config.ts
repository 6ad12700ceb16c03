import { defineConfig } from 'vitest/config'
import { alias } from './alias.config.ts'
import { ENGINE_ENVIRONMENT } from './scripts/test-engines.ts'

export default defineConfig({
  resolve: { alias },
  // tfjs's gradients and chardetng ship only as modules that Node cannot load without a bundler.
  ssr: { noExternal: [/@tensorflow/, /chardetng/], resolve: { mainFields: ['module', 'main'] } },
  test: {
    testTimeout: 120_000,
    hookTimeout: 120_000,
    env: { ORT_DISABLE_TELEMETRY: '1' },
    reporters: process.env.REQUIRE_ALL_TESTS ? ['default', './scripts/no-skips.ts'] : ['default'],
    projects: [
      { extends: true, test: { name: 'product', include: ['test/**/*.test.ts'], exclude: ['test/engine/**'] } },
      { extends: true, test: { name: 'engines', include: ['test/engine/*.test.ts'], env: ENGINE_ENVIRONMENT } }
    ]
  }
})
