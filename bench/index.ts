// npm run bench [-- step discovery false-discovery baselines scoring agreement portfolio commands window]
import { availableParallelism, cpus } from 'node:os'
import { baselines } from './baselines.ts'
import { commands } from './commands.ts'
import { discovery } from './discovery.ts'
import { falseDiscovery } from './false-discovery.ts'
import { Sandbox } from './harness.ts'
import { portfolio } from './portfolio.ts'
import { agreement, scoring } from './scoring.ts'
import { step } from './step.ts'
import { window } from './window.ts'

const SUITES: Record<string, (sandbox: Sandbox) => void | Promise<void>> = {
  step,
  discovery,
  'false-discovery': falseDiscovery,
  baselines,
  scoring,
  agreement,
  portfolio,
  commands,
  window
}

console.log(`${cpus()[0].model}, ${availableParallelism()} cores`)
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SUITES)) {
  if (!(name in SUITES)) throw new Error(`There is no suite ${name}. Choose from ${Object.keys(SUITES).join(', ')}.`)
  console.log(`\n${name}`)
  const sandbox = new Sandbox()
  try {
    await SUITES[name](sandbox)
  } finally {
    sandbox.remove()
  }
}
