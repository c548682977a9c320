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
ignoredOptionalDependencies:
  # The Claude Agent SDK's native program is over 300 MB, and no test starts it.
  - "@anthropic-ai/claude-agent-sdk-*"
overrides:
  # The tests use only Mem0's HTTP client, which needs none of these.
  "mem0ai>@cloudflare/workers-types": "-"
  "mem0ai>better-sqlite3": "-"
  "mem0ai>compromise": "-"
