import type { Tensor } from '@tensorflow/tfjs-core'

export type Shapes = Record<string, number[]>
export type Tensors = Record<string, Tensor>
export type Arrays = Record<string, Float32Array>

/** A pure function of float32 tensors with fixed shapes: all that an engine needs to know of a model. */
export interface Program {
  /** Fed on every run. */
  inputs: Shapes
  /** Kept by the engine between runs. */
  state: Shapes
  /** State that the result leaves out keeps its value. */
  run(inputs: Tensors, state: Tensors): { outputs: Tensors; state?: Tensors }
}

export interface Executable {
  /** Replaces the named parts of the state. The engine never changes the arrays given. */
  write(state: Arrays): void
  /** Copies of the named parts of the state. */
  read(names: string[]): Promise<Arrays>
  run(inputs: Arrays): Promise<Arrays>
  dispose(): Promise<void>
}

export interface Engine {
  name: string
  /** How many models it trains best at once; one if it does not say. */
  together?: number
  compile(program: Program): Promise<Executable>
}

/** The device, and not the model, is at fault: it is absent, lost or full. */
export class EngineFailure extends Error {}

export const sizeOf = (shape: number[]): number => shape.reduce((size, length) => size * length, 1)
