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
  "mem0ai@2>@anthropic-ai/sdk": "-"
  "mem0ai@2>@azure/identity": "-"
  "mem0ai@2>@azure/search-documents": "-"
  "mem0ai@2>@google/genai": "-"
  "mem0ai@2>@langchain/core": "-"
  "mem0ai@2>@mistralai/mistralai": "-"
  "mem0ai@2>@qdrant/js-client-rest": "-"
  "mem0ai@2>@supabase/supabase-js": "-"
  "mem0ai@2>@types/jest": "-"
  "mem0ai@2>@types/pg": "-"
  "mem0ai@2>cloudflare": "-"
  "mem0ai@2>groq-sdk": "-"
  "mem0ai@2>neo4j-driver": "-"
  "mem0ai@2>ollama": "-"
  "mem0ai@2>openai": "-"
  "mem0ai@2>pg": "-"
  "mem0ai@2>redis": "-"
