import { defineAsyncComponent, type Component } from 'vue'
import type { Screen } from '@contract/calls'

interface ScreenParts {
  component: Component
  needs: 'nothing' | 'dataset' | 'run'
  /** What it can still show of the data set when there is no trained run. */
  withoutRun?: Component
}

/** Each loads when it is first opened. */
export const SCREENS: Record<Screen, ScreenParts> = {
  Data: { component: defineAsyncComponent(() => import('../data/DataScreen.vue')), needs: 'dataset' },
  News: { component: defineAsyncComponent(() => import('../news/NewsScreen.vue')), needs: 'dataset' },
  Prior: { component: defineAsyncComponent(() => import('../prior/PriorScreen.vue')), needs: 'dataset' },
  Training: { component: defineAsyncComponent(() => import('../training/TrainingScreen.vue')), needs: 'dataset' },
  Graph: { component: defineAsyncComponent(() => import('../graph/GraphScreen.vue')), needs: 'run' },
  Evaluation: { component: defineAsyncComponent(() => import('../evaluation/EvaluationScreen.vue')), needs: 'run' },
  Forecast: {
    component: defineAsyncComponent(() => import('../forecast/ForecastScreen.vue')),
    needs: 'run',
    withoutRun: defineAsyncComponent(() => import('../forecast/PastForecasts.vue'))
  },
  Portfolio: { component: defineAsyncComponent(() => import('../portfolio/PortfolioScreen.vue')), needs: 'run' },
  Experiments: {
    component: defineAsyncComponent(() => import('../experiments/ExperimentsScreen.vue')),
    needs: 'dataset'
  },
  Settings: { component: defineAsyncComponent(() => import('../settings/SettingsScreen.vue')), needs: 'nothing' }
}
