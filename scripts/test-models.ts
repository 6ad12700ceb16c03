// npm run test:models prepares the real models that the scoring tests run. They are kept in .models.
import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync } from 'node:fs'
import { join, resolve } from 'node:path'

const FOLDER = resolve('.models')

export const MODELS = {
  instruct: join(FOLDER, 'SmolLM2-135M-Instruct.gguf'),
  tinyLlama2: join(FOLDER, 'tiny.gguf'),
  encoder: join(FOLDER, 'models', 'minilm'),
  server: join(FOLDER, 'llama.cpp', 'bin', 'llama-server')
}

export const hasModels = Object.values(MODELS).every((path) => existsSync(path))
export const WITHOUT_MODELS = 'the test models are absent: run npm run test:models'

function run(command: string, ...args: string[]): void {
  execFileSync(command, args, { stdio: 'inherit' })
}

if (import.meta.main) {
  mkdirSync(FOLDER, { recursive: true })
  const python = join(FOLDER, 'python', 'bin', 'python')
  if (!existsSync(python)) run('python3', '-m', 'venv', join(FOLDER, 'python'))
  run(python, '-m', 'pip', 'install', '-q', 'gguf', 'huggingface_hub', 'numpy')
  if (!existsSync(MODELS.instruct))
    run(python, 'test/models/to_gguf.py', 'HuggingFaceTB/SmolLM2-135M-Instruct', MODELS.instruct)
  run(python, 'test/models/tiny_llama2.py', MODELS.tinyLlama2)
  run(process.execPath, 'out/main/cli.js', 'models', '--download', 'minilm', '--workspace', FOLDER)
  if (!existsSync(MODELS.server))
    run('micromamba', 'create', '-qy', '-p', join(FOLDER, 'llama.cpp'), '-c', 'conda-forge', 'llama.cpp=*=cpu*')
}
