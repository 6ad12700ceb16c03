import { ref } from 'vue'

/** Null while the dialog is closed; otherwise the data set that it offers to add to, or '' for a new one. */
export const importTarget = ref<string | null>(null)
