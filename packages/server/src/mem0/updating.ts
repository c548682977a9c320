import { type Memory, MemoryError } from "@casemem/core";
import type { Caller } from "../access/caller.js";
import { updateFactsOf } from "./drawn.js";
import { factRefOf, invalid, notFound } from "./ids.js";
import { versionsOf } from "./reading.js";
import { expiryAfter } from "./record.js";
import type { UpdateRequest } from "./requests.js";

/** Finds the memory and checks the request, and resolves to the work that changes it. */
export async function prepareUpdate(
  caller: Caller,
  id: string,
  { text: givenText, metadata, timestamp, expiration_date: day }: UpdateRequest,
): Promise<() => Promise<Memory>> {
  const { key, rights, store } = caller;
  rights.need("read");
  if (day === undefined && [givenText, metadata, timestamp].every((given) => (given ?? null) === null))
    throw invalid("Give at least one of text, metadata, timestamp and expiration_date.");
  const ref = factRefOf(key, id);
  const { older, current } = await versionsOf(caller, ref);
  const text = givenText ?? current.text;
  const createdAt = timestamp ?? current.createdAt;
  if (createdAt < current.createdAt)
    throw new MemoryError(
      "UNSUPPORTED",
      "casemem cannot move a memory's timestamp back. Delete the memory, and add it again.",
    );
  const attributes = { ...current.attributes, ...metadata };
  const expiresAt = day === undefined ? current.expiresAt : day === null ? undefined : expiryAfter(day);
  const expiry = { expiresAt: expiresAt ?? null };

  /** Where times are equal the later write is current, so the memory keeps its `created_at`. */
  async function addVersion(): Promise<Memory> {
    const { caseId, importance } = current;
    // As its source, the version before it makes this write fail if the memory has been erased meanwhile.
    const sourceId = current.memoryId;
    const input = { ...ref, text, attributes, createdAt, expiresAt, caseId, importance, sourceId };
    return { ...input, memoryId: await store.store(input), storedAt: new Date() };
  }

  return async () => {
    // First, since a call that failed halfway could not be repeated once the message had expired.
    await updateFactsOf(caller, older[0] ?? current, { metadata, ...(day !== undefined && expiry) });
    const isNewVersion = text !== current.text || createdAt > current.createdAt;
    // A version that outlived the newest would become current again.
    for (const version of isNewVersion ? [...older, current] : older)
      if (day !== undefined && version.expiresAt?.getTime() !== expiresAt?.getTime())
        await store.update(version, expiry);
    if (isNewVersion) return addVersion();
    const updated = await store.update(current, { ...expiry, attributes, ifUnchanged: current });
    if (!updated) throw notFound();
    return updated;
  };
}
