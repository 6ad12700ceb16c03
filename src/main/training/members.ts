import { range } from 'es-toolkit'
import type { Settings } from '@contract/settings'

/** What sets one of a run's models apart from the others. */
export interface MemberPlan {
  role: 'seed'
  /** Which of the run seed's random streams it draws from. */
  stream: number
}

export const planMembers = ({ seeds }: Settings): MemberPlan[] =>
  range(seeds).map((stream) => ({ role: 'seed', stream }))
