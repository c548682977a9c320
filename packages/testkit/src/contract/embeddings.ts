import { inspect } from "node:util";
import type { StorageOptions } from "@casemem/core";
import { expect } from "vitest";
import { TestEmbedder, topicVector } from "./embedder.js";
import { memory, numbered, query, scanAll } from "./samples.js";
import type { ContractCase, Need } from "./trial.js";

// With `explain`, semantic search is core's, from the `embedder` option, and not a service's own.
const needs: Need[] = ["semantic-search", "explain"];
const options = (embedder: TestEmbedder): StorageOptions => ({ embedder });
const foreign = { id: "retired-model", vector: [1, 0, 0, 0] };

export const embeddings: ContractCase[] = [
  {
    name: "finds by meaning as well as by keyword, and nothing else",
    needs,
    options,
    async run({ seed, texts, embedder }) {
      await seed(memory("adopted a puppy"), memory("sold the sedan"), memory("soup for Ingrid"));
      expect(await texts({ question: "dog" })).toEqual(["adopted a puppy"]);
      expect((await texts({ question: "Ingrid car" })).sort()).toEqual(["sold the sedan", "soup for Ingrid"]);
      expect(embedder.calls.map(({ purpose }) => purpose)).toEqual(["document", "query", "query"]);
    },
  },
  {
    name: "embeds in batches",
    needs,
    options,
    async run({ seed, embedder }) {
      await seed(...numbered(200));
      expect(embedder.calls.flatMap(({ texts }) => texts)).toHaveLength(200);
      expect(embedder.calls.length).toBeLessThan(20);
    },
  },
  {
    name: "does not embed a memory again while its text stays the same",
    needs: [...needs, "caller-ids"],
    options,
    async run({ seed, texts, embedder }) {
      await seed(memory("puppy", { memoryId: "m" }), memory("soup", { memoryId: "n" }));
      await seed(memory("puppy", { memoryId: "m" }));
      await seed(memory("puppy", { memoryId: "m", importance: 1 }), memory("sedan", { memoryId: "n" }));
      expect(embedder.calls.map((call) => call.texts)).toEqual([["puppy", "soup"], ["sedan"]]);
      expect(await texts({ question: "dog" })).toEqual(["puppy"]);
    },
  },
  {
    name: "goes by keywords through an outage if told to, and catches up with reembed",
    needs: [...needs, "caller-ids"],
    options: (embedder) => ({ embedder, onEmbedderError: "keywords", onWarning() {} }),
    async run({ store, seed, texts, embedder }) {
      await seed(memory("sedan", { memoryId: "m" }));
      embedder.vectorOf = () => {
        throw new Error("down");
      };
      await seed(memory("puppy", { memoryId: "m" }));
      expect(await texts({ question: "puppy" })).toEqual(["puppy"]);
      await expect(store.reembed({ tenantId: "acme" })).rejects.toMatchObject({ code: "UNAVAILABLE" });
      embedder.vectorOf = topicVector;
      expect(await texts({ question: "car dog" })).toEqual([]);
      expect(await store.reembed({ tenantId: "acme" })).toBe(1);
      expect(await texts({ question: "dog" })).toEqual(["puppy"]);
    },
  },
  {
    name: "returns vectors only from a scan that asks for them",
    needs: [...needs, "scan"],
    options,
    async run({ store, seed, embedder }) {
      const given = [0.5, -0.25, 3, 0];
      await seed(memory("puppy"), memory("imported", { embedding: { id: embedder.id, vector: given } }));
      const scanned = await scanAll(store, { includeEmbeddings: true });
      expect(scanned.map(({ embedding }) => [embedding?.id, Array.from(embedding?.vector ?? [])])).toEqual([
        [embedder.id, topicVector("puppy")],
        [embedder.id, given],
      ]);
      const others = [
        await scanAll(store),
        await store.query(query()),
        await store.query(query({ question: "dog" })),
      ];
      expect(others.flat().filter(({ embedding }) => embedding !== undefined)).toEqual([]);
    },
  },
  {
    name: "replaces and erases a vector with its memory",
    needs: [...needs, "caller-ids", "erase-by-id"],
    options,
    async run({ store, seed, texts }) {
      await seed(memory("puppy", { memoryId: "m" }), memory("soup"));
      expect(await texts({ question: "dog" })).toEqual(["puppy"]);
      await seed(memory("sedan", { memoryId: "m" }));
      expect(await texts({ question: "dog" })).toEqual([]);
      expect(await texts({ question: "car" })).toEqual(["sedan"]);
      await store.eraseById("m", "ada", "acme");
      expect(await texts({ question: "car" })).toEqual([]);
    },
  },
  {
    name: "ignores another embedder's vectors until reembed",
    needs: [...needs, "reopen"],
    options,
    async run({ seed, texts, reopen }) {
      await seed(
        memory("puppy"),
        memory("kennel", { entityId: "bob" }),
        memory("puppy", { tenantId: "globex" }),
      );
      const upgraded = await reopen({ embedder: new TestEmbedder("topics-2") });
      const before = await upgraded.query(query());
      expect(await texts({ question: "dog" }, upgraded)).toEqual([]);
      expect(await texts({ question: "puppy" }, upgraded)).toEqual(["puppy"]);
      expect(await upgraded.reembed({ tenantId: "acme", entityId: "ada" })).toBe(1);
      expect(await texts({ question: "dog" }, upgraded)).toEqual(["puppy"]);
      expect(await upgraded.reembed({ tenantId: "acme" })).toBe(1);
      expect(await upgraded.reembed({ tenantId: "acme" })).toBe(0);
      expect(await upgraded.query(query())).toEqual(before);
      expect(await texts({ question: "dog", tenantId: "globex" }, upgraded)).toEqual([]);
    },
  },
  {
    name: "does not let reembed bring back a memory erased meanwhile",
    needs: [...needs, "erase-entity", "reopen"],
    options,
    async run({ store, texts, embedder, reopen }) {
      const plain = await reopen({ embedder: undefined });
      await plain.store(memory("puppy", { embedding: foreign }));
      const waiting = embedder.hold();
      const reembedding = store.reembed({ tenantId: "acme" });
      await waiting;
      await plain.eraseEntity("ada", "acme");
      await plain.store(memory("soup"));
      embedder.release();
      await reembedding;
      expect(await texts()).toEqual(["soup"]);
      expect(await texts({ question: "dog" })).toEqual([]);
    },
  },
  {
    name: "stores nothing when the embedder fails, gives NaN or changes dimension",
    needs,
    options,
    async run({ store, seed, texts, embedder }) {
      await seed(memory("puppy"));
      const faults = [
        () => [1, 0],
        () => [Number.NaN, 0, 0, 1],
        (text: string) => {
          throw new Error(`cannot embed ${text}`);
        },
      ];
      for (const fault of faults) {
        embedder.vectorOf = fault;
        const error = await store.store(memory("confidential")).catch((reason: unknown) => reason);
        expect(error, `${fault}`).toMatchObject({
          name: "MemoryError",
          message: expect.stringMatching(/embed/i),
        });
        expect(inspect(error, { depth: 5 })).not.toContain("confidential");
      }
      embedder.vectorOf = topicVector;
      expect(await texts()).toEqual(["puppy"]);
      expect(await texts({ question: "dog" })).toEqual(["puppy"]);
    },
  },
  {
    name: "lets no write that waits for the embedder outlive an erasure",
    needs: [...needs, "erase-entity"],
    options,
    async run({ store, texts, embedder }) {
      const waiting = embedder.hold();
      const writing = store.storeAll([memory("late"), memory("bystander", { entityId: "bob" })]);
      await waiting;
      const erasing = store.eraseEntity("ada", "acme");
      embedder.release();
      await Promise.all([writing, erasing]);
      expect(await texts({ entityIds: ["ada", "bob"] })).toEqual(["bystander"]);
    },
  },
];
