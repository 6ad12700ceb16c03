import { memoize, sumBy } from 'es-toolkit'
import { defineEngine, EngineFailure, type Arrays, type Executable, type Program } from '../../numerics/program'
import { record } from '../recorder'
import { compileGraph } from './compiler'
import type { Place } from './memory'

const USAGE = { mapRead: 1, copySource: 4, copyTarget: 8, storage: 128 }
/** Offsets into a buffer are 32-bit counts of values, and some drivers count bytes with a sign. */
const MAX_PAGE_BYTES = 2 ** 31 - 2 ** 16
/** While the device runs one model's step, the processor prepares another's. */
const MODELS_AT_ONCE = 3

/** No index in a shader depends on data, and none reads workgroup memory before writing it, so a browser's guards only cost time. */
const DAWN_OPTIONS = ['enable-dawn-features=disable_robustness,disable_workgroup_init']

/** Dawn lives only as long as this does. */
let gpu: GPU | undefined

class WebGpuEngine {
  readonly name = 'webgpu'
  readonly together = MODELS_AT_ONCE
  private lost?: string

  constructor(
    readonly device: GPUDevice,
    private readonly pageValues: number
  ) {
    void device.lost.then(({ message }) => (this.lost = `The GPU was lost: ${message}`))
  }

  /** Models of one run have the same shaders. */
  private readonly pipelineOf = memoize((code: string) =>
    this.device.createComputePipelineAsync({
      layout: 'auto',
      compute: { module: this.device.createShaderModule({ code }) }
    })
  )

  /** The device reports its errors apart from the calls that caused them. */
  private async checked<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    const filters = ['out-of-memory', 'validation', 'internal'] as const
    for (const filter of filters) this.device.pushErrorScope(filter)
    const working = (async () => work())()
    const errors = Promise.all(filters.map(() => this.device.popErrorScope().catch(() => null)))
    const [outcome] = await Promise.allSettled([working])
    const reported = (await errors).findLast(Boolean)
    if (outcome.status === 'fulfilled' && !reported && !this.lost) return outcome.value
    const cause = this.lost ?? reported?.message ?? String((outcome as { reason: unknown }).reason)
    throw new EngineFailure(cause.trim().split('\n')[0] || 'The GPU stopped answering.')
  }

  async compile(program: Program): Promise<Executable> {
    const { device } = this
    const { pages, shaders, places, constants, outputs } = compileGraph(
      record(program),
      { ...program.inputs, ...program.state },
      { pageValues: this.pageValues, bindable: device.limits.maxStorageBuffersPerShaderStage }
    )
    const buffers = await this.checked(() =>
      pages.map((values) =>
        device.createBuffer({ size: 4 * values, usage: USAGE.storage | USAGE.copySource | USAGE.copyTarget })
      )
    )
    const pipelines = await this.checked(() => Promise.all(shaders.map(({ code }) => this.pipelineOf(code))))
    const bindings = shaders.map((shader, at) =>
      device.createBindGroup({
        layout: pipelines[at].getBindGroupLayout(0),
        entries: shader.pages.map((page, binding) => ({ binding, resource: { buffer: buffers[page] } }))
      })
    )
    const upload = ({ page, offset }: Place, values: Float32Array) =>
      device.queue.writeBuffer(buffers[page], 4 * offset, values)
    const write = (values: Arrays) =>
      Object.keys(values).forEach((name) => name in places && values[name].length && upload(places[name], values[name]))
    for (const [place, values] of constants) upload(place, values)

    const stagingFor = (values: number) =>
      device.createBuffer({ size: 4 * Math.max(1, values), usage: USAGE.mapRead | USAGE.copyTarget })
    const results = stagingFor(sumBy(Object.values(outputs), ({ size }) => size))
    async function submit(
      encoder: GPUCommandEncoder,
      wanted: Record<string, Place>,
      staging: GPUBuffer
    ): Promise<Arrays> {
      let bytes = 0
      const ranges = Object.entries(wanted).map(([name, { page, offset, size }]) => {
        encoder.copyBufferToBuffer(buffers[page], 4 * offset, staging, bytes, 4 * size)
        return { name, from: bytes, to: (bytes += 4 * size) }
      })
      device.queue.submit([encoder.finish()])
      await staging.mapAsync(USAGE.mapRead)
      const mapped = staging.getMappedRange()
      const arrays = Object.fromEntries(
        ranges.map(({ name, from, to }) => [name, new Float32Array(mapped.slice(from, to))])
      )
      staging.unmap()
      return arrays
    }

    return {
      write,
      read: async (names) => {
        const arrays: Arrays = {}
        // One at a time: all the state together may be more than a buffer can hold.
        for (const name of names) {
          const staging = await this.checked(() => stagingFor(places[name].size))
          Object.assign(
            arrays,
            await this.checked(() => submit(device.createCommandEncoder(), { [name]: places[name] }, staging))
          )
          staging.destroy()
        }
        return arrays
      },
      run: (inputs) =>
        this.checked(() => {
          write(inputs)
          const encoder = device.createCommandEncoder()
          const pass = encoder.beginComputePass()
          shaders.forEach(({ groups }, at) => {
            pass.setPipeline(pipelines[at])
            pass.setBindGroup(0, bindings[at])
            pass.dispatchWorkgroups(...groups)
          })
          pass.end()
          return submit(encoder, outputs, results)
        }),
      dispose: () => Promise.resolve([...buffers, results].forEach((buffer) => buffer.destroy()))
    }
  }
}

/** On the adapter that the system counts as its fastest. `pageBytes` lowers the size of a buffer. */
export async function openWebGpu(pageBytes = MAX_PAGE_BYTES) {
  gpu ??= (await import('webgpu')).create(DAWN_OPTIONS)
  const adapter = await gpu.requestAdapter({ powerPreference: 'high-performance' })
  if (!adapter) throw new EngineFailure('No GPU with a Vulkan, Direct3D 12 or Metal driver was found.')
  const { maxBufferSize, maxStorageBufferBindingSize, maxStorageBuffersPerShaderStage } = adapter.limits
  const device = await adapter.requestDevice({
    requiredLimits: { maxBufferSize, maxStorageBufferBindingSize, maxStorageBuffersPerShaderStage }
  })
  const { info } = adapter
  return {
    engine: defineEngine(
      new WebGpuEngine(device, Math.floor(Math.min(pageBytes, maxBufferSize, maxStorageBufferBindingSize) / 4))
    ),
    device: info.device.replaceAll('-', ' ').trim() || info.description,
    isGpu: !info.isFallbackAdapter && !/llvmpipe|swiftshader|basic-render/i.test(`${info.device} ${info.description}`)
  }
}
