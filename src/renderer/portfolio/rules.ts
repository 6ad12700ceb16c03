import { defineStore } from 'pinia'
import { computed, reactive } from 'vue'
import { UserError } from '@contract/errors'
import { portfolioRules, type PortfolioRules } from '@contract/results'
import { STRATEGY_FACTS } from '@contract/strategies'
import type { Run } from '@contract/runs'
import { falseRate } from '../graph/edge-figures'
import { call } from '../shared/bridge'
import { useActions } from '../shared/use-call'
import { useWorkspace } from '../shared/workspace'

const USUAL = portfolioRules.parse({})

/** The Portfolio screen's controls, for the data set in view. They outlive the screen, since a report is saved from others too. */
export const usePortfolio = defineStore('portfolio', () => {
  const workspace = useWorkspace()
  const byDataset = reactive(new Map<number | undefined, PortfolioRules>())
  /** As typed, so a number may be refused. */
  const form = computed(() => byDataset.get(workspace.dataset?.id) ?? USUAL)
  /** Undefined while a field in view is refused. */
  const rules = computed(() => {
    const { strategy, swaps } = form.value
    return portfolioRules.safeParse({ ...form.value, swaps: STRATEGY_FACTS[strategy].usesSwaps ? swaps : undefined })
      .data
  })

  function set(key: keyof PortfolioRules, value: unknown): void {
    byDataset.set(workspace.dataset?.id, { ...form.value, [key]: value ?? undefined })
  }

  return { form, rules, set }
})

/** A report shows the portfolio of the Portfolio screen and the graph of the Graph screen. */
export function useSaveReport(): (run: Run) => Promise<void> {
  const portfolio = usePortfolio()
  const { save } = useActions()
  return (run) =>
    save(() => {
      if (!portfolio.rules) throw new UserError('invalid-input', 'Correct the red field on the Portfolio screen first.')
      return call('files.export', { kind: 'report', run: run.name, fdr: falseRate.value, ...portfolio.rules })
    })
}
