import { expect } from "vitest";
import { at, expectRejection, memory, numbered, query, SCOPE, scanAll } from "./samples.js";
import type { ContractCase } from "./trial.js";

export const sharing: ContractCase[] = [
  {
    name: "keeps memories for a store opened after it closed",
    needs: ["durable", "reopen"],
    async run({ store, seed, reopen }) {
      await seed(memory("lasting", { caseId: "c", attributes: { a: [1] }, importance: 0.7 }));
      const before = await store.query(query());
      await store.close();
      expect(await (await reopen()).query(query())).toEqual(before);
    },
  },
  {
    name: "shows another store's writes, replacements and erasures to a warm index",
    needs: ["reopen", "keyword-search", "caller-ids", "erase-by-id", "erase-entity"],
    async run({ store, seed, reopen, texts }) {
      const other = await reopen();
      const expectSeen = async (...expected: string[]) => {
        expect((await texts({ question: "apple" }, other)).sort()).toEqual(expected);
        const search = query({ question: "apple pear" });
        expect(await other.query(search)).toEqual(await store.query(search));
      };
      await expectSeen();
      await seed(memory("apple one", { memoryId: "1" }), memory("pear two", { memoryId: "2" }));
      await expectSeen("apple one");
      await seed(memory("apple three", { memoryId: "3" }));
      await expectSeen("apple one", "apple three");
      await seed(memory("pear one", { memoryId: "1" }), memory("apple two", { memoryId: "2" }));
      await expectSeen("apple three", "apple two");
      await store.eraseById("3", "ada", "acme");
      await seed(memory("plum four"));
      await expectSeen("apple two");
      await store.eraseEntity("ada", "acme");
      await seed(memory("apple anew"), memory("plum"), memory("plum"), memory("plum"));
      await expectSeen("apple anew");
    },
  },
  {
    name: "erases what another store wrote",
    needs: ["reopen", "erase-entity"],
    async run({ seed, reopen, texts, has }) {
      await seed(...numbered(3));
      if (has("questions")) expect(await texts({ question: "parcel" })).toHaveLength(3);
      expect(await (await reopen()).eraseEntity("ada", "acme")).toBe(3);
      expect(await texts()).toEqual([]);
      if (has("questions")) expect(await texts({ question: "parcel" })).toEqual([]);
    },
  },
  {
    name: "loses no write when two stores write to one entity",
    needs: ["reopen", "read-your-writes"],
    async run({ store, reopen, texts, has }) {
      const writers = [store, await reopen()];
      await Promise.all(
        writers.map(async (writer) => {
          for (const [i, input] of numbered(50).entries()) {
            await writer.store(input);
            if (i % 10 === 0 && has("questions")) await texts({ question: "parcel" }, writer);
          }
        }),
      );
      for (const reader of writers) {
        expect(await texts({}, reader)).toHaveLength(100);
        if (has("keyword-search")) expect(await texts({ question: "parcel" }, reader)).toHaveLength(100);
      }
    },
  },
  {
    name: "keeps one memory when two stores race on its id",
    needs: ["reopen", "caller-ids", "read-your-writes"],
    async run({ store, reopen, texts }) {
      const writers = [store, await reopen()];
      await Promise.all(writers.map((writer) => writer.store(memory("raced", { memoryId: "m" }))));
      expect(await texts()).toEqual(["raced"]);
    },
  },
  {
    name: "gives the same answers when read-only, and follows the writer",
    needs: ["reopen", "erase-entity"],
    async run({ store, seed, reopen, texts, has, eventually }) {
      await seed(...numbered(3));
      const reader = await reopen({ readOnly: true });
      const request = query(has("questions") ? { question: "parcel 1" } : {});
      await eventually(async () => expect(await reader.query(request)).toEqual(await store.query(request)));
      if (has("scan")) expect(await scanAll(reader)).toEqual(await scanAll(store));
      await store.eraseEntity("ada", "acme");
      expect(await reader.query(request)).toEqual([]);
      await seed(memory("later"));
      expect(await texts({}, reader)).toEqual(["later"]);
    },
  },
  {
    name: "refuses every write and erasure when read-only",
    needs: ["reopen"],
    async run({ seed, reopen, texts, embedder, has }) {
      const [id = ""] = await seed(memory("kept"));
      const reader = await reopen({ readOnly: true, embedder });
      const calls: [boolean, () => Promise<unknown>][] = [
        [true, () => reader.store(memory("new"))],
        [true, () => reader.storeAll([memory("new")])],
        [has("erase-domain"), () => reader.erase(SCOPE)],
        [has("erase-entity"), () => reader.eraseEntity("ada", "acme")],
        [has("erase-entity"), () => reader.eraseEntityAcrossTenants("ada", ["acme"])],
        [has("erase-by-id"), () => reader.eraseById(id, "ada", "acme")],
        [has("erase-tenant"), () => reader.eraseTenant("acme")],
        [has("purge"), () => reader.purge({ tenantId: "acme", createdBefore: at(1) })],
        [has("scrub"), () => reader.scrub()],
        [has("explain"), () => reader.reembed({ tenantId: "acme" })],
      ];
      for (const [declared, call] of calls)
        if (declared) await expectRejection(call(), "READ_ONLY", `${call}`);
      expect(await texts()).toEqual(["kept"]);
    },
  },
  {
    name: "opens an existing store with create: false",
    needs: ["reopen"],
    async run({ seed, reopen, texts }) {
      await seed(memory("kept"));
      expect(await texts({}, await reopen({ create: false }))).toEqual(["kept"]);
    },
  },
];
