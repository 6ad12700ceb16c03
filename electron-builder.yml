appId: org.causalstock.workstation
productName: CausalStock
icon: resources/icon.png
artifactName: ${productName}-${version}-${os}-${arch}.${ext}
# The workers run on plain Node, which cannot read an archive.
asar: false
# Every native module ships binaries that serve both Node and Electron.
npmRebuild: false
publish: null
files:
  - out/**
  - bin/**
  - resources/icon.png
  - '!node_modules/@tensorflow/**'
  - '!node_modules/node/node_modules/**'
  - '!node_modules/onnxruntime-node/bin/napi-v6/*/!(${arch})/**'
  - '!node_modules/onnxruntime-node/bin/napi-v6/!(${platform})/**'
  - '!node_modules/webgpu/dist/!(${platform}-${arch}|${platform}-universal)/**'
  # llama.cpp reaches NVIDIA's GPUs through Vulkan too, and its CUDA builds are over 500 MB.
  - '!node_modules/@node-llama-cpp/*-{cuda,cuda-ext,armv7l}/**'
electronFuses:
  runAsNode: false
  enableCookieEncryption: true
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  grantFileProtocolExtraPrivileges: false
  resetAdHocDarwinSignature: true
linux:
  target: [tar.gz, AppImage]
  executableName: causalstock
  category: Finance
win:
  target: nsis
mac:
  target: dmg
  category: public.app-category.finance
