import type { Memory } from "@casemem/core";
import { isCourtesy, saysNothing } from "@casemem/core/internal";
import type { MemoryKind, RecalledItem } from "../adapter.js";
import { withoutNoise } from "../noise.js";

export const KINDS: readonly MemoryKind[] = ["message", "summary", "fact", "preference"];
/** The kinds that say what holds of the user now. */
export const FACT_KINDS: readonly MemoryKind[] = ["fact", "preference"];

/** Role and kind reach the prompt unquoted, so only known values pass. */
export function roleOf({ attributes: { role } }: Memory): RecalledItem["role"] {
  return role === "user" || role === "assistant" || role === "tool" ? role : undefined;
}

export function kindOf({ attributes }: Memory): MemoryKind | undefined {
  return KINDS.find((kind) => kind === attributes.kind);
}

/** An id is unique only within its entity. */
export function idOf({ entityId, memoryId }: Pick<Memory, "entityId" | "memoryId">): string {
  return `${entityId}\0${memoryId}`;
}

export function threadOf({ entityId, domain, caseId }: Memory): string {
  return JSON.stringify([entityId, domain, caseId]);
}

/** The text that a prompt may show. Imported messages have not been through `save`, which drops the same. */
export function shownText(memory: Memory): string {
  return withoutNoise(memory.text, roleOf(memory));
}

/** `source` is the memory that a fact was drawn from, where that is known. */
export function toItem(memory: Memory, source?: Memory): RecalledItem {
  const { memoryId, text, createdAt, score = 0, attributes } = memory;
  const role = roleOf(memory);
  const item: RecalledItem = { text, source: memoryId, createdAt, role, kind: kindOf(memory), score };
  if (role === "tool" && typeof attributes.tool === "string") item.tool = attributes.tool;
  const saidBy = attributes.saidBy ?? (source && roleOf(source));
  if (role === undefined && (saidBy === "user" || saidBy === "assistant" || saidBy === "tool"))
    item.saidBy = saidBy;
  return item;
}

const PUNCTUATION = /[.,;:!?…]+(?=\s|$)|["“”'’()。，！？]/gu;
/** Longer texts are copies only if they are equal: reading them word by word would cost more than the query. */
const LONGEST_GIST = 300;

/**
 * What a text says, without case, punctuation or courtesies. Texts with one gist are copies. Any other word
 * tells them apart, since a correction may differ from what it corrects in a single one.
 */
export function gistOf(text: string): string {
  if (text.length > LONGEST_GIST) return text;
  const words = text.normalize("NFKC").toLowerCase().replace(PUNCTUATION, "").split(/\s+/);
  return words.filter((word) => word !== "" && !isCourtesy(word)).join(" ");
}

/** A reply such as "Noted.", which is not worth a line. */
export function isBareReply(memory: Memory): boolean {
  return roleOf(memory) === "assistant" && saysNothing(shownText(memory));
}

/** One recall asks for a memory's key several times. */
const copyKeys = new WeakMap<Memory, string>();

/** Equal for two memories that are copies of each other. */
export function copyKey(memory: Memory): string {
  const key = copyKeys.get(memory) ?? `${memory.entityId}\0${roleOf(memory)}\0${gistOf(memory.text)}`;
  copyKeys.set(memory, key);
  return key;
}

/** The newest of each set of copies, in the place and with the score of the first. */
export function withoutCopies(memories: Memory[], keyOf: (memory: Memory) => string = copyKey): Memory[] {
  const kept = new Map<string, Memory>();
  for (const memory of memories) {
    const key = keyOf(memory);
    const first = kept.get(key);
    if (!first) kept.set(key, memory);
    else if (memory.createdAt > first.createdAt) kept.set(key, { ...memory, score: first.score });
  }
  return [...kept.values()];
}
