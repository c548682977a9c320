import type { McpTool } from "@casemem/agents/internal";
import { VERSION } from "@casemem/core/internal";
import type { McpServer } from "@modelcontextprotocol/server";

/** A server for one connection or request, in either era of the protocol. The SDK is loaded on first use. */
export async function mcpServerOf(tools: Iterable<[string, McpTool]>): Promise<McpServer> {
  const sdk = await import("@modelcontextprotocol/server");
  // The tools never change, so no client has a reason to keep a stream open.
  const capabilities = { tools: { listChanged: false } };
  const server = new sdk.McpServer({ name: "casemem", version: VERSION }, { capabilities });
  for (const [name, { config, call }] of tools) server.registerTool(name, config, call);
  return server;
}
