import { Readable } from "node:stream";
import { readErasureList } from "@casemem/admin";
import { stringify } from "csv-stringify/sync";
import fc from "fast-check";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { failure, fileWith, tempPath } from "./support.js";

const read = (content, options = {}) => readErasureList(fileWith(content), { tenantId: "acme", ...options });
const ids = async (content, options?) => (await read(content, options)).map(({ entityId }) => entityId);

const IDS = ["007", "9007199254740993", "*", "zoë’s"];
const PEOPLE = "name,entityId\nAnn,1001\nBob,1002\nCy,1003";
const plain = IDS.join("\n");
const sheet = (separator, header = "entityId") =>
  [`name${separator}${header}`, ...IDS.map((id) => `Doe${separator}${id}`)].join("\n");

test.each([
  ["one id a line", plain],
  ["CRLF", `${IDS.join("\r\n")}\r\n`],
  ["CR", IDS.join("\r")],
  ["a BOM", `\ufeffentityId\n${plain}`],
  ["UTF-16LE", iconv.encode(sheet("\t"), "utf-16le", { addBOM: true })],
  ["UTF-16BE", iconv.encode(sheet(","), "utf-16be", { addBOM: true })],
  ["UTF-16 with no BOM", iconv.encode(plain, "utf-16le")],
  ["Windows-1252", iconv.encode(sheet(";"), "windows-1252")],
  ["a sep= line", `sep=;\r\n${sheet(";")}`],
  ["tabs with empty cells", `a\tb\tentityId\tc\n${IDS.map((id) => `\t"x"\t${id}\t`).join("\n")}`],
  ["a code fence around it", `\`\`\`csv\n${sheet(",")}\n\`\`\`\n`],
  ["bars", sheet("|")],
  ["the header entity_id", sheet(",", "entity_id")],
  ["the header ENTITY ID", sheet(",", " ENTITY\u00a0ID ")],
  ["a lone user_id header", `user_id\n${plain}`],
  ["quotes and padding", IDS.map((id) => `\u00a0 "${id}"\u3000`).join("\n")],
  ["invisible padding", IDS.map((id) => `\u200b${id}\u202c\t`).join("\n")],
  ["Excel's text formulas", IDS.map((id) => `="${id}"`).join("\n")],
  ["blank rows and duplicates", `\n${sheet(",")}\n,\n \nDoe,007\n`],
  ["trailing separators", IDS.map((id) => `${id};;`).join("\n")],
  ["a title", `Erasure requests, March\n${sheet(";")}`],
  ["a one-word title", `Requests\nEntity ID\n${plain}`],
  ["a repeated header", `entityId\n007\nentityId\n${plain}`],
  ["commas and lines in another column", `entityId;note\n${IDS.map((id) => `${id};"a, b,\nc"`).join("\n")}`],
])("reads %s", async (_name, content) => {
  expect(await ids(content)).toEqual(IDS);
});

test("keeps ids that only look odd", async () => {
  const odd = [
    "Mary Ann",
    "auth0|123",
    "12e45",
    "{a}",
    'o"neil',
    "#7",
    "#GENERAL",
    "192.168.100.200",
    "123.456.789-00",
    "555 123 456",
  ];
  expect(await ids(odd.join("\n"))).toEqual(odd);
  expect(await ids('"Doe, Jane"\n"a;b"')).toEqual(["Doe, Jane", "a;b"]);
});

test.each([
  ["entityId\nu1\n9.0072E+15", /row 3: .*scientific notation/],
  ["u1\n9,0072E+15", /row 2: .*scientific notation/],
  ["name;entityId\nDoe;9,0072E+15", /row 2: .*scientific notation/],
  ["entityId,name\n9,0072E+15,Doe", /row 2: .*scientific notation/],
  ["entityId\n1E+16", /scientific notation/],
  ["entityId\n1001.0", /row 2: .*reformatted/],
  ['entityId\n"1,234,567"', /row 2: .*reformatted/],
  ["entityId\n#N/A", /row 2: .*spreadsheet error/],
  ["id,email\n1,a@example.org", /row 1: the id column is ambiguous/],
  ["u1\nDoe, Jane", /row 2: the id column is ambiguous/],
  ["entityId,Entity ID\na,b", /columns 1 and 2/],
  ["entityId\nDoe, Jane", /row 2: .*line up/],
  ["name,entityId\nDoe,\n", /row 2: the row has no id/],
  ['entityId\nu1\n"u2\nu3', /row 3: a quote is opened/],
  ['entityId\n"u1\nu2"', /row 2: the cell spans several lines/],
  ["alice\nentityId\nzed", /row 1: this could be an id/],
  ["u1\nu2\n\nentityId\nu3", /row 2: this could be an id/],
  ["User ID,Kind\nu1,Entity\nu2,Person", /row 1: the id column is ambiguous/],
  ["User ID,Legal form\nu1,Natural person\nu2,Entity\nu3,Trust", /row 1: the id column is ambiguous/],
  ["name,entityId,note\nRoe,u1,\nDoe, Jane,u2,", /row 3: .*line up/],
  ["name,entityId,,\nRoe,u1,,\nDoe, Jane,u2,,", /row 3: .*line up/],
  ["name,entityId,note\nDoe, Jane,u2,", /row 2: .*line up/],
  ["entityId\n'+4917012345", /row 2: .*apostrophe/],
  ["'007", /row 1: .*apostrophe/],
  ["entityId,name\nu1,Ann\nname,Entity ID\nBob,u2", /row 3: .*second table/],
  ["tenant,entityId\nother,u1", /row 2: .*tenant "other"/],
  ...["1.234.567", "1\u202f234", "1\u00a0234", "1'234", "1’234", "12,34,567", "1,234.00", "1.234,00"].map(
    (id) => [`name;entityId\nDoe;${id}`, /row 2: .*reformatted/],
  ),
  ...["#NOM?", "#¡VALOR!", "#N/D", "#Н/Д", "#SAKNAS!", "#ДЕЛ/0!", "#ERROR!", "Err:502"].map((cell) => [
    `entityId\nu1\n${cell}`,
    /row 3: .*spreadsheet error/,
  ]),
  ["entityId,name\nu1,Ann\nu2;Bob", /row 3: .*line up/],
  ['entityId,name\nu1,Ann\n"u2,""Doe, J"""', /row 3: .*line up/],
  ["\ufeffentityId\nu1\ufeffentityId\nu2", /row 2: .*joined/],
  ["name,entityId\nAnn,1001\nBob,1002\nTotal,2", /row 4: .*total/],
  ["name;entityId\nAnn;1001\nSumme:;1", /row 3: .*total/],
  ["Entity,User ID\nAcme GmbH,u1", /row 1: the id column is ambiguous/],
  ["Tenant ID (UUID),entityId\nother,u1", /row 2: .*tenant "other"/],
  ["{\\rtf1\\ansi\nu1}", /rich text/],
  ...[",3", "Count,3", "Anzahl,4", "Somme,3006"].map((last) => [
    `${PEOPLE}\n${last}`,
    /row 5: .*a count, a total/,
  ]),
  [`${PEOPLE.replaceAll(",", ";")}\nErgebnis;3`, /row 5: .*a count, a total/],
  [`${PEOPLE}\nCount,3\nYear,2026`, /row 5: .*a count, a total/],
  [`${PEOPLE}\n\n3`, /row 6: .*line up/],
  ["entityId\n1001\n1002\n1003\n\n3", /row 6: .*a count, a total/],
  ["entityId,name\nu-1001,Ann\nu-1002,Bob\n2,", /row 4: .*a count, a total/],
  ["5\n7\n9\n3", /row 4: .*a count, a total/],
  ["name,entityId,ticket\nAnn,1001,204\n1002,205", /row 3: .*line up/],
  ["entityId,ticket\n1001,204\nticket,user_id\n205,1002", /row 3: .*second table/],
  ["entityId,ticket\nann,T-204\nrequest,Customer ID\nT-205,bob", /row 3: .*second table/],
  [`${PEOPLE}\nstatus,request\nopen,204`, /row 5: .*second table/],
  ["entityId\n1001\n\nTickets\n204", /row 4: .*second table/],
  ["entityId,note\n1,1001,\n2,1002,\n3,1003,", /row 2: .*line up/],
  ["entityId,name,\n1,1001,Ann\n2,1002,Bob", /row 2: .*line up/],
  ["entityId,ticket\n1001,204\nVorgang,Kunde\n205,1002", /row 3: .*second table/],
  ["entityId,ticket\nu-1,204\n\nref,person\n205,u-2", /row 4: .*second table/],
  ["name,entityId\nAnn,5\nBob,1002\nCount,2\nCy,1003", /row 4: .*a count, a total/],
  ["entityId\n1,1001\n2,1002\n3,1003", /row 2: .*line up/],
  ["Jane Doe\nJohn Roe\nUsername\nZoe Poe", /row 2: this could be an id/],
  ["Jane\nUsername\nZoe", /row 1: this could be an id/],
  ["entityId,manager,age\n17,88,30\n88,41", /row 3: .*line up/],
  ["entityId,note\n1001\nbob,x", /row 2: .*line up/],
  ["name,entityId\nAnn,7\nBob,12\nCy,5\nRows,4", /row 5: .*a count, a total/],
  ...["Average,1003", "平均,1003", ",2026", "\nYear,2026", "Largest gap,4"].map((last) => [
    `name,entityId\nAnn,1001\nBob,1002\nCy,1006\n${last}`,
    /row [56]: .*a count, a total/,
  ]),
  ["name,entityId\nAnn,10\nBob,20\nCy,40\nDi,90\nMedian,30", /row 6: .*a count, a total/],
  ["entityId\nann\nbob\n\nDo not erase:\ncy", /row 5: .*second table/],
  ...["Do not erase", "KEEP", "Keep until 2027", "Not yet (ticket 4):", "# keep", "---"].map((heading) => [
    `entityId,name\nu-1,Ann\n${heading},\nu-2,Bob`,
    /row 3: .*second table/,
  ]),
  ["ann\nbob\non hold\ncy", /row 3: .*second table/],
  ["entityId\n\n", /no ids/],
  ['["u1"]', /this is JSON/],
  ["PK\x03\x04rest", /zip archive.*CSV/],
  [Buffer.from("d0cf11e0a1b11ae1", "hex"), /workbook.*CSV/],
  [Buffer.concat([Buffer.from("zoë\n"), Buffer.from([0xe9])]), /line 2: .*not utf-8.*the option encoding/],
])("stops at %j", async (content, message) => {
  await expect(read(content)).rejects.toMatchObject(failure("INVALID_INPUT", message));
});

test.each([
  [["ann", "Bob", "cy"]],
  [["Ann Lind", "u-1", "Bob Roe", "u-2"]],
  [["5550104477", "+1 555 010 4478", "5550104479"]],
])("no id of %j is taken for a heading", async (listed) => {
  expect(await ids(listed.join("\n"))).toEqual(listed);
});

test("an id of several words is no heading if its row is filled like the others", async () => {
  expect(await ids("entityId,note\nu-1,asked\nMary Ann,asked\nu-2,asked")).toEqual([
    "u-1",
    "Mary Ann",
    "u-2",
  ]);
});

test("a column can be chosen by header or by number", async () => {
  expect(await ids("Title\n\nid,E-mail\n1,a@example.org", { column: "email" })).toEqual(["a@example.org"]);
  expect(await ids("Doe;u1\nRoe;u2", { column: "2" })).toEqual(["u1", "u2"]);
  expect(await ids("name|ref\nDoe|u1", { column: "ref" })).toEqual(["u1"]);
  await expect(read("id,name\n1,Doe", { column: "email" })).rejects.toThrow(
    /no column is headed "email".*"id", "name"/,
  );
});

test.each([
  ["17;Doe, J\n18;Roe, K", "1", /separator is ambiguous.*sep=/],
  ["Doe, J\tu1\nRoe, K\tu2", "2", /separator is ambiguous/],
  ["Ann,u1\nDoe, Jane,u2", "2", /row 2: .*line up/],
  ["Ann,1001,204\n1002,205", "2", /row 2: .*line up/],
])("with no header to go by, stops at %j", async (content, column, message) => {
  await expect(read(content, { column })).rejects.toMatchObject(failure("INVALID_INPUT", message));
});

test("reads the lists that only resemble doubtful ones", async () => {
  expect(await ids("sep=;\nDoe, J;u1\nRoe, K;u2", { column: "2" })).toEqual(["u1", "u2"]);
  expect(await ids("Doe, J;u1\nRoe;u2", { column: "2" })).toEqual(["u1", "u2"]);
  expect(await ids("name,entityId\nShell,u1\nTotal,u2")).toEqual(["u1", "u2"]);
  expect(await ids("u-17\n\nzoë\n007")).toEqual(["u-17", "zoë", "007"]);
  const mixed = ["007", "zoë@example.org", "9007199254740993"];
  expect(await ids(`entityId,note\n${mixed.map((id) => `${id},by post`).join("\n")}`)).toEqual(mixed);
  expect(await ids("Kundennummer\n1001\n1007")).toEqual(["Kundennummer", "1001", "1007"]);
  expect(await ids('entityId,note\n17,x\n40,"a\nb"\n95,x')).toEqual(["17", "40", "95"]);
  expect(await ids("1\n2\n3")).toEqual(["1", "2", "3"]);
  expect(await ids("3\n1001\n1002\n1003")).toEqual(["3", "1001", "1002", "1003"]);
  expect(await ids("name,entityId\nAnn,1001\n,1002")).toEqual(["1001", "1002"]);
  expect(await ids("entityId,channel\nann,\nbob,email\n1003,post")).toEqual(["ann", "bob", "1003"]);
  expect(await ids("Entity ID,User ID\nu1,x")).toEqual(["u1"]);
  expect(await ids(iconv.encode("name;entityId\nИванов;u1", "windows-1251"))).toEqual(["u1"]);
});

test("a tenant column lets a list span tenants", async () => {
  const expected = [
    { tenantId: "t1", entityId: "u", row: 2 },
    { tenantId: "t2", entityId: "u", row: 3 },
  ];
  expect(await read("Tenant ID,Entity ID\nt1,u\nt2,u", { tenantId: undefined })).toEqual(expected);
  expect(await read("org,entityId\nt1,u\nt2,u", { tenantId: undefined, tenantColumn: "org" })).toEqual(
    expected,
  );
  await expect(read("u1", { tenantId: undefined })).rejects.toThrow(/no tenant/);
});

test("a tenant column counts also when the id column is chosen by number", async () => {
  await expect(read("tenant,ref\nother,u1", { column: "2" })).rejects.toThrow(/row 2: .*tenant "other"/);
  expect(await read("org,ref\nt1,u1", { tenantId: undefined, column: "2", tenantColumn: "org" })).toEqual([
    { tenantId: "t1", entityId: "u1", row: 2 },
  ]);
  await expect(read("t1,u1", { tenantId: undefined, column: "1", tenantColumn: "1" })).rejects.toThrow(
    /same column/,
  );
});

test("a tenant column that is not there is not ignored in favour of the given tenant", async () => {
  await expect(read("u1,other\nu2,other", { column: "1", tenantColumn: "3" })).rejects.toThrow(/no column 3/);
});

test("reads a stream, and names a missing file", async () => {
  expect(await readErasureList(Readable.from([Buffer.from("a\nb")]), { tenantId: "t" })).toHaveLength(2);
  await expect(readErasureList(tempPath())).rejects.toThrow(/no such file/);
});

test("any ids survive any way of saving them", async () => {
  const id = fc
    .string({ unit: fc.constantFrom(..."ab07 ,;|\"'=*é日"), maxLength: 8 })
    .map((middle) => `<${middle}>`);
  const saved = fc.record({
    delimiter: fc.constantFrom(",", ";", "\t"),
    record_delimiter: fc.constantFrom("\n", "\r\n", "\r"),
    quoted: fc.boolean(),
  });
  const property = fc.asyncProperty(
    fc.uniqueArray(id, { minLength: 1 }),
    saved,
    fc.constantFrom("utf-8", "utf-16le", "utf-16be"),
    async (list, format, encoding) => {
      const csv = stringify([["note", "entityId"], ...list.map((each) => ["x", each])], format);
      expect(await ids(iconv.encode(csv, encoding, { addBOM: true }))).toEqual(list);
    },
  );
  await fc.assert(property, { numRuns: 300, seed: 1 });
});

test("any bytes give ids or INVALID_INPUT", async () => {
  const pieces = fc.string({
    unit: fc.constantFrom("entityId", "tenant", "sep=", "a", "1", ",", ";", "\t", '"', "\n", "\r", " "),
  });
  const property = fc.asyncProperty(fc.oneof(fc.uint8Array(), pieces), async (content) => {
    const result = await ids(content).catch((error) => error.code);
    expect(result === "INVALID_INPUT" || result.every((each) => each.trim() === each && each !== "")).toBe(
      true,
    );
  });
  await fc.assert(property, { numRuns: 300, seed: 1 });
});
