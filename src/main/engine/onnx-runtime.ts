/** The one way to load ONNX Runtime. Left alone it reports its use to Microsoft, and it reads this only as it loads. */
export async function loadOnnxRuntime() {
  process.env.ORT_DISABLE_TELEMETRY = '1'
  return import('onnxruntime-node')
}
