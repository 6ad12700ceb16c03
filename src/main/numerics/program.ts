import type { Tensor } from '@tensorflow/tfjs-core'

export type Tensors = Record<string, Tensor>
/** The shapes, and the values outside an engine, of a set of named tensors. */
export type Shapes<Named = Tensors> = { [Name in keyof Named]: number[] }
export type Arrays<Named = Tensors> = { [Name in keyof Named]: Float32Array }
export type NoState = Record<never, Tensor>

/** A pure function of float32 tensors with fixed shapes: all that an engine needs to know of a model. */
export interface Program<Inputs = Tensors, State = Tensors, Outputs = Tensors> {
  /** Fed on every run. */
  inputs: Shapes<Inputs>
  /** Kept by the engine between runs. */
  state: Shapes<State>
  /** State that the result leaves out keeps its value. */
  run(inputs: Inputs, state: State): { outputs: Outputs; state?: Tensors }
}

export interface Executable<Inputs = Tensors, Outputs = Tensors> {
  /** Replaces the named parts of the state. The engine never changes the arrays given. */
  write(state: Arrays): void
  /** Copies of the named parts of the state. */
  read(names: string[]): Promise<Arrays>
  run(inputs: Arrays<Inputs>): Promise<Arrays<Outputs>>
  dispose(): Promise<void>
}

export interface Engine {
  name: string
  /** How many models it trains best at once; one if it does not say. */
  together?: number
  compile<Inputs, State, Outputs>(program: Program<Inputs, State, Outputs>): Promise<Executable<Inputs, Outputs>>
}

/** Engines know nothing of a program's names: they give back the outputs that it made, which is all that this asserts. */
export const defineEngine = (
  engine: Omit<Engine, 'compile'> & { compile(program: Program): Promise<Executable> }
): Engine => engine as Engine

/** The device, and not the model, is at fault: it is absent, lost or full. */
export class EngineFailure extends Error {}

export const sizeOf = (shape: number[]): number => shape.reduce((size, length) => size * length, 1)
