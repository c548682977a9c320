// What each release stores, today's code opens whole.
import { join } from "node:path";
import { eraseWithReceipt, importMemories, openLedger, replayLedger, verifyLedger } from "@casemem/admin";
import { scanPages } from "@casemem/core";
import graphiti from "@casemem/memory-graphiti";
import hindsight from "@casemem/memory-hindsight";
import honcho from "@casemem/memory-honcho";
import { inMemoryStore } from "@casemem/memory-inmem";
import json from "@casemem/memory-json";
import mem0 from "@casemem/memory-mem0";
import postgres from "@casemem/memory-postgres";
import redis from "@casemem/memory-redis";
import sqlite from "@casemem/memory-sqlite";
import { principal, scope, temporaryFolder } from "@casemem/test-support/files";
import { builtRelease, RELEASES } from "@casemem/test-support/release";
import {
  fakeGraphiti,
  fakeHindsight,
  fakeHoncho,
  fakeMem0,
  KEY,
  serve,
} from "@casemem/test-support/services";
import { optionalServer, startLocalPostgres, startLocalRedis } from "@casemem/testkit/servers";
import { describe, expect, it, onTestFinished } from "vitest";

const releases = {};
for (const version of RELEASES) releases[version] = await builtRelease(version);

const at = (day) => new Date(Date.UTC(2024, 0, day));
/** What a memory service keeps. */
const PLAIN = [
  { ...scope, text: "The parcel arrived dented", createdAt: at(1) },
  {
    ...scope,
    caseId: "case/1 *",
    text: 'Zoë said "返金", twice\n\tand left 🙂',
    attributes: { role: "user", nested: { list: [1, null, "é"] }, paid: false },
    importance: 0.25,
    createdAt: at(2),
  },
  { ...scope, domain: "billing", text: "Invoice 20417 is paid", createdAt: at(3) },
  { ...scope, entityId: "bob:{1}", text: "Prefers tea", createdAt: at(4) },
  { ...scope, tenantId: "globex", text: "Another tenant's parcel", createdAt: at(5) },
];
/** With what only a storage backend keeps. */
const FULL = [
  ...PLAIN,
  { ...scope, text: "Expired", createdAt: at(6), expiresAt: at(7) },
  { ...scope, text: "Expires later", createdAt: at(0), expiresAt: new Date("2999-01-01") },
  { ...scope, text: "Has a vector", createdAt: at(8), embedding: { id: "model", vector: [0.5, -0.25, 1] } },
].map((input, i) => ({ ...input, memoryId: `m${9 - i}`, storedAt: at(20 + i) }));

const literal = (value) =>
  JSON.stringify(value).replace(/"\d{4}-\d\d-\d\dT[\d:.]+Z"/g, (time) => `new Date(${time})`);

/** Runs `body` in the release, on a `store` that holds `inputs`. Resolves to what it says first: their ids. */
async function inRelease(version, url, inputs, body = "", options = {}) {
  const child = releases[version].child(`
    const store = await openStore(${literal({ url, principal, ...options })});
    const ids = await store.storeAll(${literal(inputs)});
    ${body};
    await store.close();
    say(ids);`);
  expect(await child.exited).toBe(0);
  return child.next();
}

async function opened(backend, url, options = {}) {
  const store = await backend.open(url, { principal, create: false, ...options });
  onTestFinished(() => store.close());
  return store;
}

async function contentOf(store) {
  const memories = [];
  for (const tenantId of (await store.listTenants()).sort()) {
    for await (const page of scanPages(store, { tenantId, includeExpired: true, includeEmbeddings: true }))
      memories.push(...page);
  }
  return memories.map(({ embedding, ...memory }) => ({
    ...memory,
    embedding: embedding && { id: embedding.id, vector: Array.from(embedding.vector) },
  }));
}

const owner = ({ tenantId, entityId }) => `${tenantId} ${entityId}`;
const WHOLE = FULL.map((input) => ({ attributes: {}, ...input })).sort((a, b) =>
  owner(a).localeCompare(owner(b)),
);
const ask = (store, question) =>
  store.query({ tenantId: "acme", entityIds: ["ada"], domain: "support", question });

async function addressOf(start) {
  const server = await optionalServer(start);
  onTestFinished(() => server?.stop());
  return server?.url;
}

describe.for(RELEASES)("from %s", (version) => {
  it.for([
    [json.name, json, () => `json:${join(temporaryFolder(), "store.json")}`],
    [sqlite.name, sqlite, () => `sqlite:${join(temporaryFolder(), "store.db")}`],
    [postgres.name, postgres, () => addressOf(startLocalPostgres)],
    [redis.name, redis, () => addressOf(startLocalRedis)],
  ])("a %s store is read as it is, then used", async ([, backend, address], { skip }) => {
    const url = await address();
    skip(!url);
    await inRelease(version, url, FULL);

    const reader = await opened(backend, url, { readOnly: true });
    expect(await contentOf(reader)).toEqual(WHOLE);
    expect(await ask(reader, "dented parcel")).toMatchObject([{ memoryId: "m9" }]);
    await reader.close();

    const store = await opened(backend, url);
    expect(await contentOf(store)).toEqual(WHOLE);
    await store.store({ ...scope, memoryId: "m9", text: "The parcel was replaced" });
    await store.store({ ...scope, memoryId: "new", text: "A second parcel was replaced, weeks later" });
    expect(await ask(store, "dented")).toEqual([]);
    expect((await ask(store, "replaced")).map(({ memoryId }) => memoryId).sort()).toEqual(["m9", "new"]);
    expect(await store.eraseEntity("ada", "acme")).toBe(7);
    expect(await contentOf(store)).toEqual(WHOLE.filter((memory) => owner(memory) !== "acme ada"));
  });

  it.for([
    [mem0.name, mem0, fakeMem0],
    [honcho.name, honcho, fakeHoncho],
    [hindsight.name, hindsight, fakeHindsight],
    [graphiti.name, graphiti, fakeGraphiti],
  ])("records in %s are read, and erased", async ([name, backend, makeFake]) => {
    const server = await serve(makeFake());
    const url = `${name}+${server.url}${backend === graphiti ? "?domains=support,billing" : ""}`;
    const options = { apiKey: KEY, acceptResidue: true };
    const ids = await inRelease(version, url, PLAIN, "", options);

    const store = await opened(backend, url, options);
    for (const [i, input] of PLAIN.entries()) {
      const { tenantId, entityId, domain } = input;
      await expect
        .poll(() => store.query({ tenantId, entityIds: [entityId], domain }))
        .toContainEqual({ attributes: {}, ...input, memoryId: ids[i], storedAt: expect.any(Date) });
    }
    expect(await store.eraseEntity("ada", "acme")).toBe(3);
  });

  it("an export is imported whole", async () => {
    const folder = temporaryFolder();
    await inRelease(
      version,
      "inmem:",
      FULL,
      `const { createWriteStream } = await import("node:fs");
    for (const tenantId of ["acme", "globex"]) {
      const file = createWriteStream(${literal(folder)} + "/" + tenantId);
      await admin.exportMemories(store, file, { tenantId, embeddings: true });
      file.end();
    }`,
    );
    const store = inMemoryStore({ principal });
    for (const tenantId of ["acme", "globex"]) await importMemories(store, join(folder, tenantId));
    expect(await contentOf(store)).toEqual(WHOLE);
  });

  it("a ledger is checked, replayed on a backup, and extended", async () => {
    const place = { path: join(temporaryFolder(), "ledger.jsonl"), key: "ledger key" };
    await inRelease(
      version,
      "inmem:",
      FULL,
      `const recorded = admin.recordErasures(store, { ledger: await admin.openLedger(${literal(place)}) });
    await recorded.erase({ ...scope, caseId: "case/1 *" });
    await recorded.erase({ ...scope, domain: "billing" });
    await recorded.eraseById("m9", "ada", "acme");
    await recorded.eraseEntity("bob:{1}", "acme");
    await recorded.purge({ tenantId: "acme", expired: true });
    await recorded.eraseTenant("globex");`,
    );
    const backup = inMemoryStore({ principal });
    await backup.storeAll(FULL);
    const ledger = await openLedger({ ...place, create: false });
    expect(await verifyLedger(backup, ledger)).toMatchObject({ ok: false, erasures: 6 });
    expect((await replayLedger(backup, ledger)).receipt.erased).toBe(6);
    expect((await contentOf(backup)).map(({ text }) => text)).toEqual(["Expires later", "Has a vector"]);

    await eraseWithReceipt(backup, { kind: "eraseEntity", tenantId: "acme", entityId: "ada" }, { ledger });
    expect(await verifyLedger(backup, await openLedger(place))).toMatchObject({ ok: true, erasures: 7 });
  });
});
