import { useDark } from '@vueuse/core'

/** Follows the system until the user chooses otherwise. */
export const isDark = useDark()
