import { isDeepStrictEqual } from "node:util";
import type { MemoryWrite } from "../spi/backend.js";
import type { MemoryInput } from "../spi/memory.js";
import type { StoreHook } from "../spi/options.js";
import { toMemory } from "../spi/records.js";
import { invalid } from "../validate/checks.js";
import { checkInput } from "../validate/input.js";

const IDS = ["tenantId", "entityId", "domain", "caseId", "memoryId", "factId", "sourceId"] as const;

/** A copy of what the caller gave, without the defaults. */
function inputOf(write: MemoryWrite): MemoryInput {
  const { memoryId, createdAt, storedAt, ...input } = toMemory(write);
  return {
    ...input,
    ...(write.idGiven && { memoryId }),
    ...(write.createdAtGiven && { createdAt }),
    ...(write.storedAtGiven && { storedAt }),
  };
}

/** Passes a write through each `beforeWrite` in turn, and checks what comes out. */
export async function runBeforeWrite(
  hooks: readonly StoreHook[],
  write: MemoryWrite,
  now: number,
): Promise<MemoryWrite> {
  let input = inputOf(write);
  const given = { ...input };
  for (const hook of hooks) {
    if (hook.beforeWrite) input = await hook.beforeWrite(input);
    const changed = IDS.find((id) => input?.[id] !== given[id]);
    if (changed) throw invalid(`A beforeWrite hook must return the memory with its ${changed} unchanged.`);
  }
  const result = checkInput(input, now);
  // The vector of the text as it was would keep what a hook has redacted.
  const isStale = result.text !== write.text && isDeepStrictEqual(result.embedding, write.embedding);
  return {
    ...result,
    memoryId: write.memoryId,
    requiresSource: write.requiresSource,
    ticket: write.ticket,
    embedding: isStale ? undefined : result.embedding,
  };
}
