import { expect } from "vitest";
import { at, DAY, expectRejection, MINUTE, memory, numbered, query, SCOPE, textsOf } from "./samples.js";
import type { ContractCase } from "./trial.js";

async function inTimeZone<T>(zone: string, work: () => Promise<T>): Promise<T> {
  const before = process.env.TZ;
  process.env.TZ = zone;
  try {
    return await work();
  } finally {
    if (before === undefined) delete process.env.TZ;
    else process.env.TZ = before;
  }
}

export const storing: ContractCase[] = [
  {
    name: "returns every field as it was stored",
    async run({ store, seed }) {
      const input = memory("Prefers a call after lunch", {
        caseId: "ticket-7",
        importance: 0.1 + 0.2,
        createdAt: at(-DAY - 123),
        storedAt: at(-457),
        attributes: { channel: "phone", tries: 2, open: false, owner: null, trail: [1, { deep: ["é"] }] },
      });
      const [memoryId] = await seed(input);
      expect(await store.query(query())).toEqual([{ ...input, memoryId }]);
    },
  },
  {
    name: "fills in the times and attributes, and leaves other fields absent",
    async run({ store, seed }) {
      const [memoryId] = await seed(memory("bare", { caseId: undefined, importance: undefined }));
      expect(await store.query(query())).toEqual([
        { ...SCOPE, memoryId, text: "bare", attributes: {}, createdAt: at(0), storedAt: at(0) },
      ]);
    },
  },
  {
    name: "shows a write as soon as it resolves",
    needs: ["read-your-writes"],
    async run({ store }) {
      expect(await store.query(query())).toEqual([]);
      const memoryId = await store.store(memory("fresh"));
      expect(await store.query(query())).toMatchObject([{ memoryId, text: "fresh" }]);
    },
  },
  {
    name: "keeps text exactly, whatever it looks like",
    async run({ seed, texts }) {
      const samples = [
        "  padded\t\r\nand broken \n",
        "'); DROP TABLE memories; --",
        '{"json": "\\u0000"} $1 ? :name %s ]] \\',
        "user(user): looks like a prefix",
        "👩‍🔬 ñ n\u0303 ｆ \u2028 \u001b[31m \uffff",
        "\ufeffstarts with a byte order mark",
        "0012",
        "null",
      ];
      await seed(...samples.map((text) => memory(text)));
      expect(await texts()).toEqual(samples.toReversed());
    },
  },
  {
    name: "keeps control characters and attachment markers, in text and attributes",
    async run({ store, seed }) {
      const controls = String.fromCharCode(...Array.from({ length: 31 }, (_, i) => i + 1), 0x7f, 0x85);
      const samples = [`🦉 page1\fpage2 | ${controls}`, "\u0001", "see ⟦hs-att:0123456789ab⟧"];
      await seed(...samples.map((text) => memory(text, { attributes: { text } })));
      expect(await store.query(query())).toMatchObject(
        samples.toReversed().map((text) => ({ text, attributes: { text } })),
      );
    },
  },
  {
    name: "stores NUL and lone surrogates in text as U+FFFD",
    async run({ seed, texts }) {
      await seed(memory("a\0b\ud800c\udfff"), memory("later"));
      expect(await texts()).toEqual(["later", "a\ufffdb\ufffdc\ufffd"]);
    },
  },
  {
    name: "round-trips awkward attributes as JSON",
    async run({ store, seed }) {
      const json =
        '{"z":1e21,"a":0.1,"":"","nul":"\\u0000","half":"\\ud800","data":[],"a.b":{},"__proto__":{"x":1},"big":9007199254740991}';
      await seed(memory("odd", { attributes: JSON.parse(json) }));
      const [found] = await store.query(query());
      expect(JSON.stringify(found?.attributes)).toBe(JSON.stringify(JSON.parse(json)));
    },
  },
  {
    name: "keeps a text of 1 MiB",
    needs: ["keyword-search"],
    async run({ seed, texts }) {
      const text = "word ".repeat(209_715).padEnd(1_048_576, "x");
      await seed(memory(text));
      expect((await texts())[0] === text).toBe(true);
    },
  },
  {
    name: "shares no object with its caller",
    needs: ["read-your-writes"],
    async run({ store }) {
      const tags = ["kept"];
      const input = memory("original", { attributes: { tags }, createdAt: at(-DAY) });
      const storing = store.store(input);
      tags.push("changed");
      input.text = "changed";
      input.createdAt?.setTime(0);
      await storing;
      for (const found of await store.query(query())) {
        (found.attributes.tags as string[]).push("changed");
        found.createdAt.setTime(0);
        found.text = "changed";
      }
      expect(await store.query(query())).toMatchObject([
        { text: "original", attributes: { tags: ["kept"] }, createdAt: at(-DAY) },
      ]);
    },
  },
  {
    name: "keeps equal texts under different ids",
    async run({ store, seed }) {
      const ids = await seed(memory("twice"), memory("twice"));
      expect(new Set(ids).size).toBe(2);
      expect((await store.query(query())).map(({ memoryId }) => memoryId)).toEqual(ids.toReversed());
    },
  },
  {
    name: "gives storeAll an id per input, in order, across entities",
    async run({ store, seed }) {
      expect(await store.storeAll([])).toEqual([]);
      const inputs = numbered(6).map((input, i) => ({ ...input, entityId: i % 2 ? "ada" : "bob" }));
      const ids = await seed(...inputs);
      const found = await store.query(query({ entityIds: ["ada", "bob"] }));
      expect(ids.map((id) => found.find(({ memoryId }) => memoryId === id)?.text)).toEqual(textsOf(inputs));
    },
  },
  {
    name: "takes a time up to five minutes ahead as now, and refuses a later one",
    async run({ store, seed }) {
      await seed(memory("skewed", { createdAt: at(5 * MINUTE), storedAt: at(MINUTE) }));
      for (const field of ["createdAt", "storedAt"]) {
        await expectRejection(store.store(memory("early", { [field]: at(5 * MINUTE + 1) })), "INVALID_INPUT");
      }
      expect(await store.query(query())).toMatchObject([{ createdAt: at(0), storedAt: at(0) }]);
    },
  },
  {
    name: "keeps instants whatever the time zone, before 1970 too",
    async run({ store, seed }) {
      const times = [at(-1), new Date(0), new Date("1931-03-04T05:06:07.089Z")];
      await inTimeZone("Asia/Tokyo", () => seed(...times.map((createdAt) => memory("dated", { createdAt }))));
      const found = await inTimeZone("UTC", () => store.query(query()));
      expect(found.map(({ createdAt }) => createdAt)).toEqual(times);
    },
  },
  {
    name: "hides a memory from the instant it expires, and still erases and counts it",
    needs: ["expiry", "erase-entity"],
    async run({ store, seed, texts, advance, has }) {
      await seed(memory("lasting voucher"), memory("brief voucher", { expiresAt: at(MINUTE) }));
      advance(MINUTE - 1);
      expect(await store.query(query({ limit: 1 }))).toMatchObject([{ expiresAt: at(MINUTE) }]);
      if (has("questions")) expect(await texts({ question: "voucher" })).toHaveLength(2);
      advance(1);
      expect(await texts({ limit: 1 })).toEqual(["lasting voucher"]);
      expect(await texts({ order: "salience" })).toEqual(["lasting voucher"]);
      if (has("questions"))
        expect(await texts({ question: "brief voucher", limit: 1 })).toEqual(["lasting voucher"]);
      expect(await store.eraseEntity("ada", "acme")).toBe(2);
    },
  },
];
