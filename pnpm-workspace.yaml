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
overrides:
  # The tests use only Mem0's HTTP client, which needs none of these.
  "mem0ai>@cloudflare/workers-types": "-"
  "mem0ai>better-sqlite3": "-"
  "mem0ai>compromise": "-"
