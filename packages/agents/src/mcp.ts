import type { CaseMemoryStore } from "@casemem/core";
import { VERSION } from "@casemem/core/internal";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { type MemoryMcpOptions, mcpTools } from "./mcp-tools.js";

export type { MemoryMcpOptions };

/** An MCP server with the tools `remember`, `recall` and `forget`. Connect it to a transport. */
export function memoryMcpServer(store: CaseMemoryStore, options: MemoryMcpOptions): McpServer {
  const server = new McpServer({ name: "casemem", version: options.version ?? VERSION });
  for (const [name, { config, call }] of Object.entries(mcpTools(store, options)))
    server.registerTool(name, config, call);
  return server;
}
