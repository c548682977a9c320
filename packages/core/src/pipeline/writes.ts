import { isDeepStrictEqual } from "node:util";
import { type Backend, callBackend, type MemoryWrite } from "../spi/backend.js";
import { isExpired } from "../spi/erasure.js";
import { MemoryError } from "../spi/errors.js";
import type { Memory } from "../spi/memory.js";
import type { StoreHook } from "../spi/options.js";
import { recordOf, toMemory } from "../spi/records.js";
import { isStale, resolveWrite, saysTheSame } from "../spi/writes.js";
import { invalid } from "../validate/checks.js";
import { checkInput, inputOf } from "../validate/input.js";
import { type CheckedUpdate, updateOf } from "../validate/search.js";
import type { Slot } from "./lines.js";
import type { Queue } from "./queue.js";

/** Each failed attempt means that another process's change went through. */
const MAX_UPDATE_ATTEMPTS = 200;
const IDS = ["tenantId", "entityId", "domain", "caseId", "memoryId", "factId", "sourceId"] as const;
const PATCHABLE = ["text", "attributes", "importance", "caseId", "expiresAt"] as const;

/** What a call that stores memories works with. */
export interface Writing {
  queue: Queue;
  slot: Slot;
  now(): number;
  /** Those of the store's hooks that have `beforeWrite`. */
  hooks: readonly StoreHook[];
  /** Throws if the backend would drop a field that a hook has added. */
  checkFields(write: MemoryWrite): void;
}

async function throughHooks(write: MemoryWrite, { hooks, now, checkFields }: Writing): Promise<MemoryWrite> {
  const { ticket: _ticket, ...given } = inputOf(write);
  let input = { ...given };
  for (const hook of hooks) {
    if (hook.beforeWrite) input = await hook.beforeWrite(input);
    const changed = IDS.find((id) => input?.[id] !== given[id]);
    if (changed) throw invalid(`A beforeWrite hook must return the memory with its ${changed} unchanged.`);
  }
  const result = checkInput(input, now());
  checkFields(result);
  // The vector of the text as it was would keep what a hook has redacted.
  if (result.text !== write.text && isDeepStrictEqual(result.embedding, write.embedding))
    result.embedding = undefined;
  const { memoryId, requiresSource, ticket } = write;
  return { ...result, memoryId, requiresSource, ticket };
}

/** Runs the `beforeWrite` hooks at the front of the line, so that they see an entity's memories in order. */
async function beforeWrite(writes: MemoryWrite[], writing: Writing): Promise<MemoryWrite[]> {
  const { queue, slot } = writing;
  await queue.atFront(slot, async () => {});
  const results: MemoryWrite[] = [];
  for (const write of writes) results.push(await throughHooks(write, writing));
  // The hooks' own calls have gone in front of the slot, so it waits again.
  Object.assign(slot, { hasHooks: false, state: "waiting", failure: undefined });
  return results;
}

export async function store(writes: MemoryWrite[], _backend: Backend, writing: Writing): Promise<string[]> {
  const { queue, slot, hooks } = writing;
  return queue.write(slot, hooks.length > 0 ? await beforeWrite(writes, writing) : writes);
}

/** Reads the memory, and writes it patched unless it has changed since. If it has, it starts again. */
export async function update(
  request: CheckedUpdate,
  backend: Backend,
  writing: Writing,
): Promise<Memory | undefined> {
  const { queue, slot, hooks, now } = writing;
  const { patch, ...ref } = request;
  const { ifUnchanged, ...fields } = patch;
  const forward = (checked: CheckedUpdate) =>
    queue.atFront(
      slot,
      async () => (await backend.forward?.("update", updateOf(checked))) as Memory | undefined,
    );
  if (backend.forward && hooks.length === 0) return forward(request);

  for (let attempts = 1; ; attempts++) {
    slot.hasHooks = hooks.length > 0;
    const stored = await queue.atFront(slot, () => callBackend(backend, "read", ref));
    if (!stored || (!ifUnchanged && isExpired(stored, now()))) return undefined;
    if (ifUnchanged && !saysTheSame(stored, ifUnchanged))
      throw new MemoryError("CONFLICT", "The memory has changed since it was read. Read it, and try again.");
    const given = { storedAt: now(), embedding: undefined, idGiven: true, createdAtGiven: true };
    const patched: MemoryWrite = { ...recordOf(stored), ...fields, ...given };
    const [hooked = patched] = hooks.length > 0 ? await beforeWrite([patched], writing) : [];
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
      await queue.write(slot, [write]);
      const isErased = slot.write?.writes.length === 0;
      return isErased ? undefined : toMemory({ ...write, embedding: undefined });
    } catch (error) {
      if (!isStale(error) || attempts === MAX_UPDATE_ATTEMPTS) throw error;
    }
  }
}
