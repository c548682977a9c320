import { isDeepStrictEqual } from "node:util";
import { callBackend, type MemoryWrite } from "../spi/backend.js";
import { isExpired } from "../spi/erasure.js";
import { MemoryError } from "../spi/errors.js";
import type { Memory } from "../spi/memory.js";
import { recordOf, toMemory } from "../spi/records.js";
import { isStale, resolveWrite, saysTheSame } from "../spi/writes.js";
import { needsOfWrites } from "../tenancy/guard.js";
import { invalid } from "../validate/checks.js";
import { checkInput, inputOf } from "../validate/input.js";
import { type CheckedUpdate, updateOf } from "../validate/search.js";
import type { Seat } from "./lines.js";
import { type Parts, sendWrites } from "./send.js";

/** Each failed attempt means that another process's change went through. */
const MAX_UPDATE_ATTEMPTS = 200;
const IDS = ["tenantId", "entityId", "domain", "caseId", "memoryId", "factId", "sourceId"] as const;
const PATCHABLE = ["text", "attributes", "importance", "caseId", "expiresAt"] as const;

async function throughHooks(write: MemoryWrite, { writeHooks, now, guard }: Parts): Promise<MemoryWrite> {
  const { ticket: _ticket, ...given } = inputOf(write);
  let input = { ...given };
  for (const hook of writeHooks) {
    if (hook.beforeWrite) input = await hook.beforeWrite(input);
    const changed = IDS.find((id) => input?.[id] !== given[id]);
    if (changed) throw invalid(`A beforeWrite hook must return the memory with its ${changed} unchanged.`);
  }
  const result = checkInput(input, now());
  guard.need(needsOfWrites([result]));
  // The vector of the text as it was would keep what a hook has redacted.
  if (result.text !== write.text && isDeepStrictEqual(result.embedding, write.embedding))
    result.embedding = undefined;
  const { memoryId, requiresSource, ticket } = write;
  return { ...result, memoryId, requiresSource, ticket };
}

/** Runs the `beforeWrite` hooks at the front of the line, so that they see an entity's memories in order. */
async function beforeWrite(writes: MemoryWrite[], parts: Parts, seat: Seat): Promise<MemoryWrite[]> {
  await parts.lines.atFront(seat);
  const results: MemoryWrite[] = [];
  for (const write of writes) results.push(await throughHooks(write, parts));
  // The hooks' own calls have gone in front of the seat, so it waits again.
  Object.assign(seat, { hasHooks: false, state: "waiting", failure: undefined });
  return results;
}

export async function store(writes: MemoryWrite[], parts: Parts, seat: Seat): Promise<string[]> {
  return sendWrites(seat.hasHooks ? await beforeWrite(writes, parts, seat) : writes, parts, seat);
}

/** Reads the memory, and writes it patched unless it has changed since. If it has, it starts again. */
export async function update(request: CheckedUpdate, parts: Parts, seat: Seat): Promise<Memory | undefined> {
  const { backend, lines, now } = parts;
  const { hasHooks } = seat;
  const { patch, ...ref } = request;
  const { ifUnchanged, ...fields } = patch;
  const forward = (checked: CheckedUpdate) =>
    lines.atFront(
      seat,
      async () => (await backend.forward?.("update", updateOf(checked))) as Memory | undefined,
    );
  if (backend.forward && !hasHooks) return forward(request);

  for (let attempts = 1; ; attempts++) {
    seat.hasHooks = hasHooks;
    const stored = await lines.atFront(seat, () => callBackend(backend, "read", ref));
    if (!stored || (!ifUnchanged && isExpired(stored, now()))) return undefined;
    if (ifUnchanged && !saysTheSame(stored, ifUnchanged))
      throw new MemoryError("CONFLICT", "The memory has changed since it was read. Read it, and try again.");
    const given = { storedAt: now(), embedding: undefined, idGiven: true, createdAtGiven: true };
    const patched: MemoryWrite = { ...recordOf(stored), ...fields, ...given };
    const [hooked = patched] = hasHooks ? await beforeWrite([patched], parts, seat) : [];
    const write = { ...hooked, replaces: stored };
    if (write.text === stored.text) write.embedding ??= stored.embedding;
    if (resolveWrite(stored, write).change === "unchanged")
      return toMemory({ ...stored, embedding: undefined });
    if (backend.forward) {
      const touched = PATCHABLE.filter((field) => field in patch || write[field] !== stored[field]);
      return forward({
        ...ref,
        patch: { ...patch, ...Object.fromEntries(touched.map((field) => [field, write[field]])) },
      });
    }
    try {
      await sendWrites([write], parts, seat);
      const isErased = seat.writes.length === 0;
      return isErased ? undefined : toMemory({ ...write, embedding: undefined });
    } catch (error) {
      if (!isStale(error) || attempts === MAX_UPDATE_ATTEMPTS) throw error;
    }
  }
}
