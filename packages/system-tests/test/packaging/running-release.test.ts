// What a process of an earlier release can do once today's code has migrated the store under it: nothing.
import { scanPages } from "@casemem/core";
import { everything, opener, scope } from "@casemem/test-support/files";
import { builtRelease, RELEASES } from "@casemem/test-support/release";
import { describe, expect, it, onTestFinished } from "vitest";
import { BACKENDS, openAt, startBackend } from "../../src/faults/backends.js";
import { installed } from "../faults/installed.js";

const releases = {};
for (const version of RELEASES) releases[version] = await builtRelease(version);

/** A store in a process of a release. Each call resolves to its result, or to `{ failed }` with its error's code. */
async function running(version, url) {
  const child = releases[version].child(`
    import { createInterface } from "node:readline";
    const embedder = { id: "model", embed: async (texts) => texts.map(() => Float32Array.of(1, 2)) };
    const failure = ({ code }) => ({ failed: code });
    const store = await openStore({ url: ${JSON.stringify(url)}, principal, embedder }).catch(failure);
    say(store.failed ?? "open");
    for await (const line of createInterface({ input: process.stdin })) {
      const [method, ...args] = JSON.parse(line);
      say(await store[method](...args).catch(failure));
    }`);
  return {
    state: await child.next(),
    call(...call) {
      child.stdin.write(`${JSON.stringify(call)}\n`);
      return child.next();
    },
  };
}

async function started(backend, skip) {
  skip(!installed(backend));
  const server = await startBackend(backend);
  onTestFinished(() => server.stop());
  return server;
}

const open = (url) => opener((options) => openAt(url, options))({});

async function contentOf(store) {
  const memories = [];
  for (const tenantId of (await store.listTenants()).sort())
    for await (const page of scanPages(store, { tenantId, includeEmbeddings: true })) memories.push(...page);
  return { memories, holds: await store.listHolds({ tenantId: "acme" }) };
}

const ADA = { tenantId: "acme", entityId: "ada" };
const CHANGES = [
  ["store", { ...scope, text: "added" }],
  ["store", { ...scope, memoryId: "said", text: "replaced" }],
  ["store", { ...scope, entityId: "newcomer", text: "first" }],
  ["storeAll", ["ada", "newcomer"].map((entityId) => ({ ...scope, entityId, text: "batch" }))],
  ["reembed", { tenantId: "acme" }],
  ["eraseById", "said", "ada", "acme"],
  ["erase", { ...scope, caseId: "c" }],
  ["erase", scope],
  ["purge", { tenantId: "acme", importanceBelow: 0.5 }],
  ["eraseEntity", "ada", "acme"],
  ["eraseTenant", "acme"],
];
const LATER_CHANGES = [
  ["update", { ...ADA, memoryId: "said" }, { text: "updated" }],
  ["eraseFact", { ...scope, factId: "said" }],
  ["takeTickets", { tenantId: "acme", places: [{ entityId: "ada", domain: scope.domain }] }],
  ["hold", { ...ADA, reference: "R-2" }],
  ["hold", { ...ADA, entityId: "newcomer", reference: "R-3" }],
  ["releaseHold", { ...ADA, entityId: "held", holdId: "h" }],
];

describe.for(RELEASES)("a running %s", { timeout: 180_000 }, (version) => {
  it.for(BACKENDS)(
    "on %s fails at every change, and loses no write that it acknowledged",
    async (backend, { skip }) => {
      const { url } = await started(backend, skip);
      const old = await running(version, url);
      const said = { ...scope, memoryId: "said", caseId: "c", importance: 0.1, text: "tea" };
      expect(await old.call("store", said)).toBe("said");
      expect(await old.call("query", { ...everything, question: "tea" })).toHaveLength(1);

      // It writes all through the migration, for someone who has memories and for people who have none.
      let migrated = false;
      const opening = open(url).finally(() => {
        migrated = true;
      });
      const acknowledged = ["said"];
      for (let i = 0; !migrated; i++) {
        const result = await old.call("store", { ...scope, entityId: i % 2 ? "bob" : `p${i}`, text: "busy" });
        if (!result.failed) acknowledged.push(result);
      }
      const store = await opening;
      const { memories } = await contentOf(store);
      expect(memories.map(({ memoryId }) => memoryId).sort()).toEqual(acknowledged.sort());

      await store.store({ ...scope, text: "It has no vector, so reembed has work." });
      await store.hold({ ...ADA, entityId: "held", holdId: "h", reference: "R-1" });
      const before = await contentOf(store);
      for (const change of version === "0.1.0" ? CHANGES : [...CHANGES, ...LATER_CHANGES]) {
        const failed = expect.stringMatching(/^(INCOMPATIBLE_STORE|UNAVAILABLE)$/);
        expect(await old.call(...change), JSON.stringify(change)).toEqual({ failed });
      }
      expect(await contentOf(store)).toEqual(before);
      expect((await running(version, url)).state).toBe("INCOMPATIBLE_STORE");
    },
  );

  // Its script touches no key that could have been changed beforehand.
  it.for(["redis", "redis cluster"])(
    "on %s can still start a tenant, which is then migrated and closed to it",
    async (backend, { skip }) => {
      const { url } = await started(backend, skip);
      const old = await running(version, url);
      const store = await open(url);
      const first = { ...scope, tenantId: "globex", text: "first" };
      const memoryId = await old.call("store", first);
      expect((await contentOf(store)).memories).toMatchObject([{ memoryId }]);

      await store.store({ ...first, text: "second" });
      expect(await old.call("store", first)).toEqual({ failed: "INCOMPATIBLE_STORE" });
      expect(await store.eraseTenant("globex")).toBe(2);
    },
  );
});

it.for(["redis", "redis cluster"])(
  "what 0.1.0 left behind in a store of 0.2.0 on %s is swept by the migration",
  async (backend, { skip }) => {
    const server = await started(backend, skip);
    const first = await running("0.1.0", server.url);
    const second = await running("0.2.0", server.url);
    await second.call("store", { ...scope, memoryId: "said", text: "tea" });
    for (const name of ["kept", "replaced", "erased"])
      await second.call("store", {
        ...scope,
        memoryId: name,
        text: name,
        factId: `fact-${name}`,
        sourceId: "said",
      });
    await first.call("store", { ...scope, memoryId: "replaced", text: "anew", importance: 0.1 });
    expect(await first.call("eraseById", "erased", "ada", "acme")).toBe(1);

    const store = await open(server.url);
    const { command } = server.nodes?.[0] ?? server;
    const stored =
      (await command("-c", "HGETALL", "casemem:{acme:ada}:records")) +
      (await command("-c", "ZRANGE", "casemem:{acme:ada}:memories", "0", "-1"));
    expect(new Set(stored.match(/fact-[a-z]+/g))).toEqual(new Set(["fact-kept"]));
    expect(await store.eraseById("said", "ada", "acme")).toBe(2);
    await store.store({ ...scope, text: "later" });
    expect(await store.purge({ tenantId: "acme", importanceBelow: 0.5 })).toBe(1);
  },
);
