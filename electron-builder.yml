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
  files:
    - '!node_modules/onnxruntime-node/bin/napi-v6/{darwin,win32}/**'
    - '!node_modules/webgpu/dist/{darwin,win32}-*/**'
win:
  target: nsis
  files:
    - '!node_modules/onnxruntime-node/bin/napi-v6/{darwin,linux}/**'
    - '!node_modules/webgpu/dist/{darwin,linux}-*/**'
mac:
  target: dmg
  category: public.app-category.finance
  files:
    - '!node_modules/onnxruntime-node/bin/napi-v6/{linux,win32}/**'
    - '!node_modules/webgpu/dist/{linux,win32}-*/**'
