import type { Hit } from "../recall/ranker.js";
import type { Memory } from "../spi/memory.js";
import type { StoredRecord } from "../spi/port.js";
import { toMemory } from "../spi/records.js";

/** The answer to `gather`: each hit that is still there, with why. Only `matches` have a score. */
export function withCompanions(
  matches: Memory[],
  hits: Hit[],
  recordOf: (hit: Hit) => StoredRecord | undefined,
): Memory[] {
  const keyOf = (entityId: string, name: string | number | undefined): string => `${entityId}\0${name}`;
  const memories = new Map(matches.map((match) => [keyOf(match.entityId, match.memoryId), match]));
  const fetched = hits.flatMap((hit) => {
    const record = recordOf(hit);
    return record ? [{ hit, record }] : [];
  });
  const idsBySeq = new Map(
    fetched.map(({ record }) => [keyOf(record.entityId, record.seq), record.memoryId]),
  );
  for (const { hit, record } of fetched) {
    const { later, lasting, isOfWhole, previousSeq } = hit.companion ?? {};
    const key = keyOf(record.entityId, record.memoryId);
    const memory = memories.get(key) ?? toMemory(record);
    if (hit.supersededAt !== undefined) memory.supersededAt = new Date(hit.supersededAt);
    const previousId = idsBySeq.get(keyOf(record.entityId, previousSeq));
    memory.gathered = { later, lasting, isOfWhole, previousId, order: record.seq };
    memories.set(key, memory);
  }
  return [...memories.values()];
}
