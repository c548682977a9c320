import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Memory, MemoryStore } from "@casemem/core";
import { ADMIN, openAt } from "./backends.js";
import { childSettings } from "./child.js";
import { type Act, ALLOWED_LAG_MS, type Call, FACT } from "./history.js";
import { seeded } from "./random.js";
import { FIELDS, SHARED, type SharingSettings, TICKET } from "./sharing.js";

/** Notes this old are erased first, and otherwise the newest. */
const NOTE_LIFE_MS = 1500;
const NOTES_KEPT = 12;
const IMPORTANCE_STEPS = 2 ** 20;

const { url, seed, index, durationMs } = childSettings<SharingSettings>();
const { tenantId } = SHARED;
const store = (await openAt(url, { principal: ADMIN, timeoutMs: 60_000 })) as MemoryStore;
const random = seeded(seed, index);
const now = () => Number(process.hrtime.bigint() / 1000n) / 1000;
const calls: Call[] = [];
const kept: { entityId: string; memoryId: string; storedAt: number }[] = [];
let seen: Memory[] = [];
let serial = 0;

async function logged<Result>(
  call: () => Promise<Result>,
  actsOf: (result: Result) => Act[],
): Promise<Result> {
  const began = now();
  const result = await call();
  const ended = now();
  for (const act of actsOf(result)) calls.push({ ...act, process: index, began, ended });
  return result;
}

/** From the text, which a mistake about the tenant would not relabel. */
const notesIn = (memories: Memory[]): string[] => memories.map(({ text }) => text.split(" ")[1] as string);

function fieldsOf(ticket: Memory | undefined): Act[] {
  const { text, caseId, attributes, importance = 0 } = ticket ?? {};
  const values = { text, caseId, attributes: attributes?.value, importance: importance * IMPORTANCE_STEPS };
  return FIELDS.map((counter) => ({
    kind: "read",
    counter,
    values: ticket ? [Number(values[counter])] : [],
  }));
}

function updateTicket(): Promise<unknown> {
  const [counter, value] = [FIELDS[index] as (typeof FIELDS)[number], ++serial];
  const values = {
    text: `${value}`,
    caseId: `${value}`,
    attributes: { value },
    importance: value / IMPORTANCE_STEPS,
  };
  return logged(
    () => store.update(TICKET, { [counter]: values[counter] }),
    (ticket) => [{ kind: "set", counter, value }, ...fieldsOf(ticket)],
  );
}

/** Versions arrive out of order, so the current one is often not the last written. */
function addVersion(): Promise<unknown> {
  const value = Math.max(1, Math.floor(now()) - random(50));
  const version = {
    ...SHARED,
    domain: "profile",
    factId: FACT,
    text: `city ${value}`,
    createdAt: new Date(value),
  };
  return logged(
    () => store.store(version),
    () => [{ kind: "set", counter: FACT, value }],
  );
}

function readFact(): Promise<unknown> {
  const query = { tenantId, entityIds: [SHARED.entityId], question: random(2) ? "city" : undefined };
  return logged(
    async () =>
      random(2)
        ? store.query({ ...query, domain: "profile" })
        : (await store.search({ ...query, domains: ["profile"] })).memories,
    (found) => [{ kind: "read", counter: FACT, values: notesIn(found).map(Number) }],
  );
}

/** In the shared entity or in one of its own, with a twin under the same ids in another tenant. */
async function addNote(): Promise<void> {
  const memoryId = `${index}-${++serial}`;
  const note = { tenantId, entityId: random(2) ? SHARED.entityId : memoryId, domain: "notes", memoryId };
  await store.store({ ...note, tenantId: "globex", text: `note foreign-${memoryId}` });
  await logged(
    () => store.store({ ...note, text: `note ${memoryId}` }),
    () => [{ kind: "stored", note: memoryId }],
  );
  kept.push({ ...note, storedAt: now() });
}

async function turnNotesOver(): Promise<void> {
  if (kept.length < NOTES_KEPT) return addNote();
  const [oldest] = kept;
  const note = oldest && now() - oldest.storedAt > NOTE_LIFE_MS ? kept.shift() : kept.pop();
  const { entityId, memoryId } = note as (typeof kept)[number];
  const erase = (tenant: string) =>
    entityId === memoryId ? store.eraseEntity(entityId, tenant) : store.eraseById(memoryId, entityId, tenant);
  await logged(
    () => erase(tenantId),
    () => [{ kind: "erased", note: memoryId }],
  );
  await erase("globex");
}

/** The newest notes are the likeliest to be erased meanwhile. */
async function updateNotes(): Promise<void> {
  const newest = await store.query({ tenantId, entityIds: [SHARED.entityId], domain: "notes", limit: 3 });
  for (const note of [...newest, ...seen.slice(0, 2)]) {
    await logged(
      () => store.update(note, { text: `note ${note.memoryId} edit${index}x${++serial}` }),
      (updated) => [{ kind: "updated", notes: notesIn(updated ? [updated] : []) }],
    );
  }
}

async function searchTenant(withQuestion = random(2) === 0): Promise<void> {
  const asked = withQuestion ? { question: "note", domains: "all" as const } : { domains: ["notes"] };
  const { memories } = await logged(
    () => store.search({ tenantId, entityIds: "all", order: "chronological", limit: 1000, ...asked }),
    (page) => [{ kind: "searched", notes: notesIn(page.memories) }],
  );
  seen = memories;
}

const readTicket = () => logged(() => store.get(TICKET), fieldsOf);
const steps = [
  updateTicket,
  readTicket,
  addVersion,
  readFact,
  turnNotesOver,
  turnNotesOver,
  updateNotes,
  searchTenant,
];

async function allTogether(): Promise<void> {
  const go = once(process, "message");
  process.send?.("waiting");
  await go;
}

await allTogether();
const end = now() + durationMs;
// On a slow machine, it still takes every step often enough to reach an erasure.
for (let round = 0; now() < end || round <= NOTES_KEPT; round++) {
  const left = [...steps];
  while (left.length > 0) await left.splice(random(left.length), 1)[0]?.();
}

// An edit or an erasure makes a search catch up early. Here there are none, so only time can.
await allTogether();
for (const withQuestion of [true, false]) await searchTenant(withQuestion);
await allTogether();
await addNote();
await allTogether();
for (const last = now() + ALLOWED_LAG_MS + 100; now() < last; await sleep(20)) await searchTenant();
await searchTenant();
await store.close();
process.send?.(calls);
