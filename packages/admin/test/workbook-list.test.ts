import { createReadStream } from "node:fs";
import { join } from "node:path";
import { readErasureList } from "@casemem/admin";
import { writeXlsx } from "hucre";
import { expect, test } from "vitest";
import { failure, fileWith } from "./support.js";

// Written by XlsxWriter, so that the reader is not tested only against its own library.
const SAMPLE = join(import.meta.dirname, "fixtures/requests.xlsx");
const ids = async (source, options?) =>
  (await readErasureList(source, { tenantId: "acme", ...options })).map(({ entityId, row }) => [
    row,
    entityId,
  ]);
const workbook = async (...sheets) => fileWith(await writeXlsx({ sheets }));

test("reads ids as they were typed, from a file or a pipe", async () => {
  const expected = [
    [5, "007"],
    [6, "9007199254740993"],
    [7, "123456789012345"],
    [9, "zoë’s"],
    [10, "u-1001"],
  ];
  expect(await ids(SAMPLE, { sheet: "Requests" })).toEqual(expected);
  expect(await ids(createReadStream(SAMPLE), { sheet: "Requests" })).toEqual(expected);
});

test.each([
  ["Padded", /shows 00123 but holds 123/],
  ["Long", /up to 15 digits/],
  ["Fraction", /number 1\.1,/],
  ["Date", /holds a date/],
  ["Count", /counts or totals/],
  ["Error", /error #N\/A/],
  ["Hidden", /hidden or filtered/],
  ["Struck", /struck through/],
  ["Merged", /has no id/],
])("stops at the row whose id is doubtful: %s", async (sheet, message) => {
  const error = await ids(SAMPLE, { sheet }).catch((thrown) => thrown);
  expect(error).toMatchObject(failure("INVALID_INPUT", message));
  expect(error.message).toContain("row 3:");
});

test("a formula that was never worked out is no blank row", async () => {
  const cells = new Map([["2,0", { formula: "B1" }]]);
  const file = await workbook({ name: "A", rows: [["entityId"], ["u1"], [null]], cells });
  await expect(ids(file)).rejects.toThrow(/row 3: .*formula with no result/);
});

test("takes the only sheet with data, and never chooses between several", async () => {
  const people = { name: "People", rows: [["entityId"], ["u1"]] };
  expect(await ids(await workbook({ name: "Empty", rows: [] }, people))).toEqual([[2, "u1"]]);
  const two = await workbook(people, { name: "Keep", rows: [["entityId"], ["u2"]] });
  await expect(ids(two)).rejects.toThrow(/"People", "Keep".*the option sheet/);
  await expect(ids(two, { sheet: "Other" })).rejects.toThrow(/"People", "Keep".*the option sheet/);
  await expect(ids(fileWith("u1"), { sheet: "People" })).rejects.toThrow(/no sheet to choose/);
});

test("the rules of shape hold for a workbook too", async () => {
  const rows = [
    ["name", "entityId"],
    ["Ann", 1001],
    ["Bob", 1002],
    [null, 2],
  ];
  await expect(ids(await workbook({ name: "A", rows }))).rejects.toThrow(/row 4: .*a count, a total/);
});

test("refuses a workbook past the limit", async () => {
  const large = Buffer.concat([
    Buffer.from("PK\x03\x04"),
    Buffer.alloc(5 * 2 ** 20),
    Buffer.from("xl/workbook.xml"),
  ]);
  await expect(ids(fileWith(large))).rejects.toThrow(/at most 5 MB/);
});
