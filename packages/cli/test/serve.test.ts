import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { extractingModel, recordingServer } from "@casemem/test-support/chat-model";
import { expect, onTestFinished, test, vi } from "vitest";
import { KEY, memory, SCOPE, workspace } from "./support.js";

async function serve(cli, flags = "", options?) {
  const child = cli.start(`serve --port 0 ${flags}`, options);
  onTestFinished(() => child.kill("SIGKILL"));
  let stderr = "";
  child.stderr.on("data", (chunk) => {
    stderr += chunk;
  });
  const closed = once(child, "close");
  const [line] = await Promise.race([once(createInterface(child.stdout), "line"), closed]);
  const url = /^Listening on (http:\/\/127\.0\.0\.1:\d+)$/.exec(line)?.[1];
  if (!url) throw new Error(`It did not start: ${stderr}`);
  async function call(key, method, body = {}, more = {}) {
    const headers = { authorization: `Bearer ${key}`, ...more };
    const response = await fetch(`${url}/casemem/v1/${method}`, {
      method: "POST",
      headers,
      body: JSON.stringify(body),
    });
    return { status: response.status, ...(await response.json()) };
  }
  async function stop() {
    child.kill("SIGTERM");
    return { code: (await closed)[0], stderr };
  }
  return { url, call, stop };
}

test.each([
  ["", "postgres://app:[secret]@db/shop"],
  ["--keep-secrets", "postgres://app:pw@db/shop"],
])("with %j, Mem0's add and MCP's remember save %s", async (flag, saved) => {
  const cli = workspace();
  const { url, stop } = await serve(cli, flag);
  const { key } = await cli.json("keys create --tenant acme --entity alice --domain chat --can read,write");
  const text = (way) => `${way} postgres://app:pw@db/shop`;
  const remember = (way) => {
    const params = { name: "remember", arguments: { text: text(way) } };
    return { jsonrpc: "2.0", id: 1, method: "tools/call", params };
  };
  const headers = {
    authorization: `Bearer ${key}`,
    accept: "application/json, text/event-stream",
    "content-type": "application/json",
  };
  const post = (path, body) => fetch(url + path, { method: "POST", headers, body: JSON.stringify(body) });
  await post("/memories", { user_id: "alice", messages: [{ role: "user", content: text("mem0") }] });
  await post("/mcp", remember("http"));
  await stop();
  await cli.run(`mcp ${SCOPE} ${flag}`, { input: `${JSON.stringify(remember("stdio"))}\n` });
  expect((await cli.texts()).sort()).toEqual(["http", "mem0", "stdio"].map((way) => `${way} ${saved}`));
});

test("serves an empty folder, with a key that the command makes and revokes", async () => {
  const cli = workspace();
  const { call, stop } = await serve(cli, "--ledger erasures.jsonl");
  expect(statSync(cli.path("casemem.secret")).mode & 0o777).toBe(0o600);
  const { id, key } = await cli.json("keys create --tenant acme --can read,write,erase --name helpdesk");

  expect(
    await call(key, "storeAll", { inputs: [memory("alice", "I live in Lyon"), memory("bob", "Kept")] }),
  ).toMatchObject({ status: 200 });
  const question = { tenantId: "acme", entityIds: ["alice"], domain: "chat", question: "Where do I live?" };
  expect(await call(key, "query", question)).toMatchObject({ result: [{ text: "I live in Lyon" }] });
  expect(await call(key, "eraseEntity", { tenantId: "acme", entityId: "alice" })).toEqual({
    status: 200,
    result: 1,
  });
  expect(await cli.texts()).toEqual(["Kept"]);
  expect(await cli.json("ledger verify --ledger erasures.jsonl")).toMatchObject({ ok: true, erasures: 1 });

  expect(await cli.json(`keys revoke ${id}`)).toEqual({ id, revoked: true });
  expect(await call(key, "query", question)).toMatchObject({
    status: 401,
    message: expect.stringMatching(/revoked/),
  });

  const { code, stderr } = await stop();
  expect(code).toBe(0);
  expect(stderr).toContain("casemem keys create --tenant");
  expect(stderr).toContain('"route":"/casemem/v1/query","status":401');
  const { accessId } = await cli.json("access-id alice --tenant acme");
  const found = stderr.split("\n").filter((line) => line.includes(accessId));
  expect(found.map((line) => JSON.parse(line))).toMatchObject(
    ["storeAll", "query", "eraseEntity"].map((method) => ({ event: "access", method, actorId: "helpdesk" })),
  );
  for (const secret of [
    "alice",
    "Lyon",
    "live",
    key,
    readFileSync(cli.path("casemem.secret"), "utf8").trim(),
  ])
    expect(stderr).not.toContain(secret);
});

test("stops in order after it has written to a ledger that was already there", async () => {
  const cli = workspace();
  await cli.seed(memory("alice", "Gone"), memory("bob", "Gone too"));
  await cli.json("erase-entity alice --tenant acme --yes --ledger erasures.jsonl");
  const { call, stop } = await serve(cli, "--ledger erasures.jsonl");
  const { key } = await cli.json("keys create --tenant acme --can erase");
  expect(await call(key, "eraseEntity", { tenantId: "acme", entityId: "bob" })).toMatchObject({ result: 1 });
  expect(await stop()).toMatchObject({ code: 0 });
});

test("keys revoke --tenant and erase-tenant end the keys issued before them", async () => {
  const cli = workspace();
  const { call } = await serve(cli);
  for (const line of ["keys revoke --tenant acme --entity alice", "erase-tenant --tenant acme --yes"]) {
    const { key } = await cli.json("keys create --tenant acme --entity alice --can write");
    expect(await call(key, "store", memory("alice", "Before"))).toMatchObject({ status: 200 });
    await cli.json(line);
    expect(await call(key, "store", memory("alice", "After"))).toMatchObject({ status: 401 });
  }
  expect(await cli.json("keys reopen --tenant acme")).toEqual({ tenantId: "acme", reopened: true });
});

test("the command works on a server, through the remote backend", async () => {
  const cli = workspace();
  const { url } = await serve(cli, "--ledger erasures.jsonl");
  const { key } = await cli.json("keys create --tenant acme --can read,write,erase,list");
  const client = workspace({ CASEMEM_URL: `casemem+${url}`, CASEMEM_REMOTE_API_KEY: key });
  await client.json(`remember Lyon ${SCOPE}`);
  expect(await client.json(`recall Lyon ${SCOPE}`)).toMatchObject([{ text: "Lyon" }]);
  const erasure = await client.json("erase-entity alice --tenant acme --yes --reference DSR-204");
  const { head } = await cli.json("ledger verify --ledger erasures.jsonl");
  expect(erasure).toMatchObject({ erased: 1, backend: "remote", receipt: { ledgerHead: head } });
  expect(readFileSync(cli.path("erasures.jsonl"), "utf8")).toContain("DSR-204");
  expect(await cli.texts()).toEqual([]);
});

test("with CASEMEM_ACCESS_LOG, a command logs its own reads as the server does", async () => {
  const env = { CASEMEM_ACCESS_LOG: "access.log", CASEMEM_ACTOR: "kim", CASEMEM_SERVER_SECRET: KEY };
  const cli = workspace(env);
  await cli.seed(memory("alice", "I live in Lyon"));
  await cli.json("export --tenant acme");
  const { accessId } = await cli.json("access-id alice --tenant acme");
  const log = readFileSync(cli.path("access.log"), "utf8");
  expect(log).toContain(`"method":"scan","actorId":"kim","tenantId":"acme","entityIds":["${accessId}"]`);
  expect(log).not.toMatch(/alice|Lyon/);
});

test("a turn's facts are drawn before the server stops, and both join the caller's trace", async () => {
  const model = await extractingModel(() => sleep(300, [{ text: "Lives in Lyon", quote: "live in Lyon" }]));
  const collector = await recordingServer();
  const cli = workspace({
    CASEMEM_EXTRACTOR_API_KEY: "model-key",
    OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
    OTEL_EXPORTER_OTLP_PROTOCOL: "http/json",
    OTEL_SERVICE_NAME: "memory",
  });
  const { call, stop } = await serve(cli, `--extractor ${model.url}/v1?model=small --ledger erasures.jsonl`);
  const { key } = await cli.json("keys create --tenant acme --can write");
  const [traceId, parentSpanId] = ["ab".repeat(16), "cd".repeat(8)];
  const turn = { tenantId: "acme", userId: "alice", threadId: "t1", user: "I live in Lyon.", assistant: "" };
  await call(key, "save", turn, { traceparent: `00-${traceId}-${parentSpanId}-01` });
  expect(await stop()).toEqual({ code: 0, stderr: expect.stringContaining('"extraction","outcome":"done"') });
  expect(await cli.texts()).toEqual(["I live in Lyon.", "Lives in Lyon"]);
  expect(model.requests).toMatchObject([
    { path: "/v1/chat/completions", headers: { authorization: "Bearer model-key" } },
  ]);
  expect(JSON.parse(model.requests[0].body).model).toBe("small");

  const sent = collector.requests.flatMap(({ body }) => JSON.parse(body).resourceSpans);
  expect(sent[0].resource.attributes).toContainEqual({
    key: "service.name",
    value: { stringValue: "memory" },
  });
  const spans = sent.flatMap(({ scopeSpans }) => scopeSpans).flatMap(({ spans }) => spans);
  const request = spans.find(({ name }) => name === "POST /casemem/v1/save");
  expect(request).toMatchObject({ traceId, parentSpanId });
  expect(spans.filter(({ name }) => name === "casemem.storeAll")).toMatchObject(
    Array(2).fill({ traceId, parentSpanId: request.spanId }),
  );
  expect(JSON.stringify(sent)).not.toMatch(/alice|Lyon|acme/);
});

test("traces go as protobuf by default, and with no setting none of their code is loaded", async () => {
  const collector = await recordingServer();
  const cli = workspace();
  cli.write("loaded.cjs", 'process.on("exit", () => console.error(Object.keys(require.cache).join()));');
  const stderrWith = async (env) => {
    const { url, stop } = await serve(cli, "", { env, node: ["--require", "./loaded.cjs"] });
    await fetch(`${url}/healthz`);
    return (await stop()).stderr;
  };
  // prom-client loads OpenTelemetry's API, and no more of it.
  expect(await stderrWith({})).not.toMatch(/@opentelemetry\/(?!api)/);
  expect(await stderrWith({ OTEL_EXPORTER_OTLP_ENDPOINT: collector.url })).toContain("@opentelemetry/sdk");
  expect(collector.requests).toMatchObject([
    { path: "/v1/traces", headers: { "content-type": "application/x-protobuf" } },
  ]);
  expect(collector.requests[0].body.includes("GET /healthz")).toBe(true);
});

test("purges on a schedule, and stops with it", async () => {
  const cli = workspace();
  await cli.seed(memory("alice", "old", { createdAt: new Date(0) }), memory("alice", "new"));
  const { stop } = await serve(cli, "--purge-every 50ms --purge-older-than 1y");
  await vi.waitFor(async () => expect(await cli.texts()).toEqual(["new"]), 20_000);
  expect(await stop()).toEqual({ code: 0, stderr: expect.stringContaining('"event":"purge","erased":1') });
});

test.each([
  ["serve --port 0 --purge-older-than 1y", {}, 2, /needs --purge-every/],
  ["serve --port 0 --extractor http://127.0.0.1:1/v1", {}, 2, /names its model/],
  ["serve --port 0 --tenant-claim org", {}, 2, /both --oidc-issuer and --oidc-audience/],
  ["keys create --tenant acme --can reed", {}, 2, /some of read,write/],
  ["keys create --tenant acme --can read", { CASEMEM_SERVER_SECRET: "" }, 1, /at least 16 characters/],
  ["keys revoke --entity alice", {}, 2, /either a key's id, or --tenant/],
  ["access-id alice --tenant acme", {}, 1, /needs the server's secret/],
  ["keys revoke 0b0e7c1e-7f0c-4a5e-9d0a-3f1c2b4a5d6e", {}, 1, /casemem\.db/],
])("refuses %s", async (line, env, code, message) => {
  expect(await workspace().run(line, { env })).toEqual({
    code,
    stdout: "",
    stderr: expect.stringMatching(message),
  });
});
