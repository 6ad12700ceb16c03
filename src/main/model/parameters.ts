import * as tf from '@tensorflow/tfjs-core'
import { mapValues } from 'es-toolkit'
import { sizeOf, type Arrays, type Shapes } from '../numerics/program'
import type { Random } from '../numerics/random'

/** Every parameter's name has a dot in it, and no other tensor's has, so a misspelt input is not taken for a weight. */
export type ParameterName = `${string}.${string}`
export type Weights = Record<ParameterName, tf.Tensor>

export interface Parameter {
  shape: number[]
  start: 'xavier' | number
  /** Adam's learning rate. */
  rate: number
  /** Of a Gaussian prior around zero. */
  precision?: number
  /** Its last axis is the target stock. */
  perEdge?: boolean
}

/** Picks one parameter out of the current values of all. */
export type Lookup = (values: Weights) => tf.Tensor

/** What a model learns. The values live in an engine; this knows their names, shapes and starting points. */
export class Parameters {
  readonly all: Record<ParameterName, Parameter> = {}

  declare(name: ParameterName, parameter: Parameter): Lookup {
    this.all[name] = parameter
    return (values) => values[name]
  }

  /** In the order of their declaration. */
  get names(): ParameterName[] {
    return Object.keys(this.all) as ParameterName[]
  }

  get shapes(): Shapes<Weights> {
    return mapValues(this.all, ({ shape }) => shape)
  }

  get count(): number {
    return Object.values(this.all).reduce((count, { shape }) => count + sizeOf(shape), 0)
  }

  /** −log of the Gaussian priors, less a constant. */
  penalty(values: Weights): tf.Tensor {
    return this.names.reduce<tf.Tensor>((sum, name) => {
      const { precision } = this.all[name]
      return precision ? tf.add(sum, tf.mul(tf.sum(tf.square(values[name])), precision / 2)) : sum
    }, tf.scalar(0))
  }

  startingValues(random: Random): Arrays {
    return mapValues(this.all, ({ shape, start }) => {
      if (start !== 'xavier') return new Float32Array(sizeOf(shape)).fill(start)
      const [fanIn, fanOut] = shape.slice(-2)
      const limit = Math.sqrt(6 / (fanIn + fanOut))
      return random.uniforms(sizeOf(shape), -limit, limit)
    })
  }
}
