import { once } from "node:events";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { openLedger, verifyLedger } from "@casemem/admin";
import { decorateStore } from "@casemem/core";
import { inMemoryStore } from "@casemem/memory-inmem";
import { sqliteStore } from "@casemem/memory-sqlite";
import { memoryServer, revokeKey } from "@casemem/server";
import { listen, runRetention } from "@casemem/server/internal";
import { temporaryPath } from "@casemem/test-support/sqlite";
import { Hono } from "hono";
import { expect, onTestFinished, test, vi } from "vitest";
import { asAdmin, keyFor, memory, SECRET, served } from "./support.js";

const STORE = "/casemem/v1/store";

async function listening(server) {
  const { url, close } = await listen(server, "127.0.0.1", 0);
  onTestFinished(() => close(0));
  const headers = { authorization: `Bearer ${(await keyFor()).key}` };
  return { close, post: (body) => fetch(url + STORE, { method: "POST", headers, body, duplex: "half" }) };
}

test("a body over the limit gets 413, whether or not it declares its length", async () => {
  const { server, texts } = await served({ maxBodyBytes: 1000 });
  const { post } = await listening(server);
  for (const wrap of [(body) => body, (body) => new Blob([body]).stream()]) {
    const refused = await post(wrap(JSON.stringify(memory("x".repeat(1000)))));
    expect([refused.status, (await refused.json()).message]).toEqual([
      413,
      expect.stringContaining("1000 bytes"),
    ]);
    expect((await post(wrap(JSON.stringify(memory("small"))))).status).toBe(200);
  }
  expect(await texts()).toEqual(["small", "small"]);
});

test("a key over its rate gets 429 and changes nothing, and other keys go on", async () => {
  const { request, texts } = await served({ requestsPerMinute: 2 });
  const [busy, calm] = [await keyFor(), await keyFor()];
  const replies = [];
  for (const [i, { key }] of [busy, busy, busy, calm].entries())
    replies.push(await request(STORE, { key, body: memory(`${i}`) }));
  expect(replies.map(({ status }) => status)).toEqual([200, 200, 429, 200]);
  expect(Number(replies[2].headers.get("retry-after"))).toBeGreaterThan(0);
  expect(await texts()).toEqual(["0", "1", "3"]);
});

test.each([
  [[], { host: "127.0.0.1:7433" }, 200],
  [[], { host: "[::1]:7433" }, 200],
  [[], { host: "rebound.example:7433", origin: "http://rebound.example:7433" }, 403],
  [[], { host: "localhost:7433", origin: "http://localhost:7433" }, 200],
  [[], { host: "localhost:7433", origin: "http://localhost:3000" }, 403],
  [[], { host: "localhost:7433", origin: "null" }, 403],
  [["memory.example"], { host: "Memory.example:443" }, 200],
  [["memory.example"], { host: "127.0.0.1:7433", origin: "https://memory.example" }, 200],
  [undefined, { host: "any.example" }, 200],
  [undefined, { host: "any.example", origin: "https://other.example" }, 403],
])("with the hosts %j, %j gets %i", async (allowedHosts, headers, status) => {
  const { request } = await served({ allowedHosts });
  const response = await request(STORE, { ...(await keyFor()), headers, body: memory("hello") });
  expect([response.status, response.headers.get("access-control-allow-origin")]).toEqual([status, null]);
});

test("logs, metrics and unexpected errors hold no text, question, entity id or key", async () => {
  const beforeWrite = (input) =>
    input.text.includes("fail") ? Promise.reject(new Error(input.text)) : input;
  const { request, logs } = await served({ store: inMemoryStore({ hooks: [{ beforeWrite }] }) });
  const { id, key } = await keyFor({ entityId: "private-ada", name: "private-name" });
  const place = { entityId: "private-ada" };
  await request(STORE, { key, body: memory("private text", place) });
  const failed = await request(STORE, { key, body: memory("private failure", place) });
  await request(STORE, { key, body: { private: 1 } });
  await request("/casemem/v1/query?private", {
    key,
    body: { tenantId: "acme", entityIds: ["private-bob"], domain: "chat", question: "private?" },
  });
  await request("/v9/private-ada", { key: `${key}x` });
  const metrics = await (
    await request("/metrics", { method: "GET", ...(await keyFor({ can: ["admin"] })) })
  ).text();

  expect(logs.map(({ status }) => status)).toEqual([200, 500, 400, 403, 404, 200]);
  expect(logs[1]).toMatchObject({
    route: STORE,
    keyId: id,
    stack: expect.stringContaining("running.test.ts"),
  });
  expect(metrics).toContain(
    `casemem_request_duration_seconds_count{method="POST",route="${STORE}",status="200"} 1`,
  );
  const written = JSON.stringify(logs) + metrics + (await failed.text());
  for (const secret of ["private", key]) expect(written).not.toContain(secret);
});

test("the log names a key that is refused as expired or revoked, and no forged one", async () => {
  const { request, logs, store } = await served();
  const [expired, revoked] = [await keyFor({}, { expiresInMs: 1 }), await keyFor()];
  const forged = await keyFor({}, { secret: "the secret of another server", expiresInMs: 1 });
  // It takes a second, in which the others expire.
  await revokeKey(store, revoked.id);
  await sleep(10);
  for (const { key } of [expired, revoked, forged]) await request("/casemem/v1/describe", { key });
  expect(logs.map(({ status, keyId }) => [status, keyId])).toEqual([
    [401, expired.id],
    [401, revoked.id],
    [401, undefined],
  ]);
});

test("while the store is out of reach, it is alive, not ready, and lets no key in", async () => {
  const { request, store } = await served();
  await store.close();
  const statuses = [];
  for (const path of ["/healthz", "/readyz"]) statuses.push((await request(path, { method: "GET" })).status);
  statuses.push((await request("/casemem/v1/describe", await keyFor())).status);
  expect(statuses).toEqual([200, 503, 503]);
  expect((await (await served()).request("/readyz", { method: "GET" })).status).toBe(200);
});

test("closing lets a request under way finish, and takes no other", async () => {
  const events = new EventTarget();
  async function beforeWrite(input) {
    events.dispatchEvent(new Event("writing"));
    return sleep(200, input);
  }
  const { server, texts } = await served({ store: inMemoryStore({ hooks: [{ beforeWrite }] }) });
  const { post, close } = await listening(server);
  const reply = post(JSON.stringify(memory("last words")));
  await once(events, "writing");
  await close();
  expect((await reply).status).toBe(200);
  await expect(post(JSON.stringify(memory("too late")))).rejects.toThrow("fetch failed");
  expect(await texts()).toEqual(["last words"]);
});

test("an application mounts it under a path, beside its own routes", async () => {
  const app = new Hono()
    .get("/", (c) => c.text("mine"))
    .mount("/memory", memoryServer(inMemoryStore(), { secret: SECRET }).fetch);
  const headers = { "x-api-key": (await keyFor()).key };
  const reply = await app.request(`/memory${STORE}`, {
    method: "POST",
    headers,
    body: JSON.stringify(memory("hi", { memoryId: "m" })),
  });
  expect([await reply.json(), await (await app.request("/")).text()]).toEqual([{ result: "m" }, "mine"]);
});

test("a store that is bound to one tenant is refused at once", () => {
  const store = inMemoryStore({ principal: { tenantId: "acme" } });
  expect(() => memoryServer(store, { secret: SECRET })).toThrow(/Open the store with none/);
});

test.each([
  ['"attributes":{"id":12345678901234567890}', 400, /too long to be kept exactly/],
  [
    '"attributes":{"id":9007199254740991,"big":100000000000000000000,"text":"[12345678901234567890]"}',
    200,
    /result/,
  ],
  ['"case_id":"c","importance":7', 400, /case_id/],
  ['"attributes":', 400, /must be JSON/],
])("a body with %s gets %i", async (more, status, message) => {
  const { request } = await served();
  const response = await request(STORE, {
    ...(await keyFor()),
    body: JSON.stringify(memory("hi")).replace("}", `,${more}}`),
  });
  expect([response.status, await response.text()]).toEqual([status, expect.stringMatching(message)]);
});

test("a revocation outlasts a purge of its tenant", async () => {
  const { store, request } = await served();
  const { id, key } = await keyFor();
  await revokeKey(store, id.toUpperCase());
  await asAdmin(() => store.purge({ tenantId: "casemem-server", storedBefore: new Date() }));
  expect((await request("/casemem/v1/describe", { key })).status).toBe(401);
});

test("two replicas purge each memory once, past a tenant that fails, and record no idle round", async () => {
  const [path, ledgerPath] = [temporaryPath(), temporaryPath()];
  const { store, seed, texts } = await served({ store: await sqliteStore({ path }) });
  const second = await sqliteStore({ path });
  onTestFinished(() => second.close());
  const expiresAt = new Date(Date.now() - 1);
  await seed(
    memory("kept"),
    memory("old", { createdAt: new Date(0) }),
    memory("out of reach", { tenantId: "a-broken-one", expiresAt }),
    ...Array.from({ length: 50 }, (_, i) =>
      memory("expired", { tenantId: "globex", entityId: `e${i}`, expiresAt }),
    ),
  );
  const ledger = await openLedger({ path: ledgerPath, key: SECRET });
  const stopping = new AbortController();
  const rounds = [];
  const schedule = {
    everyMs: 5,
    olderThanMs: 60_000,
    ledger,
    signal: stopping.signal,
    onRound: (round) => rounds.push(round),
  };
  const failing = (replica) =>
    decorateStore(replica, {
      scan: (request) =>
        request.tenantId === "a-broken-one" ? Promise.reject(new Error("down")) : replica.scan(request),
    });
  const running = Promise.all([store, second].map((replica) => runRetention(failing(replica), schedule)));

  await vi.waitFor(() => expect(rounds.reduce((sum, { erased }) => sum + erased, 0)).toBe(51), 20_000);
  const roundsPass = (more, from = rounds.length) =>
    vi.waitFor(() => expect(rounds.length).toBeGreaterThan(from + more), 20_000);
  await roundsPass(10);
  const recorded = readFileSync(ledgerPath, "utf8");
  await roundsPass(4);
  stopping.abort();
  await running;
  expect(readFileSync(ledgerPath, "utf8")).toBe(recorded);
  expect(rounds[0].failures).toEqual(["UNAVAILABLE", "UNAVAILABLE"]);
  expect(await texts()).toEqual(["out of reach", "kept"]);
  expect(await asAdmin(() => verifyLedger(store, ledger))).toMatchObject({ ok: true });
});
