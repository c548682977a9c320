import { readFileSync, writeFileSync } from "node:fs";
import { openLedger } from "@casemem/admin";
import { decorateStore, MemoryError } from "@casemem/core";
import { inMemoryStore } from "@casemem/memory-inmem";
import { temporaryPath } from "@casemem/test-support/sqlite";
import { expect, test } from "vitest";
import { keyFor, memory, SECRET, served } from "./support.js";

const ADA = { tenantId: "acme", entityId: "ada" };
const ERASE_ADA = { kind: "eraseEntity", ...ADA };

async function withLedger() {
  const path = temporaryPath();
  const ledger = await openLedger({ path, key: SECRET });
  const entries = () => readFileSync(path, "utf8");
  return { ...(await served({ ledger })), ledger, entries };
}

test("a key that can only erase counts first, erases under a reference, and gets a receipt", async () => {
  const { client, seed, texts, ledger, entries } = await withLedger();
  await seed(memory("one"), memory("two", { domain: "notes" }), memory("kept", { entityId: "bob" }));
  const call = await client({ can: ["erase"], name: "privacy" });
  expect(await call("countErasure", ERASE_ADA)).toEqual({ status: 200, result: 2 });
  const { result } = await call("eraseWithReceipt", { erasure: ERASE_ADA, reference: "DSR-204" });
  expect(result).toMatchObject({
    erased: 2,
    receipt: { actor: "privacy", reference: "DSR-204", ledgerHead: ledger.head },
  });
  expect(await texts()).toEqual(["kept"]);
  expect(entries().match(/DSR-204/g)).toHaveLength(1);
});

test("erasures made at once go to the ledger under each key's own name", async () => {
  const { client, ledger, entries } = await withLedger();
  const names = ["first", "second", "third"];
  const calls = await Promise.all(names.map((name) => client({ name })));
  await Promise.all(calls.map((call) => call("eraseEntity", ADA)));
  for (const name of names)
    expect(entries().split(ledger.codec.hashId("actor", "acme", name))).toHaveLength(2);
});

test("the ledger's state shows a memory that has come back", async () => {
  const { client, seed } = await withLedger();
  await seed(memory("back", { memoryId: "m", storedAt: new Date(0) }));
  const call = await client();
  await call("eraseEntity", ADA);
  await seed(memory("back", { memoryId: "m", storedAt: new Date(0) }));
  const { result } = await call("verifyLedger", { tenantId: "acme" });
  expect(result).toMatchObject({ ok: false, survivors: [{ ...ADA, memories: 1 }] });
  expect(await (await (await served()).client())("verifyLedger", { tenantId: "acme" })).toMatchObject({
    status: 400,
    code: "UNSUPPORTED",
  });
});

test("mentions are found, redacted and proved, and a key that cannot read sees when they are back", async () => {
  const { client, seed, texts } = await withLedger();
  const mention = memory("Met Ada Lovelace", { entityId: "bob", memoryId: "m", storedAt: new Date(0) });
  await seed(memory("I am Ada Lovelace"), mention, memory("Ada Lovelace", { tenantId: "globex" }));
  const [officer, clerk] = [await client({ name: "privacy" }), await client({ can: ["erase", "list"] })];
  const request = { tenantId: "acme", terms: ["ada lovelace"], except: "ada" };

  expect(await clerk("findMentions", request)).toMatchObject({ status: 403 });
  expect(await officer("findMentions", request)).toMatchObject({ result: [{ text: "Met Ada Lovelace" }] });
  expect(await (await client({ can: ["read", "list"] }))("redactMentions", request)).toMatchObject({
    status: 403,
  });
  expect(await officer("redactMentions", { ...request, reference: "DSR-204" })).toMatchObject({
    result: { redacted: 1, receipt: { kind: "redact", actor: "privacy" } },
  });
  await clerk("eraseEntity", ADA);
  expect(await texts()).toEqual(["Met [redacted]", "Ada Lovelace"]);
  expect(await clerk("proveErasure", ADA)).toMatchObject({
    result: { verdict: "erased", report: expect.stringContaining("PROVED: erased") },
  });

  await seed(mention);
  expect(await clerk("proveErasure", ADA)).toMatchObject({
    result: { ok: false, present: { unredacted: 1 } },
  });
  expect(await clerk("verifyLedger", { tenantId: "acme" })).toMatchObject({ result: { ok: false } });
});

test("a check of the ledger gives neither its address nor its count of all tenants' erasures", async () => {
  const { client, ledger, seed } = await withLedger();
  await seed(memory("I am Ada"));
  await (await client({ tenantId: "globex" }))("eraseEntity", { ...ADA, tenantId: "globex" });
  const call = await client();
  await call("eraseEntity", ADA);
  for (const reply of [await call("verifyLedger", { tenantId: "acme" }), await call("proveErasure", ADA)]) {
    expect(reply.result).toMatchObject({ ok: true, head: ledger.head });
    for (const shared of [ledger.path, '"erasures"']) expect(JSON.stringify(reply)).not.toContain(shared);
  }
});

test.each([
  ["eraseEntity", ADA],
  ["countErasure", ERASE_ADA],
  ["eraseWithReceipt", { erasure: ERASE_ADA }],
  ["store", memory("rewritten", { memoryId: "m" })],
  ["update", { ref: { ...ADA, memoryId: "m" }, patch: { text: "rewritten" } }],
])("a hold that refuses %s is named only to a key that may list holds", async (method, body) => {
  const { client, seed } = await served();
  await seed(memory("held", { memoryId: "m" }));
  await (await client())("hold", { ...ADA, reference: "Fraud inquiry", holdId: "fraud" });
  const { code, message, held } = await (await client({ entityId: "ada", can: ["write", "erase"] }))(
    method,
    body,
  );
  expect([code, held]).toEqual(["CONFLICT", true]);
  expect(message).not.toMatch(/fraud/i);
  expect((await (await client())(method, body)).message).toContain("Fraud inquiry");
});

test.each([
  [{ caseId: null }, "caseId: is null. Give it a value, or leave it out"],
  [{ domain: undefined }, "domain: must be given"],
])("a memory with %j is refused in plain words", async (fields, words) => {
  const call = await (await served()).client();
  expect((await call("store", memory("one", fields))).message).toContain(words);
});

test("a health check finds a ledger that has been altered", async () => {
  const { client, ledger, entries } = await withLedger();
  const call = await client({ can: ["admin", "erase"] });
  await call("eraseEntity", ADA);
  writeFileSync(ledger.path, entries().replace("eraseEntity", "eraseTenant"));
  expect((await call("checkHealth")).result.findings).toContainEqual(
    expect.objectContaining({ severity: "error", problem: expect.stringContaining("ledger") }),
  );
});

test("a health check needs admin alone", async () => {
  const call = await (await served()).client({ can: ["admin"] });
  expect((await call("checkHealth")).result).toMatchObject({
    backend: "inmem",
    findings: [{ severity: "warning" }],
  });
});

test("an export holds the key's domains, and is broken off if the store fails halfway", async () => {
  const inner = inMemoryStore();
  let pagesLeft = Infinity;
  const scan = (request) =>
    pagesLeft-- > 0 ? inner.scan({ ...request, limit: 1 }) : Promise.reject(new Error("private text"));
  const { request, seed } = await served({ store: decorateStore(inner, { scan }) });
  await seed(
    memory("one"),
    memory("two"),
    memory("hidden", { domain: "health" }),
    memory("three", { domain: "notes" }),
  );
  const { key } = await keyFor({ domains: ["chat", "notes"] });
  const download = (body = ADA) => request("/casemem/v1/exportMemories", { key, body });

  const lines = (await (await download()).text()).trimEnd().split("\n");
  expect(lines.map((line) => JSON.parse(line).text)).toEqual(["one", "two", "three"]);
  expect(await (await download({ ...ADA, entityId: "nobody" })).text()).toBe("");
  expect((await download({ ...ADA, format: "csv" })).headers.get("content-type")).toMatch(/^text\/csv/);
  expect((await download({ ...ADA, tenantId: "globex" })).status).toBe(403);
  pagesLeft = 2;
  // Whatever serves the reply prints this error.
  await expect((await download()).text()).rejects.toThrow("message withheld");
});

test.each([
  [{ can: ["read"] }, "search", { tenantId: "acme", entityIds: "all", domains: "all" }, 403],
  [{ can: ["read"] }, "scan", { tenantId: "acme" }, 403],
  [{ can: ["read"], entityId: "ada" }, "search", { tenantId: "acme", entityIds: "all", domains: "all" }, 200],
  [{ can: ["forget"] }, "purge", { ...ADA, expired: true }, 403],
  [{ can: ["forget"] }, "purge", { ...ADA, domain: "chat", expired: true }, 200],
  [{ can: ["forget"] }, "eraseWithReceipt", { erasure: ERASE_ADA }, 403],
  [{ can: ["erase"] }, "purge", { tenantId: "acme", expired: true }, 403],
  [{ can: ["erase", "list"] }, "purge", { tenantId: "acme", expired: true }, 200],
  [{ can: ["erase"] }, "eraseWithReceipt", { erasure: { kind: "eraseTenant", tenantId: "acme" } }, 403],
  [{ can: ["admin"] }, "eraseTenant", { tenantId: "globex" }, 403],
  [{ can: ["admin", "erase"] }, "eraseTenant", { tenantId: "globex" }, 200],
  [{ can: ["write"] }, "store", memory("late", { storedAt: "2020-01-01T00:00:00Z" }), 403],
  [{ can: ["write", "admin"] }, "store", memory("late", { storedAt: "2020-01-01T00:00:00Z" }), 200],
  [
    { can: ["write"] },
    "update",
    { ref: { ...ADA, memoryId: "m" }, patch: { ifUnchanged: { text: "a guess", attributes: {} } } },
    403,
  ],
  [{}, "erase", { ...ADA, domain: "chat", caseId: null }, 400],
  [{}, "erase", { ...ADA, domain: "chat", case_id: "c" }, 400],
  [{}, "store", memory("naive", { createdAt: "2020-01-01T00:00:00" }), 400],
  [{}, "store", memory("from Python", { createdAt: "2020-01-01T00:00:00.123456+02:00" }), 200],
])("a key with %j calls %s with %j: %i", async (grant, method, body, status) => {
  expect(await (await (await served()).client(grant))(method, body)).toMatchObject({ status });
});

test("a key with domains pages through the entities that it can see, and no cursor names another", async () => {
  const { client, seed } = await served();
  const entityIds = Array.from({ length: 2100 }, (_, i) => `e${String(i).padStart(4, "0")}`);
  const seen = entityIds.filter((_, i) => i % 700 === 5);
  await seed(
    ...entityIds.map((entityId) =>
      memory("x", { entityId, domain: seen.includes(entityId) ? "chat" : "health" }),
    ),
  );
  const call = await client({ domains: ["chat"] });
  const listed = [];
  let cursor: string | undefined;
  do {
    const { result } = await call("listEntities", { tenantId: "acme", cursor });
    listed.push(...result.entityIds);
    ({ cursor } = result);
    expect([...seen, undefined]).toContain(cursor);
  } while (cursor);
  expect(listed).toEqual(seen);
});

test("a key for one entity gets its own proof, which names no hold and no other entity", async () => {
  const { client, seed } = await withLedger();
  const mention = memory("Met Ada Lovelace", { entityId: "bob", memoryId: "m", storedAt: new Date(0) });
  await seed(memory("mine"), memory("a namesake's", { entityId: "Ada" }), mention);
  const [officer, own] = [await client(), await client({ entityId: "ada", can: ["erase"] })];
  await officer("redactMentions", { tenantId: "acme", terms: ["Lovelace"], except: "ada" });
  await own("eraseEntity", ADA);
  const namesake = await client({ entityId: "ADA", can: ["erase"] });
  expect(JSON.stringify(await namesake("proveErasure", { ...ADA, entityId: "ADA" }))).not.toContain("Ada");
  await officer("hold", { ...ADA, reference: "Fraud inquiry", holdId: "fraud" });

  const { result } = await own("proveErasure", ADA);
  expect(result).toMatchObject({ verdict: "erased", similarIds: [], holds: [{ reference: "(withheld)" }] });
  expect(JSON.stringify(result)).not.toMatch(/fraud/i);
  expect((await officer("proveErasure", ADA)).result.report).toContain("Fraud inquiry");
  expect(await own("proveErasure", { ...ADA, entityId: "bob" })).toMatchObject({ status: 403 });
  await seed(mention);
  expect((await own("proveErasure", ADA)).result.verdict).toBe("not-proved");
});

test("an unknown head is a conflict, and no error gives the ledger's address", async () => {
  const { client, ledger, entries } = await withLedger();
  const call = await client();
  await call("eraseEntity", ADA);
  const head = `9:${"A".repeat(43)}`;
  const replies = [
    await call("proveErasure", { ...ADA, head }),
    await call("verifyLedger", { tenantId: "acme", head }),
  ];
  writeFileSync(ledger.path, entries().replace("eraseEntity", "eraseTenant"));
  replies.push(await call("proveErasure", ADA));
  expect(replies.map(({ status }) => status)).toEqual([409, 409, 500]);
  expect(JSON.stringify(replies)).not.toContain(ledger.path);
});

test.each([
  ["update", (memoryId, expiresAt) => ({ ref: { ...ADA, memoryId }, patch: { expiresAt } })],
  ["store", (memoryId, expiresAt) => memory("tea", { memoryId, expiresAt })],
  ["storeAll", (memoryId, expiresAt) => ({ inputs: [memory("tea", { memoryId, expiresAt })] })],
])("to bring an expiry forward by %s takes forget", async (method, bodyOf) => {
  const { client, seed } = await served();
  await seed(
    memory("tea", { memoryId: "lasting" }),
    memory("tea", { memoryId: "dated", expiresAt: new Date("2200") }),
  );
  const [writer, forgetter] = [await client({ can: ["write"] }), await client({ can: ["write", "forget"] })];
  const status = async (call, memoryId, year) =>
    (await call(method, bodyOf(memoryId, new Date(year)))).status;
  expect([await status(writer, "lasting", "2300"), await status(writer, "dated", "2000")]).toEqual([
    403, 403,
  ]);
  expect([await status(writer, "dated", "2300"), await status(writer, "new", "2000")]).toEqual([200, 200]);
  expect(await status(forgetter, "lasting", "2000")).toBe(200);
});

test("no error gives the store's address, and no reply to a key for one entity does", async () => {
  const inner = decorateStore(inMemoryStore(), { location: "postgres://app@db.internal/app" });
  const count = () => Promise.reject(new MemoryError("UNAVAILABLE", `${inner.location} did not answer.`));
  const ledger = await openLedger({ path: temporaryPath(), key: SECRET });
  const { client } = await served({ store: decorateStore(inner, { count }), ledger });
  const [own, officer] = [await client({ entityId: "ada" }), await client()];
  const replies = [
    await own("eraseWithReceipt", { erasure: ERASE_ADA }),
    await own("proveErasure", ADA),
    await officer("count", { tenantId: "acme", entityIds: "all", domains: "all" }),
  ];
  expect(replies.map(({ status }) => status)).toEqual([200, 200, 503]);
  expect(JSON.stringify(replies)).not.toContain("db.internal");
  expect((await officer("proveErasure", ADA)).result.location).toContain("db.internal");
});
