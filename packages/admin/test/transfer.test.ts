import { readFileSync } from "node:fs";
import { join } from "node:path";
import { copyStore, importMarkdown, importMemories } from "@casemem/admin";
import { decorateStore, MemoryError } from "@casemem/core";
import { inMemoryStore } from "@casemem/memory-inmem";
import { parse } from "csv-parse/sync";
import fc from "fast-check";
import iconv from "iconv-lite";
import { describe, expect, test } from "vitest";
import { adminStore, everything, exported, failure, fileWith, memory, texts } from "./support.js";

const fixture = (name) => join(import.meta.dirname, "fixtures", name);
const jsonl = (records) => records.map((record) => JSON.stringify(record)).join("\n");
const RECORDS = [memory("a", 'café {"x"} \\'), memory("a", "same"), memory("a", "same")];

describe("import", () => {
  test.each([
    ["JSON Lines", jsonl(RECORDS)],
    ["a BOM, CRLF and blank lines", `\ufeff\r\n${jsonl(RECORDS).replaceAll("\n", "\r\n \r\n")}`],
    ["UTF-16", iconv.encode(jsonl(RECORDS), "utf-16le", { addBOM: true })],
    ["Windows-1252", iconv.encode(jsonl(RECORDS), "windows-1252")],
    ["an indented array", JSON.stringify(RECORDS, null, 2)],
    [
      "nulls for absent fields",
      jsonl(RECORDS.map((record) => ({ caseId: null, createdAt: null, ...record }))),
    ],
  ])("reads %s, and adds nothing to the same records", async (_name, content) => {
    const store = adminStore();
    expect(await importMemories(store, fileWith(content))).toEqual({ imported: 3, skipped: 0 });
    const first = await everything(store);
    expect(first.map(({ text }) => text)).toEqual(RECORDS.map(({ text }) => text));
    await importMemories(store, fileWith(jsonl(RECORDS)));
    expect(await everything(store)).toEqual(first);
  });

  test.each([
    ['{"text":"secret', /not valid JSON/],
    ['{"text":"secret",}', /not valid JSON/],
    ["secret,a,b", /expected a JSON object/],
    [memory("a", " "), /text/],
    [memory(7, "secret"), /entityId/],
    [memory("a", "secret", { colour: "red" }), /colour/],
    [memory("a", "secret", { tenantId: undefined }), /no tenantId/],
    [memory("a", "secret", { createdAt: "2024-03-01T10:00:00" }), /createdAt.*offset/],
    [memory("a", "secret", { createdAt: "2023-02-30" }), /createdAt/],
    [memory("a", "secret", { expiresAt: 1700000000 }), /expiresAt/],
    [memory("a", "secret", { memoryId: "m0", domain: "crm" }), /another domain/],
    [memory("a", "secret", { tenantId: "other" }), /may not act/],
    ['{"attributes":{"n":9007199254740993}}', /too long/],
  ])("names the line of %j and writes nothing", async (bad, message) => {
    const good = jsonl(Array.from({ length: 1200 }, (_, i) => memory("a", "fine", { memoryId: `m${i}` })));
    const store = inMemoryStore({ principal: { tenantId: "acme" } });
    const file = fileWith(`${good}\r\n\r\n${typeof bad === "string" ? bad : JSON.stringify(bad)}\n${good}`);
    const error = await importMemories(store, file).catch((caught) => caught);
    expect(error.message).toMatch(/line 1202: /);
    expect(error.message).toMatch(message);
    expect(error.message).not.toContain("secret");
    expect((await store.scan({ tenantId: "acme" })).memories).toEqual([]);
  });

  test("an array that was cut short is refused", async () => {
    await expect(
      importMemories(adminStore(), fileWith(JSON.stringify(RECORDS).slice(0, -1))),
    ).rejects.toThrow(/cut short/);
  });

  test("the scope fills in, and replaces only with override", async () => {
    const store = adminStore();
    const scope = { tenantId: "t", entityId: "e", domain: "d" };
    await importMemories(store, fileWith('{"text":"bare","createdAt":"2024-03-01 10:00+09:00"}'), scope);
    const file = fileWith(jsonl([memory("a", "moved")]));
    await expect(importMemories(store, file, scope)).rejects.toMatchObject(
      failure("INVALID_INPUT", /the override option/),
    );
    await importMemories(store, file, { ...scope, override: true });
    expect(await everything(store)).toMatchObject([
      { ...scope, createdAt: new Date("2024-03-01T01:00Z") },
      { ...scope, text: "moved" },
    ]);
  });

  test("a rerun adds nothing on a backend that picks its own ids", async () => {
    const inner = adminStore();
    const capabilities = new Set([...inner.capabilities].filter((name) => name !== "caller-ids"));
    const store = decorateStore(inner, { capabilities });
    await importMemories(store, fileWith(jsonl(RECORDS.slice(0, 2))));
    await importMemories(store, fileWith(jsonl(RECORDS)));
    expect(await texts(inner)).toEqual(RECORDS.map(({ text }) => text));
  });

  test("the version 1 format is read, and written, unchanged", async () => {
    const store = adminStore();
    await importMemories(store, fixture("exchange-v1.jsonl"));
    expect(await exported(store, { tenantId: "acme" })).toBe(
      readFileSync(fixture("exchange-v1.jsonl"), "utf8"),
    );
  });

  test.each(["jsonl", "csv"])("facts and sources in %s are read, and written, unchanged", async (format) => {
    const store = adminStore();
    const sample = fixture(`exchange-v1-facts.${format}`);
    await importMemories(store, sample);
    expect(await everything(store)).toMatchObject([
      { memoryId: "said", text: "Send the kettle to Lyon" },
      { memoryId: "lyon", factId: "city", sourceId: "said" },
      { memoryId: "porto", factId: "city" },
      { memoryId: "expired" },
      { memoryId: "bill" },
    ]);
    expect(await exported(store, { tenantId: "acme", format })).toBe(readFileSync(sample, "utf8"));
  });

  test("derived ids never change, or a rerun after an upgrade would duplicate", async () => {
    const store = adminStore();
    await importMemories(store, fileWith(jsonl(RECORDS.slice(1))));
    await importMarkdown(store, fileWith("# A\n- b"), { tenantId: "acme", entityId: "a", domain: "chat" });
    expect((await everything(store)).map(({ memoryId }) => memoryId)).toMatchInlineSnapshot(`
      [
        "6f8768b0-62c5-8ed9-8c33-757d6e41f01b",
        "4d6593b3-6ac7-8df1-8bd0-e11c51d92c30",
        "55baf9c5-52d8-8943-886f-5ef797642784",
      ]
    `);
  });

  test("any memories survive export and import, across read chunks", async () => {
    const text = fc
      .tuple(fc.string({ unit: "binary" }), fc.constantFrom(1, 1, 3000))
      .map(([part, times]) => `x${`${part}\\"}`.repeat(times)}`);
    const input = fc.record({ text, attributes: fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 2 })) });
    const property = fc.asyncProperty(
      fc.array(input, { maxLength: 6 }),
      fc.constantFrom("utf-8", "utf-16le"),
      async (inputs, encoding) => {
        const [from, to] = [adminStore(), adminStore()];
        await from.storeAll(inputs.map((each) => memory("a", each.text, each)));
        await importMemories(
          to,
          fileWith(iconv.encode(await exported(from, { tenantId: "acme" }), encoding, { addBOM: true })),
        );
        expect(await everything(to)).toEqual(await everything(from));
      },
    );
    await fc.assert(property, { numRuns: 100, seed: 1 });
  });

  test("any bytes give a report or INVALID_INPUT", async () => {
    const pieces = fc.string({ unit: fc.constantFrom(...'{}[]",:\\\n#-*`> a1', '"text"', "---\n") });
    const scope = { tenantId: "t", entityId: "e", domain: "d" };
    const property = fc.asyncProperty(
      fc.oneof(fc.uint8Array(), pieces),
      fc.constantFrom(importMemories, importMarkdown),
      async (content, job) => {
        const store = adminStore();
        const result = await job(store, fileWith(content), scope).catch((error) => ({
          imported: error.code === "INVALID_INPUT" ? 0 : error,
        }));
        expect(result.imported).toBe((await everything(store)).length);
      },
    );
    await fc.assert(property, { numRuns: 300, seed: 1 });
  });
});

describe("Markdown", () => {
  const scope = { tenantId: "acme", entityId: "a", domain: "notes" };

  test("gives a memory per section or list item, under its heading path", async () => {
    const store = adminStore();
    await importMarkdown(store, fixture("MEMORY.md"), scope);
    expect(await texts(store)).toEqual([
      "Notes kept by the agent.",
      "Project > Build: Run the linter first.\n\n```sh\n# not a heading\n- not an item\n```",
      "Project > People: Zoë reviews releases\n- never on Fridays",
      "Project > People: [x] Ask Sam about the café budget",
      "Preferences: Short answers",
      "Preferences: Metric units",
    ]);
    expect((await everything(store))[2].attributes).toEqual({
      source: "MEMORY.md",
      headings: ["Project", "People"],
    });
  });

  async function imported(markdown) {
    const [store, notices] = [adminStore(), []];
    await importMarkdown(store, fileWith(markdown), { ...scope, onNotice: (notice) => notices.push(notice) });
    return { texts: await texts(store), notices };
  }

  test.each([
    [
      "a list keeps the line that introduces it",
      "# Rules\nBe brief.\n\nNever:\n- deploy on Friday\n- skip tests\n\n**Always**\n\n- lint",
      [
        "Rules: Be brief.",
        "Rules: Never: deploy on Friday",
        "Rules: Never: skip tests",
        "Rules: **Always** lint",
      ],
    ],
    [
      "a comment does not part a list from the line that introduces it",
      "Never:\n\n<!-- keep sorted -->\n\n- deploy on Friday",
      ["Never: deploy on Friday"],
    ],
    [
      "nor does a code block, which keeps that line too",
      "Never:\n\n```\nrm -r /\n```\n\n- deploy on Friday",
      ["Never:\n\n```\nrm -r /\n```", "Never: deploy on Friday"],
    ],
    [
      "a list that code or a comment cuts in two keeps it throughout, and no longer",
      "Never:\n- push\n\n```\nrm -r /\n```\n\n- deploy on Friday\n\n<!-- x -->\n\n- guess\n\nThat is all.\n\n- lint",
      [
        "Never: push",
        "Never:\n\n```\nrm -r /\n```\n\nThat is all.",
        "Never: deploy on Friday",
        "Never: guess",
        "lint",
      ],
    ],
    [
      "lines of § part the notes, but not in code",
      "Likes tea\n§\nNever:\n- milk\n- sugar\n§ \nSee § 4:\n```\n§\n```\n§\n",
      ["Likes tea", "Never:\n\n- milk\n- sugar", "See § 4:\n\n```\n§\n```"],
    ],
    [
      "a line with no colon introduces a list if it is no sentence, or points at the list",
      "# A\nThings to avoid\n- tabs\n# B\nDo none of the following.\n- share keys\n# C\nWe use Go.\n- lint",
      [
        "A: Things to avoid",
        "A: Things to avoid: tabs",
        "B: Do none of the following.",
        "B: Do none of the following: share keys",
        "C: We use Go.",
        "C: lint",
      ],
    ],
    ["a line that introduces no item stays", "To do:\n\n-\n\nDone:", ["To do:\n\nDone:"]],
    ["a number that is no count stays", "2019. Moved\n2021. Married", ["2019. Moved", "2021. Married"]],
    ["a day of the month stays", "1. Mai frei\n24. Dezember frei", ["1. Mai frei", "24. Dezember frei"]],
    [
      "a heading keeps a type in angle brackets",
      '# Vec<String> <a id="v"></a>\n- grows',
      ["Vec<String>: grows"],
    ],
    [
      "comments inside a line are left out",
      "- tea <!-- private -->\n- <!-- private -->\n\nUse `<!-- x -->`.<!-- private -->",
      ["tea", "Use `<!-- x -->`."],
    ],
    [
      "notes between two rules are no front matter",
      "---\nNote: call Sam\n\n# A\n- x\n\n---\n\n# B\n- y",
      ["Note: call Sam", "A: x", "B: y"],
    ],
    ["front matter may start with a comment", "---\n# meta\ntags:\n- a\nname: x\n---\n- tea", ["tea"]],
  ])("%s", async (_name, markdown, expected) => {
    expect((await imported(markdown)).texts).toEqual(expected);
  });

  test("says which headings it left out", async () => {
    expect(await imported("# Facts\n## Likes tea\n## Home\nOslo\n\nHas a cat\n---\n")).toEqual({
      texts: ["Facts > Home: Oslo"],
      notices: [expect.stringMatching(/nothing under them.*lines 2, 6/)],
    });
  });

  test("names the cause when the nesting is too deep to parse", async () => {
    await expect(imported(`${">".repeat(20_000)} a`)).rejects.toMatchObject(
      failure("INVALID_INPUT", /nested/),
    );
  });

  test("a note in another normal form or with other spaces is the same note", async () => {
    const store = adminStore();
    for (const note of ["- café au lait", "- cafe\u0301\u00a0au\n  lait"])
      await importMarkdown(store, fileWith(note), scope);
    expect(await texts(store)).toHaveLength(1);
  });

  test("importing it again, resaved and with one more item, adds only that item", async () => {
    const store = adminStore();
    await importMarkdown(store, fixture("MEMORY.md"), scope);
    const before = await everything(store);
    const edited = readFileSync(fixture("MEMORY.md"), "utf8")
      .replace("1. Short", "1. No emoji\n1. Short")
      .replaceAll("\n", " \r\n");
    await importMarkdown(
      store,
      fileWith(iconv.encode(edited, "utf-16le", { addBOM: true }), "MEMORY.md"),
      scope,
    );
    expect(await everything(store)).toEqual([
      ...before,
      expect.objectContaining({ text: "Preferences: No emoji" }),
    ]);
  });
});

describe("export", () => {
  test("writes a page of long texts in steps, with one header and every row", async () => {
    const store = adminStore();
    const long = [..."abcd"].map((letter) => `${letter} `.repeat(150_000).trim());
    await store.storeAll(long.map((text) => memory("a", text)));
    const csv = await exported(store, { tenantId: "acme", format: "csv" });
    expect(parse(csv, { bom: true, columns: true }).map(({ text }) => text)).toEqual(long);
  });

  test("gives one entity whole, expired memories included", async () => {
    const store = adminStore();
    await store.storeAll([
      ...Array.from({ length: 1100 }, (_, i) => memory("a", `n${i}`, { expiresAt: new Date(1) })),
      memory("b", "other"),
    ]);
    const lines = (await exported(store, { tenantId: "acme", entityId: "a" })).trimEnd().split("\n");
    expect(lines.map((line) => JSON.parse(line).text)).toEqual(
      Array.from({ length: 1100 }, (_, i) => `n${i}`),
    );
    await expect(exported(store, { tenantId: "acme", entityId: undefined })).rejects.toMatchObject({
      code: "INVALID_INPUT",
    });
  });

  test("no CSV cell can run as a formula", async () => {
    const store = adminStore();
    const formulas = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " \n=1", "＝1"];
    await store.storeAll([...formulas, 'a,"b"\nc'].map((text) => memory("=id", text)));
    const rows = parse(await exported(store, { tenantId: "acme", format: "csv" }), {
      bom: true,
      columns: true,
    });
    expect(rows.map(({ text }) => text)).toEqual([...formulas.map((text) => `'${text}`), 'a,"b"\nc']);
    expect(rows[0].entityId).toBe("'=id");
  });
});

describe("copy", () => {
  async function source() {
    const store = adminStore();
    await importMemories(store, fixture("exchange-v1.jsonl"));
    await store.storeAll(
      Array.from({ length: 2500 }, (_, i) =>
        memory(`u${i % 3}`, `n${i}`, { tenantId: "t2", memoryId: `m${2500 - i}` }),
      ),
    );
    return store;
  }

  test("keeps ids, times, order and vectors, and resumes after a failure", async () => {
    const [from, to] = [await source(), adminStore()];
    let batches = 0;
    const flaky = decorateStore(to, {
      storeAll: (inputs) =>
        ++batches === 2 ? Promise.reject(new MemoryError("UNAVAILABLE", "Down.")) : to.storeAll(inputs),
    });
    await expect(copyStore(from, flaky)).rejects.toMatchObject(failure("UNAVAILABLE", /stopped after 1000/));
    expect(await copyStore(from, flaky)).toEqual({
      ok: true,
      copied: 2503,
      skipped: 0,
      missing: 0,
      extra: 0,
      misordered: 0,
    });
    expect(await everything(to)).toEqual(await everything(from));
  });

  test.each([
    ["drops a memory", (inputs) => inputs.slice(1), { missing: 1, extra: 0 }],
    [
      "drops vectors",
      (inputs) => inputs.map((input) => ({ ...input, embedding: undefined })),
      { missing: 1 },
    ],
    ["resets times", (inputs) => inputs.map((input) => ({ ...input, storedAt: undefined })), { missing: 3 }],
    ["reorders", (inputs) => inputs.toReversed(), { missing: 0, misordered: 1 }],
    ["holds more", (inputs) => [...inputs, memory("gone", "erased at the source")], { missing: 0, extra: 1 }],
  ])("the comparison finds a target that %s", async (_name, distort, found) => {
    const to = adminStore();
    const faulty = decorateStore(to, { storeAll: (inputs) => to.storeAll(distort(inputs)) });
    expect(await copyStore(await source(), faulty, { tenantIds: ["acme"] })).toMatchObject({
      ok: false,
      ...found,
    });
  });
});

describe("records that share an id", () => {
  const withId = (entityId, text) => memory(entityId, text, { memoryId: "m1" });

  test("count once, and the import says that the last one wins", async () => {
    const [store, notices] = [adminStore(), []];
    const file = fileWith(
      [withId("a", "first"), withId("b", "other"), withId("a", "last")]
        .map((record) => JSON.stringify(record))
        .join("\n"),
    );
    const report = await importMemories(store, file, { onNotice: (message) => notices.push(message) });
    expect([report.imported, await texts(store)]).toEqual([2, ["last", "other"]]);
    expect(notices).toEqual([expect.stringMatching(/line 3: .*same memoryId/)]);
  });

  test("are refused when only an override makes them collide", async () => {
    const store = adminStore();
    const file = fileWith(JSON.stringify([withId("a", "a's"), withId("b", "b's")]));
    await expect(importMemories(store, file, { entityId: "both", override: true })).rejects.toMatchObject(
      failure("CONFLICT", /the override option/),
    );
    expect(await texts(store)).toEqual([]);
  });
});

test("a copy names a chosen tenant that has no memories", async () => {
  const [from, notices] = [adminStore(), []];
  await from.store(memory("a", "one"));
  await copyStore(from, adminStore(), {
    tenantIds: ["acme", "acne"],
    onNotice: (message) => notices.push(message),
  });
  expect(notices).toEqual([expect.stringContaining('"acne"')]);
});

test("a Markdown list that code cuts keeps the ids that 0.2.0 gave its notes", async () => {
  const store = adminStore();
  const file = fileWith("Never:\n\n- push\n\n```\nrm -r /\n```\n\n- deploy on Friday\n");
  await importMarkdown(store, file, { tenantId: "t", entityId: "e", domain: "d" });
  expect((await everything(store)).slice(1)).toMatchObject([
    { memoryId: "232732e2-dd94-810a-8bd1-f04ac869be07", text: "Never:\n\n```\nrm -r /\n```" },
    { memoryId: "76d14cbb-6544-89cd-8ffe-03e15ea890fd", text: "Never: deploy on Friday" },
  ]);
});
