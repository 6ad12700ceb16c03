// npm run test:engines prepares, in .models, a software GPU for WebGPU and a TensorFlow for the processor. Linux x64 only.
import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync } from 'node:fs'
import { join, resolve } from 'node:path'

const CONDA = resolve('.models/engines')
const PACKAGES = resolve('.models/tfjs')
const TFJS = join(PACKAGES, 'node_modules/@tensorflow/tfjs-node-gpu')
const BINDING = join(TFJS, 'lib/napi-v8/tfjs_binding.node')

export const hasEngines = existsSync(BINDING)

/** What a process needs in its environment, from its start, to find them. */
export const ENGINE_ENVIRONMENT: Record<string, string> = hasEngines
  ? {
      VK_DRIVER_FILES: join(CONDA, 'share/vulkan/icd.d/lvp_icd.x86_64.json'),
      LD_PRELOAD: ['libstdc++.so.6', 'libvulkan.so.1'].map((name) => join(CONDA, 'lib', name)).join(':'),
      NODE_PATH: join(PACKAGES, 'node_modules')
    }
  : {}

function run(command: string, ...args: string[]): void {
  execFileSync(command, args, { stdio: 'inherit' })
}

if (import.meta.main && !hasEngines) {
  run(
    'micromamba',
    'create',
    '-qy',
    '-p',
    CONDA,
    '-c',
    'conda-forge',
    'mesa-lavapipe',
    'libvulkan-loader',
    'libtensorflow=2.19.1=cpu*'
  )
  // Its own install script would download a CUDA build.
  run(
    'npm',
    'install',
    '--silent',
    '--ignore-scripts',
    '--prefix',
    PACKAGES,
    '@tensorflow/tfjs-node-gpu@4.22.0',
    'node-api-headers'
  )
  mkdirSync(join(BINDING, '..'), { recursive: true })
  const includes = [
    join(PACKAGES, 'node_modules/node-api-headers/include'),
    ...['', 'external/local_tsl', 'external/local_xla'].map((folder) => join(CONDA, 'include', folder))
  ]
  const sources = ['tfjs_backend.cc', 'tfjs_binding.cc'].map((name) => join(TFJS, 'binding', name))
  const linking = [`-L${CONDA}/lib`, `-Wl,-rpath,${CONDA}/lib`, '-ltensorflow', '-ltensorflow_framework']
  run(
    'g++',
    '-std=c++17',
    '-O1',
    '-w',
    '-shared',
    '-fPIC',
    '-DNODE_GYP_MODULE_NAME=tfjs_binding',
    ...includes.map((folder) => `-I${folder}`),
    ...sources,
    ...linking,
    '-o',
    BINDING
  )
}
