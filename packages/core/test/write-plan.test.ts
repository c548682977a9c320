import { planWrite, readsForWrite, ticketKey, ticketPrefix } from "@casemem/core";
import { expect, it } from "vitest";

const scope = { tenantId: "acme", entityId: "ada", domain: "chat" };
const stored = { ...scope, text: "tea", attributes: "{}", createdAt: 1, storedAt: 1 };
const write = (fields) => Object.freeze({ ...stored, createdAt: 5, idGiven: true, ...fields });
const rows = new Map(
  ["same", "edited"].map((memoryId, i) => [
    memoryId,
    Object.freeze({ ...stored, memoryId, seq: i + 2, stamp: 7 }),
  ]),
);
const state = Object.freeze({ version: { stamp: 8, epoch: 7 }, lastSeq: 4, rows });

it("plans the rows, their numbers, the version and the log's entry", () => {
  const writes = [
    write({ memoryId: "same" }),
    write({ memoryId: "edited", text: "milk" }),
    write({ memoryId: "new" }),
  ];
  const plan = planWrite(writes, state, 9);
  expect(plan).toMatchObject({
    rows: [
      { memoryId: "edited", text: "milk", seq: 3, stamp: 9, createdAt: 1 },
      { memoryId: "new", seq: 5, stamp: 9, createdAt: 5 },
    ],
    version: { stamp: 9, epoch: 9 },
    lastSeq: 5,
    edit: { from: 7, to: 9, changed: [3] },
  });
  expect(plan.result.outcomes.map(({ change }) => change)).toEqual(["unchanged", "replaced", "added"]);
  expect(planWrite(writes.slice(0, 1), state, 9)).toMatchObject({
    rows: [],
    version: state.version,
    edit: undefined,
  });
});

it("asks for no row of a generated id, and for each ticket once, and stores none", () => {
  const writes = [
    write({ memoryId: "generated", idGiven: false, ticket: "t" }),
    write({ memoryId: "drawn", sourceId: "same", requiresSource: true, ticket: "t" }),
  ];
  const key = ticketKey("acme", scope);
  expect(readsForWrite(writes)).toEqual({ memoryIds: ["drawn", "same"], ticketKeys: [key] });
  const plan = planWrite(writes, { ...state, tickets: new Map([[key, "t"]]) }, 9);
  expect(plan.rows.map((row) => "ticket" in row)).toEqual([false, false]);
});

it("gives tickets the keys of the stored format, under the prefixes of the removals that take them", () => {
  const key = ticketKey("acme", { ...scope, caseId: "c" });
  expect(key).toBe("378ee62804d0f493ce25a9a885f283a8b30118544ac1f836b18b24bcea3a089fed8c825c");
  const prefixes = ["entity", "domain", "case", "id"].map((by) =>
    ticketPrefix(scope, { by, domain: "chat", caseId: "c" }),
  );
  expect(prefixes).toEqual([key.slice(0, 24), key.slice(0, 48), key, undefined]);
});
