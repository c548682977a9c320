import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { mcpCommand, memory, SCOPE, workspace } from "./support.js";

test.each([
  ["legacy", "2025-11-25"],
  [{ pin: "2026-07-28" }, "2026-07-28"],
])("the SDK's second line is served over stdio in the mode %j", async (mode, version) => {
  const cli = workspace();
  await cli.seed(memory("alice", "The codename is Orchid", { memoryId: "m1" }));
  const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
  await client.connect(new StdioClientTransport(mcpCommand(cli)));
  onTestFinished(() => client.close());
  const call = async (name, given) => (await client.callTool({ name, arguments: given })).structuredContent;
  expect(client.getNegotiatedProtocolVersion()).toBe(version);
  expect((await client.listTools()).tools).toHaveLength(3);
  await call("remember", { text: "Alice likes tea" });
  expect((await call("recall", { query: "codename" })).memories[0]).toMatchObject({ id: "m1" });
  expect(await call("forget", { id: "m1" })).toEqual({ erased: 1 });
  expect(await cli.texts()).toEqual(["Alice likes tea"]);
});

test("an open subscription does not keep it running once its input has ended", async () => {
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
  };
  const input = [
    { method: "subscriptions/listen", params: { _meta, notifications: { toolsListChanged: true } } },
    { method: "tools/call", params: { _meta, name: "remember", arguments: { text: "tea" } } },
  ].map((request, id) => `${JSON.stringify({ jsonrpc: "2.0", id, ...request })}\n`);
  const cli = workspace();
  const { code, stdout } = await cli.run(`mcp ${SCOPE}`, { input: input.join("") });
  expect([code, stdout, await cli.texts()]).toEqual([0, expect.stringContaining("Remembered"), ["tea"]]);
});
