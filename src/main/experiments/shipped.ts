import { experimentFile, type ExperimentFile } from '@contract/experiments'

const files = import.meta.glob<object>('../../../resources/experiments/*.json', { eager: true, import: 'default' })

export const shippedExperiments = (): ExperimentFile[] => Object.values(files).map((file) => experimentFile.parse(file))
