import { readFileSync } from "node:fs";
import {
  copyStore,
  eraseWithReceipt,
  findMentions,
  importMemories,
  openLedger,
  redactMentions,
  replayLedger,
  verifyLedger,
} from "@casemem/admin";
import { decorateStore, MemoryError } from "@casemem/core";
import { inMemoryStore } from "@casemem/memory-inmem";
import { describe, expect, test, vi } from "vitest";
import {
  adminStore,
  everything,
  exported,
  failure,
  fileWith,
  KEY,
  memory,
  tempPath,
  texts,
} from "./support.js";

const ALICE = { tenantId: "acme", terms: ["Alice Moreau"] };

describe("what is a mention", () => {
  test.each([
    ["Zoë Müller", "ZOE MULLER and zoe\u0308 müller's cat", "[redacted] and [redacted]'s cat"],
    ["lukasz strasse", "Łukasz  Straße.", "[redacted]."],
    ["Ann", "Ann, Anna, Joann, annual, (ann)", "[redacted], Anna, Joann, annual, ([redacted])"],
    [
      "Ann Lee",
      "I told Ann. Lee left. Ann\nLee, ann.lee@x.org",
      "I told Ann. Lee left. [redacted], [redacted]@x.org",
    ],
    ["J. O'Brien", "J O’Brien, J.O'Brien", "[redacted], [redacted]"],
    ["Οδυσσέας", "ΟΔΥΣΣΕΑΣ", "[redacted]"],
    ["山田 太郎", "昨日山田太郎さんが来た", "昨日[redacted]さんが来た"],
    ["राम", "राम और रामू", "[redacted] और रामू"],
    [
      "ann@x.org",
      "<ANN@x.org>. jo.ann@x.org ann@x.org.uk ann@x-org",
      "<[redacted]>. jo.ann@x.org ann@x.org.uk ann@x-org",
    ],
    [
      "4711",
      "#4711. 14711 47110 4711.50 3.4711 4711,50 A4711 47 11",
      "#[redacted]. 14711 47110 4711.50 3.4711 4711,50 A4711 47 11",
    ],
    ["1002", "1001,1002,1003", "1001,[redacted],1003"],
    [
      "+44 20 7946 0958",
      "+442079460958 or 44-20-7946-0958, not 4420794609581",
      "[redacted] or [redacted], not 4420794609581",
    ],
    ["5551234567", "(555) 123-4567; 555.123.4567; 55512345.67", "[redacted]; [redacted]; 55512345.67"],
    ...["+44 7700 900123", "+44 (0)7700 900123", "0044 7700 900123", "07700 900123"].map((term) => [
      term,
      "07700 900123, +44 (0)7700 900123, 0044 7700 900123, +447700900123, 07700 900124",
      "[redacted], [redacted], [redacted], [redacted], 07700 900124",
    ]),
    ["+1 555 010 4477", "(555) 010-4477 or 1-555-010-4477", "[redacted] or [redacted]"],
    ["0123456789", "0123456789 123456789", "[redacted] 123456789"],
    ["DE89 3704 0044", "de8937040044", "[redacted]"],
    ["Ann Lee", String.raw`{"text":"Yours,\nAnn\\nLee"}`, String.raw`{"text":"Yours,\n[redacted]"}`],
    ["nancy", String.raw`CORP\nancy`, String.raw`CORP\[redacted]`],
    ["4711", String.raw`{"a":4711,"b":"\"4711"}`, String.raw`{"a":"[redacted]","b":"\"[redacted]"}`],
    [
      "Ada Lind",
      "Ada Li\u00adnd, Ada\u200f Lind, Ada Lind\u00adberg",
      "[redacted], [redacted], Ada Lind\u00adberg",
    ],
    ["علی رضا", "علی\u200cرضا", "[redacted]"],
    ["葛城", "葛\u{e0100}城さん", "[redacted]さん"],
    [
      "Zoë O'Brien",
      String.raw`["\u003cZo\u00eb O\u2019Brien\u003e"]`,
      String.raw`["\u003c[redacted]\u003e"]`,
    ],
    ["山田", String.raw`["\\u5c71\\u7530\\u3055"]`, String.raw`["[redacted]\\u3055"]`],
    ["Ren", String.raw`["Ren\u00e9", "Ren"]`, String.raw`["Ren\u00e9", "[redacted]"]`],
    ["a.*", "a b ab", "[redacted] b ab"],
    ["redacted", "[redacted] redacted", "[redacted] [redacted]"],
    ["Bo", "😀 ﬁne İ Bo 😀", "😀 ﬁne İ [redacted] 😀"],
  ])("%s in %j", async (term, text, redacted) => {
    const store = adminStore();
    await store.store(memory("bob", text));
    await redactMentions(store, { tenantId: "acme", terms: [term] });
    expect(await texts(store)).toEqual([redacted]);
    expect(await findMentions(store, { tenantId: "acme", terms: [term] })).toEqual([]);
  });

  test("overlapping terms become one marker, in attributes' values and keys too", async () => {
    const store = adminStore();
    const attributes = { cc: ["Ann Lee", { n: 4711, ok: true, no: null }], Ann: 1, ann: 2, size: 47110 };
    await store.storeAll([memory("bob", "Ann Lee Smith left"), memory("bob", "nothing", { attributes })]);
    await redactMentions(store, { tenantId: "acme", terms: ["Ann", "Ann Lee", "Lee Smith", "4711"] });
    expect(await everything(store)).toMatchObject([
      { text: "[redacted] left" },
      {
        text: "nothing",
        attributes: {
          cc: ["[redacted]", { n: "[redacted]", ok: true, no: null }],
          "[redacted]": 1,
          "[redacted]_": 2,
          size: 47110,
        },
      },
    ]);
  });

  test("a name in an id is reported, also by a redaction, which cannot change it", async () => {
    const store = adminStore();
    const uuid = "0194fdc2-4711-7cc0-81d3-ff12045b73c8";
    await store.storeAll([
      memory("bob", "my boss", { factId: "boss:alice-moreau", caseId: "callWithAliceMoreau" }),
      memory("bob", "Alice Moreau rang", { memoryId: "alice_moreau_1" }),
      memory("bob", "unrelated", { memoryId: uuid, caseId: "alice-moreaux" }),
    ]);
    const options = { tenantId: "acme", terms: ["Alice Moreau", "4711"] };
    const mentions = await findMentions(store, options);
    expect(mentions.map(({ inIds }) => inIds)).toEqual([["caseId", "factId"], ["memoryId"]]);
    expect(mentions.map(({ spans }) => spans)).toEqual([[], [[0, 12]]]);
    expect(await redactMentions(store, { ...options, only: mentions })).toMatchObject({
      redacted: 1,
      rows: [
        { status: "in-id", inIds: ["caseId", "factId"] },
        { status: "redacted", text: "[redacted] rang", inIds: ["memoryId"] },
      ],
    });
    expect(await findMentions(store, { tenantId: "acme", terms: [uuid] })).toHaveLength(1);
  });

  test("long and repetitive texts are searched whole", async () => {
    const store = adminStore();
    const fillers = ["a", "1.", "\\", "山", "an ", '"'].map((unit) => unit.repeat(50_000));
    await store.storeAll(fillers.map((filler) => memory("bob", JSON.stringify([`${filler} Ann`]))));
    expect((await redactMentions(store, { tenantId: "acme", terms: ["Ann"] })).redacted).toBe(6);
    expect((await texts(store)).every((text) => text.endsWith(' [redacted]"]'))).toBe(true);
  });

  test.each([[[]], [["..."]], [["x".repeat(513)]], [[7]], ["Ann"]])("refuses the terms %j", async (terms) => {
    await expect(findMentions(adminStore(), { tenantId: "acme", terms })).rejects.toMatchObject({
      code: "INVALID_INPUT",
    });
  });

  test("stays in the principal's tenant, and stops when told", async () => {
    const store = inMemoryStore({ principal: { tenantId: "other" } });
    await expect(findMentions(store, ALICE)).rejects.toMatchObject({ code: "PERMISSION_DENIED" });
    await expect(findMentions(adminStore(), { ...ALICE, signal: AbortSignal.abort() })).rejects.toThrow(
      /abort/,
    );
  });
});

describe("redaction", () => {
  test("reaches expired and superseded memories, and changes only the words and the vector", async () => {
    const embedder = { id: "length", embed: async (all) => all.map((text) => [text.length, 1]) };
    const store = adminStore({ embedder });
    await store.storeAll([
      memory("alice", "I am Alice Moreau"),
      memory("bob", "expired: Alice Moreau", { expiresAt: new Date(1), importance: 0.2, caseId: "c" }),
      memory("bob", "boss: Alice Moreau", { factId: "boss", createdAt: new Date(1) }),
      memory("bob", "boss: Cy", { factId: "boss" }),
      memory("bob", "Alice Moreau", { tenantId: "other" }),
    ]);
    const before = await everything(store);
    const options = { ...ALICE, except: "alice" };
    expect(await redactMentions(store, { ...options, dryRun: true })).toMatchObject({ redacted: 2 });
    expect(await everything(store)).toEqual(before);

    expect(await redactMentions(store, options)).toMatchObject({ redacted: 2, receipt: { kind: "redact" } });
    const after = await everything(store);
    expect(after.map(({ text }) => text)).toEqual(
      before.map(({ text }, i) => ([1, 2].includes(i) ? text.replace("Alice Moreau", "[redacted]") : text)),
    );
    const rest = ({ text: _text, embedding: _embedding, storedAt: _storedAt, ...others }) => others;
    expect(after.map(rest)).toEqual(before.map(rest));
    expect(after[2].embedding.vector[0] / after[2].embedding.vector[1]).toBeCloseTo(after[2].text.length, 2);
  });

  test("says when a vector could not be renewed, and keeps none of the old text", async () => {
    const store = adminStore();
    await store.store(memory("bob", "Alice Moreau called", { embedding: { id: "m", vector: [1, 2] } }));
    const notices = [];
    await redactMentions(store, { ...ALICE, onNotice: (message) => notices.push(message) });
    expect([notices, (await everything(store))[0].embedding]).toEqual([
      [expect.stringMatching(/reembed/)],
      undefined,
    ]);
  });

  test("keeps an edit made meanwhile, revives nothing, and reports a failure on its row", async () => {
    const bare = adminStore();
    const ids = ["edited", "erased", "broken", "not shown"];
    await bare.storeAll(ids.map((memoryId) => memory("bob", "Alice Moreau called", { memoryId })));
    const rivals = {
      edited: (ref) => bare.update(ref, { text: "Alice Moreau called twice" }),
      erased: () => bare.eraseById("erased", "bob", "acme"),
      broken: () => Promise.reject(new MemoryError("UNAVAILABLE", "Down.")),
    };
    const store = decorateStore(bare, {
      async update(ref, patch) {
        await rivals[ref.memoryId]?.(ref);
        delete rivals[ref.memoryId];
        return bare.update(ref, patch);
      },
    });
    const only = ids.slice(0, 3).map((memoryId) => ({ entityId: "bob", memoryId }));
    const { redacted, rows } = await redactMentions(store, { ...ALICE, only });
    expect([redacted, ...rows.map(({ status }) => status)]).toEqual([1, "redacted", "gone", "failed"]);
    expect(await texts(bare)).toEqual([
      "[redacted] called twice",
      "Alice Moreau called",
      "Alice Moreau called",
    ]);
  });

  test("is recorded without the words, and a replay repeats it on whichever version comes back", async () => {
    const path = tempPath();
    const [store, ledger] = [adminStore(), await openLedger({ path, key: KEY })];
    const draft = { memoryId: "m", attributes: { phone: 5551234567 } };
    await store.storeAll([memory("bob", "ALICE MOREAU rang", draft), memory("cy", "Alice Moreau, too")]);
    const backup = await everything(store);
    await store.store(memory("bob", "Alice Moreau rang twice", draft));
    await redactMentions(store, { tenantId: "acme", terms: ["Alice Moreau", "555 123 4567"], ledger });
    await eraseWithReceipt(store, { kind: "eraseEntity", tenantId: "acme", entityId: "cy" }, { ledger });
    expect(readFileSync(path, "utf8")).not.toMatch(/alice|moreau|1234567|"bob"/i);
    expect((await verifyLedger(store, ledger)).ok).toBe(true);

    const restored = adminStore();
    await restored.storeAll([...backup, memory("bob", "another Alice Moreau")]);
    const [copy, imported] = [adminStore(), adminStore()];
    expect((await copyStore(restored, copy, { ledger })).ok).toBe(true);
    await importMemories(imported, fileWith(await exported(restored, { tenantId: "acme" })), { ledger });
    for (const each of [copy, imported])
      expect(await texts(each)).toEqual(["[redacted] rang", "another Alice Moreau"]);

    const moved = adminStore();
    const elsewhere = { ledger, tenantId: "beta", override: true };
    await importMemories(moved, fileWith(await exported(restored, { tenantId: "acme" })), elsewhere);
    expect(await everything(moved)).toMatchObject([
      { tenantId: "beta", text: "[redacted] rang", attributes: { phone: "[redacted]" } },
      { tenantId: "beta", text: "another Alice Moreau" },
    ]);

    const found = { survivors: [{ entityId: "cy" }], unredacted: [{ entityId: "bob", memories: 1 }] };
    expect(await verifyLedger(restored, ledger)).toMatchObject({ ok: false, ...found });
    expect(await replayLedger(restored, ledger)).toMatchObject(found);
    expect(await everything(restored)).toMatchObject([
      { text: "[redacted] rang", attributes: { phone: "[redacted]" } },
      { text: "another Alice Moreau" },
    ]);
    expect((await verifyLedger(restored, ledger)).ok).toBe(true);
  });

  test("an outage fails the remaining rows untried", async () => {
    const bare = adminStore();
    await bare.storeAll(Array(10).fill(memory("bob", "Alice Moreau")));
    const update = vi.fn(() => Promise.reject(new MemoryError("UNAVAILABLE", "Down.")));
    const { rows } = await redactMentions(decorateStore(bare, { update }), ALICE);
    expect([rows.map(({ status }) => status), update.mock.calls.length]).toEqual([
      Array(10).fill("failed"),
      3,
    ]);
  });

  test("one that the store refused is not covered", async () => {
    const [bare, ledger] = [adminStore(), await openLedger({ path: tempPath(), key: KEY })];
    await bare.store(memory("bob", "Alice Moreau"));
    const store = decorateStore(bare, { update: () => Promise.reject(new MemoryError("READ_ONLY", "No.")) });
    expect((await redactMentions(store, { ...ALICE, ledger })).rows).toMatchObject([{ status: "failed" }]);
    expect((await verifyLedger(bare, ledger)).ok).toBe(true);
    const fixed = decorateStore(bare, { capabilities: new Set(["scan"]) });
    await expect(redactMentions(fixed, ALICE)).rejects.toMatchObject(failure("UNSUPPORTED", /cannot redact/));
  });
});
