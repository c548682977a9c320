packages:
  - packages/*
onlyBuiltDependencies:
  - better-sqlite3
  - sqlite3
ignoredBuiltDependencies:
  - cpu-features
  - esbuild
  - onnxruntime-node
  - protobufjs
  - ssh2
