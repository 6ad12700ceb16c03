import { resolve } from 'node:path'

/** The `paths` of tsconfig.base.json, for the bundler and the test runner. */
export const alias = {
  '@contract': resolve('src/main/contract'),
  '@charts': resolve('src/charts'),
  '@resources': resolve('resources')
}
