// npm runs this after installing and before packing.
import { readFileSync, writeFileSync } from 'node:fs'

// When it is installed, onnxruntime-node downloads CUDA libraries that this program never loads, and fails without the
// internet. A package cannot turn off its dependency's script, so this one bundles a copy that has none.
const path = 'node_modules/onnxruntime-node/package.json'
writeFileSync(path, JSON.stringify({ ...(JSON.parse(readFileSync(path, 'utf8')) as object), scripts: {} }, null, 2))
