// A reporter for Vitest and for Playwright. .ci/run installs all that the tests need, so there a skip hides a fault.
import type { FullResult, TestCase } from '@playwright/test/reporter'
import type { TestModule } from 'vitest/node'
import { hasPublicData } from '../bench/harness.ts'

/** A test may say that the machine does not allow it, or that public data are absent where all of them are. */
const isExcused = (text: string): boolean =>
  /this machine cannot/.test(text) || (!hasPublicData && /(archives?|tar\.xz|forms).* absent/.test(text))

function passes(skipped: string[]): boolean {
  const unexcused = skipped.filter((text) => !isExcused(text))
  for (const text of unexcused) console.error(`Skipped, though it should have run: ${text}`)
  return !unexcused.length
}

export default class NoSkips {
  private readonly skipped: string[] = []

  /** Vitest's. */
  onTestRunEnd(modules: readonly TestModule[]): void {
    const results = modules.flatMap((module) => [...module.children.allTests()])
    const skipped = results.flatMap((test) => {
      const result = test.result()
      return result.state === 'skipped' ? `${test.fullName}: ${result.note ?? ''}` : []
    })
    if (!passes(skipped)) process.exitCode = 1
  }

  /** Playwright's, as is `onEnd`. */
  onTestEnd(test: TestCase): void {
    if (test.outcome() === 'skipped')
      this.skipped.push(`${test.title}: ${test.annotations.map(({ description }) => description).join()}`)
  }

  onEnd(): Pick<FullResult, 'status'> | undefined {
    if (!passes(this.skipped)) return { status: 'failed' }
  }
}
