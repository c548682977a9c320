import { expect } from "vitest";
import { at, DAY, expectRejection, memory, scanAll, untyped } from "./samples.js";
import type { ContractCase } from "./trial.js";

const REF = { tenantId: "acme", entityId: "ada", memoryId: "note" };
const NOTE = memory("red parcel", {
  memoryId: "note",
  caseId: "t1",
  attributes: { tag: "a" },
  importance: 0.5,
  createdAt: at(-DAY),
  expiresAt: at(DAY),
});

export const editing: ContractCase[] = [
  {
    name: "gets a memory by its id, for its owner, until it expires",
    needs: ["scan", "caller-ids", "expiry"],
    async run({ store, seed, advance }) {
      await seed(NOTE);
      expect(await store.get(REF)).toEqual({ ...NOTE, storedAt: at(0) });
      for (const other of [{ entityId: "bob" }, { tenantId: "globex" }, { memoryId: "Note" }])
        expect(await store.get({ ...REF, ...other })).toBeUndefined();
      await expectRejection(store.get(untyped({ ...REF, memoryId: undefined })), "INVALID_INPUT");
      advance(DAY);
      expect(await store.get(REF)).toBeUndefined();
    },
  },
  {
    name: "refuses to update unless it can do so atomically",
    async run({ store, has }) {
      const updating = store.update(REF, { text: "new" });
      if (has("update")) expect(await updating).toBeUndefined();
      else await expectRejection(updating, "UNSUPPORTED");
    },
  },
  {
    name: "updates with ifUnchanged only what is as it was read, and then even if it has expired",
    needs: ["update", "expiry"],
    async run({ store, seed, advance }) {
      await seed(NOTE);
      const read = { text: "red parcel", attributes: { tag: "a" } };
      for (const stale of [{ text: "old" }, { attributes: {} }])
        await expectRejection(
          store.update(REF, { text: "x", ifUnchanged: { ...read, ...stale } }),
          "CONFLICT",
        );
      await expectRejection(store.update(REF, untyped({ ifUnchanged: { text: "x" } })), "INVALID_INPUT");
      advance(DAY);
      expect(await store.update(REF, { text: "parcel", ifUnchanged: read })).toMatchObject({
        text: "parcel",
      });
      expect(await store.get(REF)).toBeUndefined();
    },
  },
  {
    name: "updates only the fields given, and clears one with null",
    needs: ["update", "search"],
    async run({ store, seed, advance, texts }) {
      await seed(NOTE, memory("later"));
      expect(await texts({ question: "red" })).toEqual(["red parcel"]);
      advance(1000);
      const edited = { ...NOTE, text: "blue parcel", storedAt: at(1000) };
      expect([
        await store.update(REF, { text: "blue parcel", caseId: undefined }),
        await store.get(REF),
      ]).toEqual([edited, edited]);
      expect([await texts({ question: "red" }), await texts({ question: "blue" })]).toEqual([
        [],
        ["blue parcel"],
      ]);

      advance(1000);
      expect(await store.update(REF, { importance: 0.5 })).toEqual(edited);
      const cleared = memory("blue parcel", {
        memoryId: "note",
        attributes: {},
        createdAt: at(-DAY),
        storedAt: at(2000),
      });
      expect(
        await store.update(REF, { attributes: null, importance: null, caseId: null, expiresAt: null }),
      ).toEqual(cleared);
      expect((await scanAll(store))[0]).toEqual(cleared);
    },
  },
  {
    name: "refuses a malformed patch, and another tenant's",
    needs: ["update", "reopen"],
    async run({ store, seed, reopen }) {
      await seed(NOTE);
      for (const patch of [
        { text: null },
        { text: " " },
        { domain: "other" },
        { importance: 2 },
        { attributes: [] },
        undefined,
      ])
        await expectRejection(store.update(REF, untyped(patch)), "INVALID_INPUT", JSON.stringify(patch));
      const stranger = await reopen({ principal: { tenantId: "globex" } });
      await expectRejection(stranger.update(REF, { text: "mine" }), "PERMISSION_DENIED");
      await expectRejection(stranger.get(REF), "PERMISSION_DENIED");
      await expectRejection((await reopen({ readOnly: true })).update(REF, { text: "mine" }), "READ_ONLY");
      expect(await store.get(REF)).toMatchObject(NOTE);
    },
  },
  {
    name: "updates in call order, and writes nothing once the memory has gone or expired",
    needs: ["update", "erase-by-id"],
    async run({ store, advance }) {
      const [, first, second, , late] = await Promise.all([
        store.store(NOTE),
        store.update(REF, { text: "one" }),
        store.update(REF, { caseId: "t2" }),
        store.eraseById("note", "ada", "acme"),
        store.update(REF, { text: "late" }),
      ]);
      expect([first?.text, second?.text, second?.caseId, late]).toEqual(["one", "one", "t2", undefined]);
      await store.store(NOTE);
      advance(DAY);
      expect(await store.update(REF, { expiresAt: null })).toBeUndefined();
      expect(await scanAll(store)).toEqual([]);
    },
  },
  {
    name: "loses no field when two stores update one memory, and brings back none that the other erases",
    needs: ["update", "reopen", "erase-entity"],
    async run({ store, seed, reopen, has, dump }) {
      const other = await reopen();
      await seed(NOTE);
      for (let round = 1; round <= 10; round++) {
        await Promise.all([
          store.update(REF, { text: `take ${round}` }),
          other.update(REF, { importance: round / 10 }),
        ]);
        expect(await store.get(REF)).toMatchObject({ text: `take ${round}`, importance: round / 10 });
      }
      for (let round = 0; round < 10; round++) {
        await seed(NOTE);
        await Promise.all([store.update(REF, { text: "revived" }), other.eraseEntity("ada", "acme")]);
        expect(await scanAll(store)).toEqual([]);
      }
      if (has("dump")) expect(await dump()).not.toMatch(/\bada\b/);
    },
  },
  {
    name: "embeds an updated text, keeps the vector otherwise, and lets an erasure past",
    needs: ["update", "semantic-search", "erase-entity"],
    options: (embedder) => ({ embedder }),
    async run({ store, seed, texts, embedder }) {
      await seed(memory("puppy", { memoryId: "note" }));
      await store.update(REF, { importance: 1 });
      expect([embedder.calls.length, await texts({ question: "kennel" })]).toEqual([1, ["puppy"]]);
      await store.update(REF, { text: "sedan" });
      expect([await texts({ question: "kennel" }), await texts({ question: "garage" })]).toEqual([
        [],
        ["sedan"],
      ]);

      const held = embedder.hold();
      const updating = store.update(REF, { text: "soup" });
      await held;
      expect([await store.eraseEntity("ada", "acme"), await updating]).toEqual([1, undefined]);
      expect(await scanAll(store)).toEqual([]);
    },
  },
  {
    name: "passes an update through the hooks",
    needs: ["update"],
    options: () => ({
      hooks: [{ beforeWrite: (input) => ({ ...input, text: input.text.replace(/\d/g, "#") }) }],
    }),
    async run({ store, seed }) {
      await seed(NOTE);
      expect(await store.update(REF, { text: "card 4242", caseId: "t2" })).toMatchObject({
        text: "card ####",
        caseId: "t2",
      });
      expect(await store.get(REF)).toMatchObject({ text: "card ####" });
    },
  },
];
