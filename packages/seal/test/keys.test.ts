import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { inMemoryStore } from "@casemem/memory-inmem";
import { sqliteStore } from "@casemem/memory-sqlite";
import { recoverKeys, rotateKeys, sealing } from "@casemem/seal";
import Database from "better-sqlite3";
import { expect, test, vi } from "vitest";
import {
  ADMIN,
  backUp,
  dumpOf,
  newMaster,
  note,
  sealedFiles,
  sql,
  temporaryFile,
  textsOf,
} from "./support.js";

const failure = (code, message) => ({ code, message: expect.stringMatching(message) });
const asking = (entityId) => ({ tenantId: "acme", entityIds: [entityId], domain: "chat", question: "tea" });

async function withTwoPeople(options = {}) {
  const files = sealedFiles();
  const store = await files.open(options);
  await store.storeAll([note("ada", "green tea"), note("bo", "black tea")]);
  return { ...files, store };
}

test("neither the store nor its keys hold a text or an id in the clear", async () => {
  const { store, path, keyPath } = await withTwoPeople();
  const ids = { domain: "zzdomain", caseId: "zzcase" };
  const embedding = { id: "model", vector: [1, 2] };
  await store.store(
    note("zzentity", "zztext", { ...ids, memoryId: "zzsource", attributes: { zzname: "zzvalue" } }),
  );
  await store.store(
    note("zzentity", "zzfact", { ...ids, factId: "zzfact", sourceId: "zzsource", embedding }),
  );
  await store.hold({
    tenantId: "acme",
    entityId: "zzentity",
    ...ids,
    holdId: "zzhold",
    reference: "zzreference",
  });
  const bytes = [path, `${path}-wal`, keyPath].map((file) => readFileSync(file, "latin1")).join();
  expect(bytes).toContain("acme");
  expect(bytes).not.toMatch(/zz(domain|case|entity|text|source|name|value|fact|hold|reference)/);
});

test("after an erasure, a backup gives nothing of that person, and all of everyone else", async () => {
  const { store, path, keyPath, open } = await withTwoPeople();
  const backup = backUp(path);
  const restored = await open({ path: backup.path });
  expect(await restored.query(asking("ada"))).toHaveLength(1);
  const secrets = sql(keyPath, "SELECT secret FROM casemem_keys").map(({ secret }) => secret);
  await store.eraseEntity("ada", "acme");

  expect(await restored.query(asking("ada"))).toEqual([]);
  expect(await textsOf(restored)).toEqual(["black tea"]);
  expect(secrets.filter((secret) => readFileSync(keyPath, "latin1").includes(secret))).toHaveLength(1);
  await restored.store(note("ada", "back again"));
  expect(await textsOf(restored, "ada")).toEqual(["back again"]);
  await restored.scrub();
  expect(sql(backup.path, "SELECT count(*) AS rows FROM casemem_memories")).toEqual([{ rows: 2 }]);
});

test("a store is opened with its own keys or not at all", async () => {
  const { path, keys, master, open } = await withTwoPeople();
  const plain = temporaryFile("plain.db");
  await using unsealed = await sqliteStore({ path: plain, principal: ADMIN });
  await unsealed.store(note("ada", "tea"));
  const missing = temporaryFile("missing.db");
  const other = await withTwoPeople();

  await expect(sqliteStore({ path })).rejects.toMatchObject(failure("BAD_CONFIG", /is sealed/));
  await expect(open({ path: plain })).rejects.toMatchObject(failure("BAD_CONFIG", /not sealed/));
  await expect(open({ master: newMaster() })).rejects.toMatchObject(failure("BAD_CONFIG", /master key/));
  await expect(open({ keys: `sqlite:${missing}` })).rejects.toMatchObject(
    failure("BAD_CONFIG", /no key store/),
  );
  await expect(open({ keys: `sqlite:${plain}` })).rejects.toMatchObject(
    failure("BAD_CONFIG", /no key store/),
  );
  await expect(open({ keys: other.keys })).rejects.toMatchObject(failure("BAD_CONFIG", /another store/));
  await expect(open({ path: temporaryFile("new.db") })).rejects.toMatchObject(
    failure("BAD_CONFIG", /another store/),
  );
  expect(existsSync(missing)).toBe(false);
  expect(() => inMemoryStore({ sealing: sealing({ keys, master }) })).toThrow(/cannot be sealed/);
  expect(() => sealing({ keys, master: "short" })).toThrow(/32 bytes/);
  expect(() => sealing({ keys: "redis://keys", master })).toThrow(/sqlite: or postgres/);
});

test("a process that opened an empty store without keys neither writes nor erases once it is sealed", async () => {
  const { path, open } = sealedFiles();
  await using early = await sqliteStore({ path, principal: ADMIN });
  await open();
  for (const call of [() => early.store(note("ada", "tea")), () => early.eraseEntity("ada", "acme")])
    await expect(call()).rejects.toMatchObject(failure("BAD_CONFIG", /is sealed/));
});

test.each([
  ["rolled back", (backup) => backup.restore()],
  ["emptied", (_backup, keyPath) => sql(keyPath, "DELETE FROM casemem_key_head")],
])("with a key store that was %s, every call fails and nothing is deleted", async (_how, damage) => {
  const { store, open, path, keyPath } = await withTwoPeople();
  const backup = backUp(keyPath);
  await (await open()).store(note("cy", "white tea"));
  damage(backup, keyPath);
  const before = dumpOf(path);
  for (const call of [
    () => store.query(asking("cy")),
    () => store.scan({ tenantId: "acme" }),
    () => store.store(note("cy", "more")),
    () => store.eraseEntity("cy", "acme"),
    () => store.eraseTenant("acme"),
    () => store.scrub(),
    open,
  ])
    await expect(call(), `${call}`).rejects.toThrow(/key store/);
  expect(dumpOf(path)).toBe(before);
});

test("a key that was deleted by hand is an error", async () => {
  const { store, open, keyPath } = await withTwoPeople();
  sql(keyPath, "DELETE FROM casemem_keys");
  for (const call of [() => store.query(asking("ada")), () => store.diagnose(), open])
    await expect(call()).rejects.toMatchObject(failure("INCOMPATIBLE_STORE", /lacks keys/));
});

test.each([
  ["a changed text", "UPDATE casemem_memories SET text = substr(text, 1, 20) || 'AAAA' || substr(text, 25)"],
  ["a swapped text", "UPDATE casemem_memories SET text = (SELECT max(text) FROM casemem_memories)"],
  ["a memory in another domain", "UPDATE casemem_memories SET domain = 'other'"],
])("%s is an error", async (_what, damage) => {
  const { path, open } = sealedFiles();
  const store = await open();
  await store.storeAll([note("ada", "green tea"), note("ada", "black tea")]);
  sql(path, damage);
  await expect(textsOf(store)).rejects.toMatchObject(failure("INCOMPATIBLE_STORE", /changed or moved/));
  expect(await store.eraseEntity("ada", "acme")).toBe(2);
});

test("two people's key records cannot be swapped", async () => {
  const { open, keyPath } = await withTwoPeople();
  const [a, b] = sql(keyPath, "SELECT handle, lookup FROM casemem_keys");
  for (const [handle, lookup] of [
    [a.handle, "-"],
    [b.handle, a.lookup],
    [a.handle, b.lookup],
  ])
    sql(keyPath, "UPDATE casemem_keys SET lookup = ? WHERE handle = ?", lookup, handle);
  await expect((await open()).query(asking("ada"))).rejects.toMatchObject(
    failure("INCOMPATIBLE_STORE", /was changed/),
  );
});

test("a rotation keeps every key, and leaves the old master key nothing", async () => {
  const files = sealedFiles();
  const { keys, master, open } = files;
  const next = newMaster();
  const [prepared, unprepared] = [await open({ master: [master, next] }), await open()];
  await prepared.store(note("ada", "green tea"));
  const [ticket] = await prepared.takeTickets({
    tenantId: "acme",
    places: [{ entityId: "bo", domain: "chat" }],
  });
  expect(await rotateKeys({ keys, master, newMaster: next })).toBe(2);

  await prepared.storeAll([note("bo", "black tea", { ticket }), note("cy", "white tea")]);
  expect(await textsOf(await open({ master: next }))).toEqual(["green tea", "black tea", "white tea"]);
  for (const call of [open, () => textsOf(unprepared), () => unprepared.store(note("di", "red tea"))])
    await expect(call()).rejects.toMatchObject(failure("BAD_CONFIG", /master key/));
});

test("a process notices a rotation that was undone by a restore and made again", async () => {
  const { keys, keyPath, master, open } = sealedFiles();
  const next = newMaster();
  const store = await open({ master: [master, next] });
  await store.store(note("ada", "green tea"));
  const backup = backUp(keyPath);
  await rotateKeys({ keys, master, newMaster: next });
  expect(await textsOf(store)).toEqual(["green tea"]);
  // Restored through SQLite, so that an open connection sees it.
  const source = new Database(backup.path);
  await source.backup(keyPath).finally(() => source.close());
  await rotateKeys({ keys, master, newMaster: next });
  expect(await store.eraseEntity("ada", "acme")).toBe(1);
});

test("a rotation to the master key that is in use is refused", async () => {
  const { keys, master } = await withTwoPeople();
  await expect(rotateKeys({ keys, master: [master, newMaster()], newMaster: master })).rejects.toMatchObject(
    failure("BAD_CONFIG", /already/),
  );
});

test("a key service is asked once, and one that cannot unwrap is not rotated to", async () => {
  const kept = new Map();
  const master = {
    wrap: async (key, context) => kept.set(context, key) && "wrapped",
    unwrap: vi.fn(async (_wrapped, context) => kept.get(context)),
  };
  const { store, keys } = await withTwoPeople({ master });
  expect([await textsOf(store), master.unwrap.mock.calls.length]).toEqual([["green tea", "black tea"], 1]);
  const broken = { wrap: async () => "other", unwrap: () => Promise.reject(new Error("denied")) };
  await expect(rotateKeys({ keys, master, newMaster: broken })).rejects.toThrow(/key service failed/);
  expect(await textsOf(store)).toHaveLength(2);
});

test.each([
  ["as base64 text", (wrapped) => Buffer.from(wrapped)],
  ["changed", (wrapped) => Buffer.from(wrapped, "base64").reverse()],
])("a key service that gives the key back %s is not rotated to", async (_how, unwrap) => {
  const { keys, master, open } = await withTwoPeople();
  const broken = {
    wrap: async (key) => Buffer.from(key).toString("base64"),
    unwrap: async (wrapped) => unwrap(wrapped),
  };
  await expect(rotateKeys({ keys, master, newMaster: broken })).rejects.toMatchObject(
    failure("BAD_CONFIG", /did not give back/),
  );
  expect(await textsOf(await open())).toHaveLength(2);
});

test("a key service whose answer is no key does not make the store look empty", async () => {
  const { open } = await withTwoPeople();
  const master = { wrap: async () => "", unwrap: async (wrapped) => wrapped };
  await expect(open({ master }).then((store) => store.query(asking("ada")))).rejects.toMatchObject(
    failure("BAD_CONFIG", /did not give back/),
  );
});

test("recovery destroys again what was erased, reports what is lost, and deletes that only if asked", async () => {
  const { store, open, path, keyPath, keys, master } = await withTwoPeople();
  const [data, backup] = [backUp(path), backUp(keyPath)];
  await store.eraseEntity("ada", "acme");
  await store.store(note("cy", "white tea"));
  await store.close();
  backup.restore();

  const options = { keys, master, open: (sealing) => sqliteStore({ path, sealing }), wasErased: () => true };
  expect(await recoverKeys(options)).toEqual({ lost: [{ tenantId: "acme", entities: 1 }], destroyed: 1 });
  const recovered = await open();
  await recovered.scrub();
  expect(await textsOf(recovered)).toEqual(["black tea"]);
  expect(await textsOf(await open({ path: data.path }))).toEqual(["black tea"]);
  expect(sql(path, "SELECT count(*) AS rows FROM casemem_memories")).toEqual([{ rows: 2 }]);
  expect((await recovered.diagnose()).findings).toMatchObject([
    { problem: expect.stringMatching(/no key for 1/) },
  ]);

  await recoverKeys({ ...options, wasErased: () => false, discardLost: true });
  expect(sql(path, "SELECT count(*) AS rows FROM casemem_memories")).toEqual([{ rows: 1 }]);
  expect([await textsOf(recovered), (await recovered.diagnose()).findings]).toEqual([["black tea"], []]);
});

test("diagnose finds keys that are kept with the data", async () => {
  const { store } = await withTwoPeople();
  expect((await store.diagnose()).findings).toEqual([]);
  const { path, open } = sealedFiles();
  const together = await open({ keys: `sqlite:${join(dirname(path), "keys.db")}` });
  expect((await together.diagnose()).findings).toMatchObject([
    { severity: "error", problem: expect.stringMatching(/kept with the data/) },
  ]);
});
