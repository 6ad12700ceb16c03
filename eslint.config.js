import js from '@eslint/js'
import prettier from 'eslint-config-prettier'
import vue from 'eslint-plugin-vue'
import { defineConfig } from 'eslint/config'
import globals from 'globals'
import typescript from 'typescript-eslint'

const ENTRY_POINTS = ['desktop', 'cli', 'workers']
const ABOVE_INFRASTRUCTURE = [...ENTRY_POINTS, 'features', 'jobs', 'formats']
const INFRASTRUCTURE = ['store', 'importing', 'scoring', 'engine']
/** Each may import those before it, and no later one. */
const MATHEMATICS = [
  'numerics',
  'market',
  'dataset',
  'model',
  'training',
  'forecasting',
  'discovery',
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
  layer(main(['features']), ELECTRON, inFolders(ENTRY_POINTS)),
  layer(['src/main/features/*/commands.ts'], ELECTRON, inFolders(['desktop', 'workers'])),
  layer(['src/main/features/*/handlers.ts'], ELECTRON, inFolders(['cli', 'workers'])),
  layer(main(['jobs', 'formats']), ELECTRON, inFolders([...ENTRY_POINTS, 'features'])),
  layer(main(INFRASTRUCTURE), ELECTRON, inFolders(ABOVE_INFRASTRUCTURE)),
  MATHEMATICS.map((folder, floor) =>
    layer(
      main([folder]),
      ELECTRON,
      NODE,
      inFolders([...ABOVE_INFRASTRUCTURE, ...INFRASTRUCTURE, ...MATHEMATICS.slice(floor + 1)])
    )
  ),
  layer(main(['contract']), ELECTRON, NODE, inFolders(['\\w+'])),
  layer(['src/renderer/**', 'src/charts/**'], ELECTRON, NODE, MAIN),
  layer(['src/preload/**'], NODE, MAIN),
  {
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector: 'VariableDeclarator[id.type="ArrayPattern"][init.type="ArrayExpression"]',
          message: 'Declare one name a line.'
        }
      ]
    }
  },
  prettier
)
