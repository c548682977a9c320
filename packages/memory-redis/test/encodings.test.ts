import { compareUtf8 } from "@casemem/core";
import keySlot from "cluster-key-slot";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { redisStore } from "../src/index.js";
import { Keys } from "../src/keys.js";
import { decodeRow, decodeTime, encodeRow, encodeSeq, encodeTime } from "../src/records.js";
import { parseUrl, readSettings } from "../src/settings.js";

const RUNS = { seed: 1, numRuns: 1000 };
const id = fc
  .oneof(fc.string({ unit: "binary" }), fc.string({ unit: fc.constantFrom(..."{}:%*?[]\\a7B") }))
  .filter((text) => text !== "" && !text.includes("\0"));
const entity = fc.record({ tenantId: id, entityId: id }, { noNullPrototype: true });
const time = fc.integer({ min: -8.64e15, max: 8.64e15 });

describe("keys", () => {
  const keys = new Keys("app:", true);

  it("give back any ids, so that no two entities share a key", () => {
    fc.assert(
      fc.property(entity, (owner) => {
        for (const key of keys.entity(owner)) expect(keys.parse(key)).toEqual(owner);
        for (const key of keys.directory(owner.tenantId))
          expect(keys.parse(key)).toEqual({ tenantId: owner.tenantId });
        expect(keys.isTicketsOf(owner.tenantId, keys.tickets(owner))).toBe(true);
      }),
      RUNS,
    );
  });

  it("put an entity in one slot, and hold no pattern characters", () => {
    fc.assert(
      fc.property(entity, (owner) => {
        const [memories, index] = keys.entity(owner);
        for (const key of [index, keys.holds(owner), keys.tickets(owner)])
          expect(keySlot(key)).toBe(keySlot(memories));
        expect(keys.pattern(owner.tenantId)).toMatch(/^app:casemem:\*\{[\w.%-]+:\*$/);
      }),
      RUNS,
    );
  });
});

describe("records", () => {
  it("sort times and sequence numbers as text", () => {
    const seq = fc.integer({ min: 0, max: 2 ** 48 - 1 });
    fc.assert(
      fc.property(time, time, seq, seq, (a, b, m, n) => {
        expect(decodeTime(encodeTime(a))).toBe(a);
        expect(Math.sign(compareUtf8(encodeTime(a) + encodeSeq(m), encodeTime(b) + encodeSeq(n)))).toBe(
          Math.sign(a - b || m - n),
        );
      }),
      RUNS,
    );
  });

  it("come back as written", () => {
    const optional = (value) => fc.option(value, { nil: undefined });
    const record = fc.record({
      tenantId: id,
      entityId: id,
      domain: id,
      memoryId: id,
      text: id,
      caseId: optional(id),
      factId: optional(id),
      sourceId: optional(id),
      attributes: fc.json(),
      importance: optional(fc.double({ min: 0, max: 1, noNaN: true })),
      createdAt: time,
      storedAt: time,
      expiresAt: optional(time),
    });
    fc.assert(
      fc.property(record, (given) => {
        expect(decodeRow(given, 3, encodeRow({ ...given, stamp: 7 }))).toEqual({
          ...given,
          seq: 3,
          stamp: 7,
        });
      }),
      RUNS,
    );
  });
});

describe("URLs", () => {
  it("give the scheme, the nodes and the options", () => {
    expect(
      readSettings({
        url: "rediss+cluster://u:p@[::1]:7000?node=b.invalid:7001&keyPrefix=app:&minReplicas=1",
      }),
    ).toMatchObject({
      url: {
        cluster: true,
        tls: true,
        username: "u",
        password: "p",
        nodes: [
          { host: "::1", port: 7000 },
          { host: "b.invalid", port: 7001 },
        ],
      },
      keyPrefix: "app:",
      minReplicas: 1,
    });
  });

  it.for([
    ["redis://", "malformed"],
    ["redis://h.invalid/one", "database number"],
    ["redis://h.invalid?keyprefix=a", 'unknown parameter, "keyprefix"'],
    ["redis://user:123?secret@h.invalid", "unknown parameter. The"],
    ["redis://h.invalid?minReplicas=-1", "minReplicas"],
    ["redis://:50%@h.invalid", "%25"],
    ["redis+cluster://h.invalid/1", "only database 0"],
    ["http://h.invalid", "starts with"],
  ])("refuse %s", ([url, cause]) => {
    expect(() => readSettings({ url })).toThrow(cause);
  });

  it("carry any encoded password and prefix", () => {
    fc.assert(
      fc.property(id, id, (password, keyPrefix) => {
        const url = `redis://:${encodeURIComponent(password)}@h.invalid/2?keyPrefix=${encodeURIComponent(keyPrefix)}`;
        expect(parseUrl(url)).toMatchObject({ password, keyPrefix, db: 2 });
      }),
      RUNS,
    );
  });

  it("are parsed or refused without being quoted, whatever they hold", () => {
    fc.assert(
      fc.property(fc.string(), fc.string({ unit: "binary" }), (password, rest) => {
        try {
          parseUrl(`redis://:hunter2${password}@h.invalid${rest}`);
        } catch (error) {
          expect(error).toMatchObject({
            code: "BAD_CONFIG",
            message: expect.not.stringContaining("hunter2"),
          });
        }
      }),
      RUNS,
    );
  });
});

it("refuses a misspelt keyPrefix, which would address another store", async () => {
  await expect(redisStore({ keyprefix: "app:" })).rejects.toThrow("Write keyPrefix");
});
