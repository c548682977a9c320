import { eraseEntities, importMarkdown, importMemories, readErasureList } from "@casemem/admin";
import iconv from "iconv-lite";
import { describe, expect, test } from "vitest";
import { adminStore, failure, fileWith, memory, texts } from "./support.js";

const scope = { tenantId: "acme", entityId: "a", domain: "chat" };

async function imported(job, content, options = {}) {
  const [store, notices] = [adminStore(), []];
  await job(store, fileWith(content), { ...scope, onNotice: (notice) => notices.push(notice), ...options });
  return { texts: await texts(store), notices };
}

describe.each([
  ["JSON Lines", importMemories, (notes) => notes.map((text) => JSON.stringify({ text })).join("\n")],
  ["CSV", importMemories, (notes) => ["text", ...notes].join("\n")],
  ["Markdown", importMarkdown, (notes) => notes.map((note) => `- ${note}`).join("\n")],
])("%s", (_format, job, write) => {
  const notes = ["„Gruß“", "« terminé »", "Spaß…"];

  test.each([
    ["windows-1252", false, "Windows-1252"],
    ["utf-16le", false, "UTF-16"],
    ["utf-16be", false, "UTF-16"],
    ["utf-16be", true, "UTF-16"],
    ["utf-32le", true, "UTF-32"],
  ])("is read in %s (BOM: %s), and a notice says so", async (encoding, addBOM, name) => {
    expect(await imported(job, iconv.encode(write(notes), encoding, { addBOM }))).toEqual({
      texts: notes,
      notices: [expect.stringMatching(new RegExp(`read as ${name}\\b`, "i"))],
    });
  });

  test("is read in Windows-1252 when the first accent comes late", async () => {
    const late = ["x".repeat(300_000), "café"];
    expect((await imported(job, iconv.encode(write(late), "windows-1252"))).texts).toEqual(late);
  });

  test("is read in the encoding that is given", async () => {
    const file = iconv.encode(write(["Любит чай"]), "windows-1251");
    expect(await imported(job, file, { encoding: "cp1251" })).toEqual({ texts: ["Любит чай"], notices: [] });
    await expect(imported(job, file, { encoding: "cyrilic" })).rejects.toThrow(/"cyrilic" is not known/);
    await expect(imported(job, file, { encoding: "utf-8" })).rejects.toMatchObject(
      failure("INVALID_INPUT", /line \d: this is not utf-8 text/),
    );
  });

  test("keeps a replacement character and a byte order mark that are part of the text", async () => {
    const odd = ["a\ufffdb", "a\ufeffb"];
    expect(await imported(job, write(odd))).toEqual({ texts: odd, notices: [] });
  });
});

test.each([
  '{"text":"a"},\n{"text":"b"},\n',
  '[{"text":"a"},{"text":"b"},]',
  '\ufeff[{"text":"a"}]\ufeff[{"text":"b"}]\x1a',
  '{"text":"a"}{"text":"b"}',
])("records may be joined as in %j", async (content) => {
  expect((await imported(importMemories, content)).texts).toEqual(["a", "b"]);
});

test("an escaped byte order mark is text too", async () => {
  expect((await imported(importMemories, '{"text":"a\\ufeffb"}')).texts).toEqual(["a\ufeffb"]);
});

test.each([0, 1, 2, 3, 4, 5, 6, 7, 8])(
  "escapes are read whole where a chunk of the file ends %i bytes on",
  async (shift) => {
    const start = "a".repeat(65_536 - '[{"text":"'.length - shift);
    const { texts } = await imported(importMemories, `[{"text":"${start}\\\\\\uFEFF\\\\ufeff\ufeffé"}]`);
    expect(texts.map((text) => text.slice(start.length))).toEqual(["\\\ufeff\\ufeff\ufeffé"]);
  },
);

test.each(["ID3\nID4", "BMW-1\nBMW-2", "MZ-1\nMZ-2"])("the list %j is no binary file", async (list) => {
  const entities = await readErasureList(fileWith(list), { tenantId: "acme" });
  expect(entities.map(({ entityId }) => entityId)).toEqual(list.split("\n"));
});

test("an id that may be misread fails if it finds nothing, and is erased once the encoding is given", async () => {
  const store = adminStore();
  await store.storeAll(["zoë", "Łukasz"].map((id) => memory(id, id)));
  const file = fileWith(iconv.encode("zoë\nŁukasz\nnobody", "windows-1250"));
  const erase = async (options) =>
    eraseEntities(store, await readErasureList(file, { tenantId: "acme", ...options }));
  const notices = [];
  const first = await erase({ onNotice: (notice) => notices.push(notice) });
  expect(notices).toEqual([expect.stringContaining("read as Windows-1252")]);
  expect(first.rows.map(({ status }) => status)).toEqual(["erased", "failed", "none-found"]);
  expect(first.rows[1].error.message).toContain("the option encoding");
  expect(await erase({ encoding: "windows-1250" })).toMatchObject({ erased: 1, failed: [] });
  expect(await texts(store)).toEqual([]);
});
