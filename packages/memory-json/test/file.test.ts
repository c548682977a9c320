import {
  chmodSync,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { inspect } from "node:util";
import { describe, expect, it, vi } from "vitest";
import { acquireLock } from "../src/lock.js";
import { child, filesIn, open, scope, temporaryFolder, temporaryPath, textsIn } from "./support.js";

vi.mock("../src/lock.js", { spy: true });

async function storeWith(...texts) {
  const path = temporaryPath();
  const store = await open({ path });
  await store.storeAll(texts.map((text) => ({ ...scope, text })));
  return { path, store };
}

it("writes a readable, versioned file", async () => {
  const { path } = await storeWith("first", "second");
  expect(JSON.parse(readFileSync(path, "utf8"))).toMatchObject({
    format: "casemem-json",
    version: 3,
    compatibleFrom: 3,
    entities: [{ tenantId: "acme", entityId: "ada", memories: [{ text: "first" }, { text: "second" }] }],
  });
  expect(readdirSync(dirname(path))).toEqual(["store.json"]);
});

it.each([
  ["many entities", (i) => `person ${i}`],
  ["one entity", () => "ada"],
])("shares writes among a burst of stores to %s", async (_kind, entityOf) => {
  const { store } = await storeWith("first");
  acquireLock.mockClear();
  await Promise.all(
    Array.from({ length: 100 }, (_, i) => store.store({ ...scope, entityId: entityOf(i), text: "burst" })),
  );
  expect(acquireLock.mock.calls.length).toBeLessThanOrEqual(2);
  expect((await store.scan({ tenantId: "acme", limit: 1000 })).memories).toHaveLength(101);
});

it("fails only the conflicting change of a burst", async () => {
  const { store } = await storeWith("first");
  const bob = { ...scope, entityId: "bob", memoryId: "m", text: "bob" };
  await store.store(bob);
  const outcomes = await Promise.allSettled([
    store.store({ ...bob, domain: "billing" }),
    store.store({ ...scope, text: "second" }),
  ]);
  expect(outcomes).toMatchObject([{ reason: { code: "CONFLICT" } }, { status: "fulfilled" }]);
});

it("keeps the file's mode, and writes through a link", async () => {
  const { path } = await storeWith("private");
  chmodSync(path, 0o600);
  const link = temporaryPath();
  symlinkSync(path, link);
  await (await open({ path: link })).eraseEntity("ada", "acme");
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
  expect(readFileSync(path, "utf8")).not.toContain("private");
  expect(statSync(path).mode & 0o777).toBe(0o600);
});

it("creates the file that a link points to, and keeps the link", async () => {
  const [path, link] = [temporaryPath(), temporaryPath()];
  symlinkSync(path, link);
  await (await open({ path: link })).store({ ...scope, text: "on the volume" });
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
  expect(readFileSync(path, "utf8")).toContain("on the volume");
});

it("says why a path cannot be opened", async () => {
  const folder = temporaryFolder();
  writeFileSync(join(folder, "store.db"), "SQLite format 3\0");
  await expect(open({ path: folder })).rejects.toThrow(/is a folder/);
  await expect(open({ path: join(folder, "missing/store.json") })).rejects.toThrow(/folder.*does not exist/);
  await expect(open({ path: join(folder, "store.db") })).rejects.toThrow(/is a SQLite database/);
});

it.each([
  ["emptied", () => ""],
  ["cut short", (text) => text.slice(0, -20)],
  ["not UTF-8", (text) => Buffer.from(text.replace("private", "privé"), "latin1")],
  ["someone else's JSON", () => '{"name": "private"}'],
  ["newer, and closed to this release", (text) => text.replace(/("version"|"compatibleFrom"):3/g, "$1:4")],
  [
    "newer, and damaged",
    (text) => text.replace('"version":3', '"version":4').replace('"seq":1', '"seq":"private"'),
  ],
  ["holding a bad hold", (text) => text.replace('"holds":[]', '"holds":[{"reference":"private"}]')],
  ["holding a bad ticket", (text) => text.replace('"tickets":[]', '"tickets":["private"]')],
  ["holding a bad log of edits", (text) => text.replace('"lastSeq"', '"edits":"private","lastSeq"')],
  ["missing a field", (text) => text.replace('"domain":"support",', "")],
  ["holding an unknown field", (text) => text.replace('"seq"', '"private":"private","seq"')],
  ["holding a bad time", (text) => text.replace('"createdAt":"', '"createdAt":"x')],
  ["out of order", (text) => text.replace('"seq":2', '"seq":1')],
])("refuses a file that is %s, and never overwrites it", async (_damage, spoil) => {
  const { path, store } = await storeWith("private", "private too");
  writeFileSync(path, spoil(readFileSync(path, "utf8")));
  // A real edit does not fall within the clock tick of the store's last write.
  utimesSync(path, 1, 1);
  const before = filesIn(dirname(path));
  for (const call of [
    () => open({ path }),
    () => textsIn(store),
    () => store.store({ ...scope, text: "new" }),
  ]) {
    const error = await call().catch((reason) => reason);
    expect(error).toMatchObject({ code: "INCOMPATIBLE_STORE", message: expect.stringContaining(path) });
    expect(inspect(error)).not.toMatch(/private(?!\/)/);
  }
  expect(filesIn(dirname(path))).toEqual(before);
});

it("does not take a deleted file for an empty store", async () => {
  const { path, store } = await storeWith("first");
  rmSync(path);
  await expect(store.eraseEntity("ada", "acme")).rejects.toMatchObject({ code: "UNAVAILABLE" });
  await expect(textsIn(store)).rejects.toMatchObject({ code: "UNAVAILABLE" });
});

it("creates nothing with create: false, readOnly or bad options", async () => {
  const folder = temporaryFolder();
  const path = join(folder, "store.json");
  for (const options of [
    { create: false },
    { readOnly: true },
    { language: "klingon" },
    { path: folder },
    { path: join(path, "x") },
  ]) {
    await expect(open({ path, ...options })).rejects.toMatchObject({ code: "BAD_CONFIG" });
  }
  expect(readdirSync(folder)).toEqual([]);
});

it("reads, and refuses to write, for a user without write access", async () => {
  const { path } = await storeWith("shared");
  chmodSync(path, 0o444);
  chmodSync(dirname(path), 0o555);
  const { next } = child(`
    await import("./dist/json-file.js");
    if (process.getuid() === 0) process.setuid(65534);
    const store = await jsonStore({ path: ${JSON.stringify(path)}, principal });
    say([(await store.query(everything)).length, await store.eraseEntity("ada", "acme").catch(({ code }) => code)]);`);
  expect(await next()).toEqual([1, "READ_ONLY"]);
});

it("advises SQLite once the file is large", async () => {
  const { store } = await storeWith(...Array(5).fill("x".repeat(1_000_000)));
  expect((await store.diagnose()).findings).toMatchObject([{ remedy: expect.stringContaining("SQLite") }]);
});

describe("the lock", () => {
  const ticketsOf = (path) =>
    readdirSync(dirname(path)).flatMap((name) => (name.includes(".lock-") ? join(dirname(path), name) : []));

  it.each([
    ["an erasure", (store) => store.eraseEntity("nobody", "acme")],
    ["a scrub", (store) => store.scrub()],
  ])("of a killed writer goes, with its half-written text, at %s", async (_call, call) => {
    const { path, store } = await storeWith("first");
    const writer = child(`
      import { acquireLock } from "./dist/lock.js";
      globalThis.held = await acquireLock(${JSON.stringify(path)}, Infinity);
      say("locked");
      process.stdin.resume();`);
    await writer.next();
    writeFileSync(ticketsOf(path)[0], "half-written text");
    await writer.kill();
    await call(await open({ path, timeoutMs: 2000 }));
    expect(ticketsOf(path)).toEqual([]);
    expect(await textsIn(store)).toEqual(["first"]);
  });

  it("of a live writer is respected until it is abandoned, and then cannot commit", async () => {
    const { path, store } = await storeWith("first");
    const stalled = await acquireLock(path, Infinity);
    const [ticket] = ticketsOf(path);
    const hasty = await open({ path, timeoutMs: 50 });
    await expect(hasty.store({ ...scope, text: "refused" })).rejects.toMatchObject({ code: "UNAVAILABLE" });
    expect(existsSync(ticket)).toBe(true);
    utimesSync(ticket, 0, 0);
    await store.store({ ...scope, text: "second" });
    expect(await stalled.commit("stale content")).toBeUndefined();
    expect(await textsIn(store)).toEqual(["second", "first"]);
  });

  it("is taken again, and the change applied once, by a writer that lost it", async () => {
    const { path, store } = await storeWith("first");
    const actual = await vi.importActual("../src/lock.js");
    acquireLock.mockImplementationOnce(async (...args) => {
      const lock = await actual.acquireLock(...args);
      rmSync(ticketsOf(path)[0]);
      return lock;
    });
    await store.store({ ...scope, text: "second" });
    expect(await textsIn(await open({ path }))).toEqual(["second", "first"]);
  });
});
