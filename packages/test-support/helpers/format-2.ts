// What each backend's frozen sample of format 2 holds. Release 0.2.0 wrote them. Never regenerate one.
import { expect } from "vitest";
import { everything, scope } from "./files.js";

const storedAt = new Date("2025-03-01T10:00:00.250Z");
const on = (day) => new Date(`${day}T09:30:00.001Z`);
const stored = { ...scope, attributes: {}, createdAt: on("2025-02-28"), storedAt };

export const MEMORIES = [
  {
    ...stored,
    memoryId: "said",
    caseId: "ticket-7",
    text: "Send the kettle to Lyon",
    attributes: { role: "user", tags: ["late", null], nul: "\0" },
    importance: 0.75,
    embedding: { id: "sample-model", vector: [0.5, -1.25, 3] },
  },
  {
    ...stored,
    memoryId: "lyon",
    caseId: "ticket-7",
    factId: "city",
    sourceId: "said",
    text: "Lives in Lyon",
  },
  { ...stored, memoryId: "porto", factId: "city", text: "Moved to Porto", createdAt: on("2025-03-01") },
  { ...stored, memoryId: "expired", text: "Winter voucher", expiresAt: on("2025-03-01") },
  { ...stored, domain: "billing", memoryId: "bill", caseId: "dispute", text: "請求書 🧾\nsecond line" },
  { ...stored, tenantId: "glo:bex", entityId: "{zoë}*", memoryId: "said", text: "Another tenant" },
];

const held = { tenantId: "acme", createdAt: storedAt };
export const HOLDS = [
  { ...held, entityId: "ada", holdId: "h1", domain: "billing", caseId: "dispute", reference: "Matter 12" },
  { ...held, entityId: "no memories", holdId: "h2", reference: "Order «7»" },
];

/** The fourth row was erased, then the sixth updated. */
const EDIT_LOG = /^;\d+,(\d+),-4;\1,(\d+),6$/;

const ids = (memories) => memories.map(({ memoryId }) => memoryId);

export async function expectContent(store) {
  const scans = (await store.listTenants())
    .sort()
    .map((tenantId) => store.scan({ tenantId, includeExpired: true, includeEmbeddings: true }));
  expect((await Promise.all(scans)).flatMap(({ memories }) => memories)).toEqual(MEMORIES);
  expect(await store.listHolds({ tenantId: "acme" })).toEqual(HOLDS);
  expect(ids(await store.query(everything))).toEqual(["porto", "said"]);
  expect(ids(await store.query({ ...everything, question: "lives" }))).toEqual(["porto"]);
  const history = await store.query({ ...everything, factId: "city", includeSuperseded: true });
  expect(history.map(({ supersededAt }) => supersededAt)).toEqual([undefined, on("2025-03-01")]);
}

/**
 * Reads all of a sample, then changes it. `open(options)` opens a copy of it, `ticket` is the one that it issued, and
 * `editLog()` gives the stored log of the entity "ada".
 */
export async function expectFormat2Sample({ open, ticket, editLog }) {
  // Within the life of the sample's tickets.
  const clock = () => new Date(+storedAt + 60_000);
  const embedder = { id: "sample-model", embed: async (texts) => texts.map(() => [0.5, -1.25, 3]) };
  const reader = await open({ clock, readOnly: true });
  await expectContent(reader);
  const byMeaning = await open({ clock, embedder, readOnly: true, onWarning() {} });
  expect(ids(await byMeaning.query({ ...everything, question: "teapot" }))).toEqual(["said"]);

  const store = await open({ clock, create: false });
  await expectContent(store);
  // The reader was opened before the migration.
  await expectContent(reader);
  expect((await reader.diagnose()).schemaVersion).toBe(3);
  const log = await editLog();
  expect(log).toMatch(EDIT_LOG);

  await expect(store.eraseEntity("ada", "acme")).rejects.toMatchObject({
    code: "CONFLICT",
    message: expect.stringContaining("Matter 12"),
  });
  const places = [undefined, "ticket-7", "another"].map((caseId) => ({
    entityId: "ada",
    domain: "support",
    caseId,
  }));
  const tickets = await store.takeTickets({ tenantId: "acme", places });
  // What follows the dot depends on the store's id, and is not stored.
  expect(tickets.map((each) => each.startsWith(`${ticket}.`))).toEqual([true, true, false]);
  const fenced = () => store.store({ ...scope, caseId: "ticket-7", text: "Late", ticket: tickets[1] });
  await fenced();

  expect(await store.eraseById("said", "ada", "acme")).toBe(2);
  expect(await editLog()).toMatch(new RegExp(`^${log};${EDIT_LOG.exec(log)[2]},\\d+,-[12],-[12]$`));
  expect(await store.eraseFact({ ...scope, factId: "city" })).toBe(1);
  expect(await store.erase({ ...scope, caseId: "ticket-7" })).toBe(1);
  await expect(fenced()).rejects.toMatchObject({ code: "ERASED" });
  for (const { tenantId, entityId, holdId } of HOLDS)
    expect(await store.releaseHold({ tenantId, entityId, holdId })).toBe(true);
  expect(await store.eraseTenant("acme")).toBe(2);
  expect(await reader.listTenants()).toEqual(["glo:bex"]);
}
