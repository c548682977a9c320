import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { strToU8, unzipSync, zipSync } from "fflate";
import { writeXlsx } from "hucre";
import { expect, test } from "vitest";
import { fileWith } from "./support.js";

const PROGRAM = `
  const [job, file] = process.argv.slice(1);
  const admin = await import("@casemem/admin");
  const options = { tenantId: "t", entityId: "e", domain: "d", dryRun: true };
  const run = job === "readErasureList" ? admin[job](file, options) : admin[job](() => {}, file, options);
  await run.catch((error) => console.log(error.code, error.message));
`;

async function errorInSmallHeap(job, content) {
  const { stdout } = await promisify(execFile)(
    process.execPath,
    ["--max-old-space-size=256", "--input-type=module", "-e", PROGRAM, job, fileWith(content)],
    { cwd: import.meta.dirname },
  );
  return stdout;
}

async function workbookOf(rows, strings = "") {
  const parts = unzipSync(await writeXlsx({ sheets: [{ name: "A", rows: [["entityId"]] }] }));
  const sheet = strToU8(`<worksheet><sheetData>${rows}</sheetData></worksheet>`);
  return zipSync(
    { ...parts, "xl/worksheets/sheet1.xml": sheet, "xl/sharedStrings.xml": strToU8(`<sst>${strings}</sst>`) },
    { level: 1 },
  );
}

test.each([
  ["a list of ten million rows", "readErasureList", () => "1\n".repeat(1e7), /100,000 lines and 8 MB/],
  ["a list of many short rows", "readErasureList", () => "1\n".repeat(1e6), /100,000 lines/],
  [
    "a workbook that unpacks to far more",
    "readErasureList",
    () => workbookOf("<row><c><v>1</v></c></row>".repeat(1e6)),
    /20 MB once unpacked/,
  ],
  [
    "a workbook with one far cell",
    "importMemories",
    () => workbookOf('<row r="1000000"><c r="S1000000"><v>1</v></c></row>'),
    /200,000 cells/,
  ],
  [
    "a workbook of a million strings",
    "importMemories",
    () => workbookOf("", "<si><t>a</t></si>".repeat(1e6)),
    /200,000 cells/,
  ],
  ["a record five million levels deep", "importMemories", () => `{"text":${"[".repeat(5e6)}`, /100 levels/],
  [
    "Markdown 1,000 levels deep",
    "importMarkdown",
    () => Array.from({ length: 1000 }, (_, i) => `${"  ".repeat(i)}- a`).join("\n"),
    /20 levels/,
  ],
])(
  "in a heap of 256 MB, %s is refused by its limit",
  { timeout: 60_000 },
  async (_name, job, make, limit) => {
    const stdout = await errorInSmallHeap(job, await make());
    expect(stdout).toMatch(/^INVALID_INPUT/);
    expect(stdout).toMatch(limit);
  },
);

test("the space between records does not add up to one that is too large", async () => {
  const spaced = `{"text":"hello"}\n${" ".repeat(2 ** 20)}\n`.repeat(17);
  expect(await errorInSmallHeap("importMemories", `${spaced}{"text":7}`)).toMatch(/line 35: text/);
});
