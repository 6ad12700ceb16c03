import vue from '@vitejs/plugin-vue'
import { defineConfig } from 'electron-vite'
import { alias } from './alias.config.ts'

export default defineConfig({
  main: {
    resolve: { alias },
    build: {
      rolldownOptions: {
        input: {
          index: 'src/main/index.ts',
          cli: 'src/main/cli/index.ts',
          worker: 'src/main/workers/index.ts',
          queries: 'src/main/workers/queries.ts'
        },
        // tfjs would use it to load models from a URL, which nothing here does.
        external: ['node-fetch']
      }
    }
  },
  preload: {
    resolve: { alias },
    // A sandboxed preload script is CommonJS.
    build: { rolldownOptions: { output: { format: 'cjs' } } }
  },
  renderer: { resolve: { alias }, plugins: [vue()], build: { minify: true, chunkSizeWarningLimit: 2000 } }
})
