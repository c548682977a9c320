import { inspect } from "node:util";
import type { JsonValue } from "@casemem/core";
import { expect } from "vitest";
import { expectRejection, memory, numbered, query, SCOPE, untyped } from "./samples.js";
import type { ContractCase } from "./trial.js";

const MIB = 1_048_576;
const BAD_IDS = ["", " \t", "a\0b", "a\ud800", "é".repeat(257), 7, null];

function nested(levels: number): Record<string, JsonValue> {
  return levels === 1 ? { leaf: true } : { inner: nested(levels - 1) };
}

export const validation: ContractCase[] = [
  {
    name: "refuses a malformed memory and stores nothing",
    async run({ store, texts }) {
      const circular: Record<string, unknown> = {};
      circular.self = circular;
      const faults = [
        ...["tenantId", "entityId", "domain"].flatMap((field) =>
          [...BAD_IDS, undefined].map((id) => ({ [field]: id })),
        ),
        ...["caseId", "memoryId"].flatMap((field) => BAD_IDS.map((id) => ({ [field]: id }))),
        ...["", " \n", 5, undefined].map((text) => ({ text })),
        ...[-0.1, 1.1, Number.NaN, "1"].map((importance) => ({ importance })),
        ...[new Date(Number.NaN), "2024-01-01", 5].map((createdAt) => ({ createdAt })),
        ...[[], "a", { n: 1n }, circular].map((attributes) => ({ attributes })),
        { userId: "unknown field" },
      ];
      for (const fault of faults) {
        await expectRejection(store.store(memory("valid", untyped(fault))), "INVALID_INPUT", inspect(fault));
      }
      expect(await texts()).toEqual([]);
    },
  },
  {
    name: "refuses a malformed query",
    async run({ store }) {
      const faults = [
        ...["tenantId", "domain"].flatMap((field) => [...BAD_IDS, undefined].map((id) => ({ [field]: id }))),
        ...[undefined, "ada", [""], [undefined]].map((entityIds) => ({ entityIds })),
        ...[0, -1, 1.5, "5"].map((limit) => ({ limit })),
        { order: "random" },
        { question: 5 },
        { since: "yesterday" },
        { attributes: { nested: {} } },
        { entityId: "unknown field" },
      ];
      for (const fault of faults) {
        await expectRejection(store.query(query(untyped(fault))), "INVALID_INPUT", inspect(fault));
      }
    },
  },
  {
    name: "refuses an erasure that a missing or unknown field would widen",
    async run({ store, seed, texts }) {
      await seed(memory("survivor", { caseId: "c" }));
      const { domain: _domain, ...withoutDomain } = SCOPE;
      const requests: unknown[] = [withoutDomain, { ...SCOPE, ids: ["m"] }];
      for (const nothing of [undefined, null, ""]) {
        requests.push(
          ...["tenantId", "entityId", "domain", "caseId"].map((key) => ({ ...SCOPE, [key]: nothing })),
        );
        const id = untyped(nothing);
        for (const call of [
          () => store.eraseEntity(id, "acme"),
          () => store.eraseEntity("ada", id),
          () => store.eraseById(id, "ada", "acme"),
          () => store.eraseById("m", id, "acme"),
          () => store.eraseTenant(id),
          () => store.eraseEntityAcrossTenants("ada", ["acme", id]),
          () => store.eraseEntityAcrossTenants(id, ["acme"]),
          () => store.purge({ tenantId: "acme", entityId: id, storedBefore: new Date() }),
          () => store.purge({ tenantId: "acme", importanceBelow: id, storedBefore: new Date() }),
        ]) {
          await expectRejection(call(), "INVALID_INPUT", `${call} with ${inspect(nothing)}`);
        }
      }
      for (const request of requests) {
        await expectRejection(store.erase(untyped(request)), "INVALID_INPUT", inspect(request));
      }
      await expectRejection(
        store.purge({ tenantId: "acme", entityId: "ada" }),
        "INVALID_INPUT",
        "no condition",
      );
      expect(await texts()).toEqual(["survivor"]);
    },
  },
  {
    name: "refuses input past each limit, and names the limit",
    async run({ store, texts }) {
      const large = "x".repeat(MIB);
      const calls: [() => Promise<unknown>, RegExp][] = [
        [() => store.store(memory("a", { entityId: "x".repeat(513) })), /512/],
        [() => store.store(memory(`${large}x`)), /1 MiB|1,?048,?576/],
        [() => store.store(memory("a", { attributes: { large } })), /1 MiB|1,?048,?576/],
        [() => store.store(memory("a", { attributes: nested(33) })), /32/],
        [() => store.query(query({ question: "x".repeat(65_537) })), /64 KiB|65,?536/],
        [() => store.query(query({ entityIds: numbered(101).map(({ text }) => text) })), /100/],
        [() => store.query(query({ limit: 1001 })), /1,?000/],
        [() => store.storeAll(numbered(10_001)), /10,?000/],
        [() => store.storeAll(Array.from({ length: 65 }, () => memory(large))), /64 MiB|67,?108,?864/],
      ];
      for (const [call, limit] of calls) {
        expect((await expectRejection(call(), "INVALID_INPUT", `${call}`)).message).toMatch(limit);
      }
      expect(await texts()).toEqual([]);
    },
  },
  {
    name: "accepts attributes 32 levels deep",
    async run({ store, seed }) {
      await seed(memory("deep", { attributes: nested(32) }));
      expect((await store.query(query()))[0]?.attributes).toEqual(nested(32));
    },
  },
  {
    name: "checks all of storeAll before it writes any",
    async run({ store, texts }) {
      await expectRejection(
        store.storeAll([memory("fine"), memory("", { entityId: "bob" })]),
        "INVALID_INPUT",
      );
      expect(await texts()).toEqual([]);
    },
  },
  {
    name: "rejects, and never throws, when called with nothing",
    async run({ store }) {
      const methods = [
        "store",
        "storeAll",
        "query",
        "scan",
        "erase",
        "purge",
        "listEntities",
        "reembed",
      ] as const;
      for (const method of methods) {
        await expectRejection(store[method](untyped(undefined)), "INVALID_INPUT", method);
      }
    },
  },
  {
    name: "keeps memory text out of errors",
    async run({ store }) {
      const secret = "diagnosis-confidential";
      for (const fault of [{ importance: 2 }, { text: secret.repeat(50_000) }, { attributes: secret }]) {
        const error = await expectRejection(store.store(memory(secret, untyped(fault))), "INVALID_INPUT");
        expect(inspect(error, { depth: 5 })).not.toContain(secret);
      }
    },
  },
];
