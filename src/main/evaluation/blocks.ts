import { chunk } from 'es-toolkit'
import { BLOCK_DAYS } from '../dataset/question'
import { totalOf } from '../numerics/resampling'

/** Adds up each day's figures into the observations that an interval may take for independent. */
export const blocksOf = (days: number[][]): number[][] => chunk(days, BLOCK_DAYS).map(totalOf)
