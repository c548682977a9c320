import { decorateStore, MemoryError } from "@casemem/core";
import { inMemoryStore } from "@casemem/memory-inmem";
import { startServe } from "@casemem/test-support/serve";
import { temporaryPath } from "@casemem/test-support/sqlite";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as Transport1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { expect, onTestFinished, test } from "vitest";
import { keyFor, memory, served } from "./support.js";

const INFO = { name: "test", version: "1" };
const ADA = { entityId: "ada", domains: ["chat"] };
const second = (mode) => () => [
  new Client(INFO, { versionNegotiation: { mode } }),
  StreamableHTTPClientTransport,
];
const CLIENTS = {
  "SDK 1": [() => [new Client1(INFO), Transport1], "2025-11-25"],
  "SDK 2": [second("legacy"), "2025-11-25"],
  "SDK 2, negotiating": [second("auto"), "2026-07-28"],
  "SDK 2, pinned": [second({ pin: "2026-07-28" }), "2026-07-28"],
};

async function connect(make, url, grant, fetch) {
  const [client, Transport] = make();
  const { key } = await keyFor(grant);
  const errors = [];
  client.onerror = (error) => errors.push(error);
  const requestInit = { headers: { authorization: `Bearer ${key}` } };
  await client.connect(new Transport(new URL("/mcp", url), { requestInit, fetch }));
  onTestFinished(() => client.close());
  const tools = (await client.listTools()).tools.map(({ name }) => name);
  const call = (name, given) => client.callTool({ name, arguments: given });
  return { tools, call, errors, result: async (...args) => (await call(...args)).structuredContent };
}

const inProcess = ({ server }, grant, make = CLIENTS["SDK 1"][0]) =>
  connect(make, "http://localhost", { ...ADA, ...grant }, (url, init) =>
    server.fetch(new Request(url, init)),
  );

test("both lines of the SDK work in both eras, with each request sent to another replica", async () => {
  const env = { CASEMEM_URL: `sqlite:${temporaryPath()}` };
  const replicas = await Promise.all([startServe(env), startServe(env)]);
  onTestFinished(() => Promise.all(replicas.map(({ stop }) => stop())));
  for (const [entityId, [make, era]] of Object.entries(CLIENTS)) {
    const versions = [];
    const { tools, result, errors } = await connect(
      make,
      replicas[0].url,
      { ...ADA, entityId },
      (_, init) => {
        const turn = versions.push(new Headers(init.headers).get("mcp-protocol-version"));
        return fetch(`${replicas[turn % 2].url}/mcp`, init);
      },
    );
    expect(tools).toEqual(["remember", "recall", "forget"]);
    await result("remember", { text: `I live with ${entityId}` });
    const first = await result("remember", { text: "I work in Lyon" });
    const { id } = await result("remember", { text: "I work in Porto", replaces: first.id });
    expect((await result("recall", { query: "Where do I work?", limit: "1" })).memories[0]).toMatchObject({
      id,
    });
    expect(await result("forget", { id })).toEqual({ erased: 2 });
    expect(await result("recall", {})).toMatchObject({ memories: [{ text: `I live with ${entityId}` }] });
    expect([versions.at(-1), errors]).toEqual([era, []]);
  }
});

test.each([
  [["read"], ["recall"]],
  [["write", "erase"], ["remember"]],
  [["forget", "list"], ["forget"]],
])("a key that can %j is offered %j, and can call no other", async (can, offered) => {
  const server = await served();
  await server.seed(memory("tea", { memoryId: "m1" }));
  const { tools, call } = await inProcess(server, { can });
  expect(tools).toEqual(offered);
  const others = Object.entries({ recall: {}, remember: { text: "coffee" }, forget: { id: "m1" } });
  for (const [name, given] of others.filter(([name]) => !offered.includes(name)))
    await expect(call(name, given).catch((error) => ({ isError: true, error }))).resolves.toMatchObject({
      isError: true,
    });
  expect(await server.texts()).toEqual(["tea"]);
});

test("a key that cannot read corrects and forgets, and learns of no copy", async () => {
  const server = await served();
  await server.seed(memory("PIN 4711", { memoryId: "m1" }));
  const { result, call } = await inProcess(server, { can: ["write", "forget"] });
  const { id } = await result("remember", { text: "PIN 4711" });
  await result("remember", { text: "PIN 4712", replaces: id });
  expect(await call("forget", { id })).toMatchObject({
    content: [{ text: "Forgotten." }],
    structuredContent: { erased: 2 },
  });
  expect(await server.everything()).toMatchObject([{ memoryId: "m1" }]);
});

test.each([{ domains: ["chat"] }, { entityId: "ada" }, { entityId: "ada", domains: ["chat", "notes"] }])(
  "a key for %j is told what to make instead",
  async (grant) => {
    const body = { jsonrpc: "2.0", id: 1, method: "tools/list" };
    const response = await (await served()).request("/mcp", { ...(await keyFor(grant)), body });
    expect([response.status, (await response.json()).error.message]).toEqual([
      403,
      expect.stringContaining("--entity and --domain"),
    ]);
  },
);

test("what is not a message gets the protocol's own error", async () => {
  const { request } = await served();
  const { key } = await keyFor(ADA);
  const headers = { accept: "application/json, text/event-stream" };
  const codes = [];
  for (const options of [{ body: "{" }, { body: [] }, { method: "GET" }, { method: "DELETE" }]) {
    const response = await request("/mcp", { key, headers, ...options });
    codes.push([response.status, (await response.json()).error.code]);
  }
  expect(codes).toEqual([
    [400, -32700],
    [400, -32600],
    [405, -32000],
    [405, -32000],
  ]);
});

test.each(["SDK 1", "SDK 2, pinned"])(
  "to %s a refusal is a tool's error, and a fault is a 5xx that is logged without its words",
  async (name) => {
    const failures = [new MemoryError("CONFLICT", "It is held."), new Error("near 'Lyon'")];
    const store = decorateStore(inMemoryStore(), { store: () => Promise.reject(failures.shift()) });
    const server = await served({ store });
    const { call } = await inProcess(server, {}, CLIENTS[name][0]);
    expect(await call("remember", { text: "Lyon" })).toMatchObject({
      isError: true,
      content: [{ text: "It is held." }],
    });
    await expect(call("remember", { text: "Lyon" })).rejects.toThrow("failed unexpectedly");
    expect(server.logs.at(-1)).toMatchObject({ route: "/mcp", status: 500, stack: expect.any(String) });
    expect(JSON.stringify(server.logs)).not.toContain("Lyon");
  },
);
