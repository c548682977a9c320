import { readErasureList } from "@casemem/admin";
import { strToU8, zipSync } from "fflate";
import { writeXlsx } from "hucre";
import { describe, expect, test } from "vitest";
import { ANN, failure, fileWith, imported } from "./support.js";

describe("a help desk's export", () => {
  test.each([
    ["subject,description_text", "Late,No parcel", "Late\n\nNo parcel"],
    ["description,description_text,subject", "<p>No parcel</p>,No parcel,Late", "Late\n\nNo parcel"],
    ["subject", "Late", "Late"],
    ["Ticket Subject;Ticket Description", "Late;", "Late"],
    ["Subject,Body", "Late,No parcel", "Late\n\nNo parcel"],
    ["Title,Description", "Late,No parcel", "Late\n\nNo parcel"],
    ["Title,Note", "Dr,No parcel", "No parcel"],
    ["subject,text", "Late,No parcel", "No parcel"],
    [
      "Summary,Description,Comment,Comment",
      "Late,No parcel,Sent,Arrived",
      "Late\n\nNo parcel\n\nSent\n\nArrived",
    ],
  ])("headed %s is read", async (header, row, text) => {
    expect((await imported(`${header}\n${row}`, ANN)).texts).toEqual([text]);
  });

  test("gives its requester, ticket and date, and a list for a repeated header", async () => {
    const file =
      "Ticket ID,Requester ID,Subject,Created time,Labels,Labels\n41,u1,Late,25 Jun 2025,post,urgent";
    expect((await imported(file)).memories).toMatchObject([
      {
        entityId: "u1",
        caseId: "41",
        createdAt: new Date("2025-06-25"),
        attributes: { Labels: ["post", "urgent"] },
      },
    ]);
  });

  test("keeps the id that 0.2.0 gave a row, so that a second import replaces it", async () => {
    const file = "Ticket ID,Subject,Body,Created time\n41,Late,No parcel,2025-06-25";
    expect((await imported(file, ANN)).memories[0].memoryId).toBe("930039c7-8498-816f-8f83-e0d303c35516");
  });

  test("has its header below a title that reads like one", async () => {
    const file = "Subject:,Calls in June,\nDate,Note,Agent\n2025-06-25,Wants a refund,Bo";
    expect((await imported(file, ANN)).texts).toEqual(["Wants a refund"]);
  });

  const GERMAN = "Mandant;Kunde;Vorgang;Am;Betreff;Inhalt;Note\nacme;u1;41;25.06.2025;Spät;Kein Paket;2";
  const NAMED = {
    textColumn: ["Betreff", "inhalt"],
    tenantColumn: "Mandant",
    entityColumn: "Kunde",
    caseColumn: "Vorgang",
    dateColumn: "Am",
  };

  test("with other headers is read by the columns that are named", async () => {
    expect((await imported(GERMAN, { ...NAMED, tenantId: undefined })).memories).toMatchObject([
      {
        tenantId: "acme",
        entityId: "u1",
        caseId: "41",
        createdAt: new Date("2025-06-25"),
        text: "Spät\n\nKein Paket",
        attributes: { Note: "2" },
      },
    ]);
  });

  test.each([
    [
      GERMAN,
      { textColumn: "Text" },
      /row 1: no column is headed "Text"\. The headers are "Mandant", "Kunde"/,
    ],
    [GERMAN, { ...NAMED, caseColumn: "Fall" }, /row 1: no column is headed "Fall"\. The headers/],
    [GERMAN, { textColumn: "Inhalt" }, /row 1: .*whose.*entityColumn.*"Kunde"/],
    ["Note,Comment\na,b", ANN, /row 1: .*"Note", "Comment".*textColumn/],
    ["Requester ID,Account ID,Subject\nu1,org4,Late", {}, /row 1: .*both be entityId.*entityColumn/],
    ['{"text":"a"}', NAMED, /JSON, and the option textColumn is for a table/],
    [GERMAN, { dateOrder: "ymd" }, /dateOrder must be dmy or mdy/],
  ])("%#: says which option is needed or wrong", async (file, options, message) => {
    await expect(imported(file, options)).rejects.toMatchObject(failure("INVALID_INPUT", message));
  });
});

describe("a column of dates", () => {
  async function read(dates, options = {}) {
    const file = ["text\tdate", ...dates.map((date, i) => `n${i}\t${date}`)].join("\n");
    return (await imported(file, { ...ANN, ...options })).memories.map(({ createdAt }) => createdAt);
  }

  test.each([
    ...[
      "2025/06/25",
      "2025.6.25",
      "25 Jun 2025",
      "25.06.2025",
      "25/06/2025",
      "6/25/2025",
      "6/25/25",
      "25-Jun-25",
    ]
      .concat("June 25th, 2025", "25. Juni 2025", "25 juin 2025", "25 de junio de 2025", "2025年6月25日")
      .map((date) => [date, "2025-06-25T00:00Z"]),
    ["06/06/2025", "2025-06-06T00:00Z"],
    ["6/25/2025 4:14\u202fPM", "2025-06-25T16:14Z"],
    ["25/Jun/25 12:05 AM", "2025-06-25T00:05Z"],
    ["25.06.2025, 16:14:09", "2025-06-25T16:14:09Z"],
    ["2025/06/25 9:30", "2025-06-25T09:30Z"],
    ["Wed, 25 Jun 2025 09:30:00 +0200", "2025-06-25T07:30Z"],
    ["2025-06-25 09:30:00 EDT", "2025-06-25T13:30Z"],
    ["1750843800", "2025-06-25T09:30Z"],
    ["1750843800000.5", "2025-06-25T09:30Z"],
  ])("may have %s", async (date, expected) => {
    expect(await read([date])).toEqual([new Date(expected)]);
  });

  test("has the order that a later row shows, or the option", async () => {
    expect((await read(["01/02/2025", "25/06/2025"]))[0]).toEqual(new Date("2025-02-01"));
    expect((await read(["01/02/2025", "06/25/2025"]))[0]).toEqual(new Date("2025-01-02"));
    expect(await read(["01.02.2025"], { dateOrder: "mdy" })).toEqual([new Date("2025-01-02")]);
  });

  test.each([
    [["2025-01-01", "01/02/2025", "03/04/2025"], {}, /row 3: .*the option dateOrder/],
    [["25/06/2025", "06/25/2025"], {}, /row 3: .*cannot have the day first/],
    [["25/06/2025"], { dateOrder: "mdy" }, /row 2: .*cannot have the month first/],
    ...[
      "31/02/2025",
      "2025/13/06",
      "30 Feb 2025",
      "25 Jun",
      "June 2025",
      "3 days ago",
      "45833",
      "202506251430",
      "25 Jun 2025 or so",
    ]
      .concat("25 Jun 2025 25:00", "25 Jun 2025 09:30 IST", "25-27 Jun 2025")
      .map((date) => [[date], {}, /row 2: createdAt is no date/]),
  ])("%j is refused", async (dates, options, message) => {
    await expect(read(dates, options)).rejects.toMatchObject(failure("INVALID_INPUT", message));
  });
});

test.each(["1900", "1904"])(
  "a workbook's durations and times are as shown, in the %s system",
  async (dateSystem) => {
    const formats = [
      [1.25, "[h]:mm:ss"],
      [100, "[h]:mm"],
      [0.0625, "[mm]:ss"],
      [0.6875, "h:mm AM/PM"],
    ];
    const rows = [
      ["text", "a", "b", "c", "d"],
      ["Call", ...formats.map(([value]) => value)],
    ];
    const cells = new Map(formats.map(([value, numFmt], i) => [`1,${i + 1}`, { value, style: { numFmt } }]));
    const { memories } = await imported(
      await writeXlsx({ dateSystem, sheets: [{ name: "A", rows, cells }] }),
      ANN,
    );
    expect(memories[0].attributes).toEqual({ a: "30:00:00", b: "2400:00", c: "90:00", d: "4:30 PM" });
  },
);

test("a row with a duration keeps the id that 0.2.0 gave it", async () => {
  const rows = [
    ["User ID", "Note", "Took"],
    ["ann", "Called Carol", 1.25],
  ];
  const cells = new Map([["1,2", { value: 1.25, style: { numFmt: "[h]:mm:ss" } }]]);
  const file = await writeXlsx({ sheets: [{ name: "A", rows, cells }] });
  expect((await imported(file, { tenantId: "t", domain: "d" })).memories).toMatchObject([
    { memoryId: "3490b4be-660c-8cc7-8751-0bc7de986d84", attributes: { Took: "30:00:00" } },
  ]);
});

test.each([10, 6 * 2 ** 20])("an export's zip of %i bytes is not taken for a workbook", async (size) => {
  const zip = zipSync(
    { "conversations-000.json": strToU8("[]"), "photo.png": new Uint8Array(size) },
    { level: 0 },
  );
  const refusal = failure("INVALID_INPUT", /this is a zip archive\. Unpack it/);
  await expect(imported(zip, ANN)).rejects.toMatchObject(refusal);
  await expect(readErasureList(fileWith(zip))).rejects.toMatchObject(refusal);
});
