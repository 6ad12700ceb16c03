import js from '@eslint/js'
import prettier from 'eslint-config-prettier'
import vue from 'eslint-plugin-vue'
import { defineConfig } from 'eslint/config'
import globals from 'globals'
import typescript from 'typescript-eslint'

const ENTRY_POINTS = ['desktop', 'cli', 'workers']
const INFRASTRUCTURE = ['store', 'importing', 'scoring', 'engine']
const MATHEMATICS = [
  'market',
  'model',
  'training',
  'discovery',
  'forecasting',
  'evaluation',
  'portfolio',
  'experiments'
]

const inFolders = (names) => ({
  regex: `^(\\.\\./)+(${names.join('|')})/`,
  message: 'Imports run one way: see docs/architecture.md.'
})
const ELECTRON = { regex: '^electron$', message: 'Only desktop/ and the preload script use Electron.' }
const NODE = { regex: '^node:', message: 'This layer does no I/O.' }
const MAIN = { regex: '/main/', message: 'The page reaches the main process only through @contract.' }

const layer = (files, ...patterns) => ({ files, rules: { 'no-restricted-imports': ['error', { patterns }] } })
const main = (folders) => folders.map((folder) => `src/main/${folder}/**`)

export default defineConfig(
  { ignores: ['out', 'dist', 'test-results', '.venv', '.models'] },
  js.configs.recommended,
  { files: ['**/*.{ts,vue}'], extends: [typescript.configs.recommended] },
  {
    files: ['**/*.vue'],
    extends: [vue.configs['flat/recommended']],
    languageOptions: { parserOptions: { parser: typescript.parser } }
  },
  {
    files: ['src/**/*.ts'],
    // Only the Vue compiler can type an import of a component.
    ignores: ['src/renderer/main.ts', 'src/renderer/shell/screens.ts'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } }
  },
  { ignores: ['src/renderer/**'], languageOptions: { globals: globals.node } },
  { files: ['src/renderer/**'], languageOptions: { globals: globals.browser } },

  layer(main(['cli', 'workers']), ELECTRON, inFolders(['desktop'])),
  layer(main(['services']), ELECTRON, inFolders(ENTRY_POINTS)),
  layer(main(INFRASTRUCTURE), ELECTRON, inFolders([...ENTRY_POINTS, 'services'])),
  layer(main(MATHEMATICS), ELECTRON, NODE, inFolders([...ENTRY_POINTS, 'services', ...INFRASTRUCTURE])),
  layer(main(['contract']), ELECTRON, NODE, inFolders(['\\w+'])),
  layer(['src/renderer/**', 'src/charts/**'], ELECTRON, NODE, MAIN),
  layer(['src/preload/**'], NODE, MAIN),
  prettier
)
