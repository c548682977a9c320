import type { Memory } from "@casemem/core";
import type { ChatMessage, MemoryKind } from "../adapter.js";

export const KINDS: readonly MemoryKind[] = ["message", "summary", "fact", "preference"];
/** The kinds that say what holds of the user now. */
export const FACT_KINDS: readonly MemoryKind[] = ["fact", "preference"];

/** Role and kind reach the prompt unquoted, so only known values pass. */
export function roleOf({ attributes: { role } }: Memory): ChatMessage["role"] | undefined {
  return role === "user" || role === "assistant" ? role : undefined;
}

export function kindOf({ attributes }: Memory): MemoryKind | undefined {
  return KINDS.find((kind) => kind === attributes.kind);
}

/** An id is unique only within its entity. */
export function idOf({ entityId, memoryId }: Memory): string {
  return `${entityId}\0${memoryId}`;
}

const COURTESIES = new Set("a an the please pls hi hello hey thanks ok okay noted um oh".split(" "));
const PUNCTUATION = /[.,;:!?…]+(?=\s|$)|["“”'’()。，！？]/gu;
/** Longer texts are copies only if they are equal: reading them word by word would cost more than the query. */
const LONGEST_GIST = 2000;

/**
 * What a text says, without case, punctuation or courtesies. Texts with one gist are copies. Any other word
 * tells them apart, since a correction may differ from what it corrects in a single one.
 */
export function gistOf(text: string): string {
  if (text.length > LONGEST_GIST) return text;
  const words = text.normalize("NFKC").toLowerCase().replace(PUNCTUATION, "").split(/\s+/);
  return words.filter((word) => word !== "" && !COURTESIES.has(word)).join(" ");
}

/** A reply such as "Noted.", which is not worth a line. */
export function isBareReply(memory: Memory): boolean {
  return roleOf(memory) === "assistant" && gistOf(memory.text) === "";
}

/** Equal for two memories that are copies of each other. */
export function copyKey(memory: Memory): string {
  return `${memory.entityId}\0${roleOf(memory)}\0${gistOf(memory.text)}`;
}

/** The newest of each set of copies, in the place and with the score of the first. */
export function withoutCopies(memories: Memory[]): Memory[] {
  const kept = new Map<string, Memory>();
  for (const memory of memories) {
    const key = copyKey(memory);
    const first = kept.get(key);
    if (!first) kept.set(key, memory);
    else if (memory.createdAt > first.createdAt) kept.set(key, { ...memory, score: first.score });
  }
  return [...kept.values()];
}
