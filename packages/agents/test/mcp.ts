import { memoryMcpServer } from "@casemem/agents/mcp";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { onTestFinished } from "vitest";

export async function mcpOn(store, options = {}) {
  const [ours, theirs] = InMemoryTransport.createLinkedPair();
  await memoryMcpServer(store, { tenantId: "acme", entityId: "alice", domain: "chat", ...options }).connect(
    ours,
  );
  const client = new Client({ name: "test", version: "1" });
  await client.connect(theirs);
  // From here on the client checks each result against its tool's schema.
  await client.listTools();
  onTestFinished(() => client.close());
  return (name, given) => client.callTool({ name, arguments: given });
}
