import { MemoryError } from "@casemem/core";

export interface Linked {
  id?: string | null;
  parent?: string | null;
  /** Empty for an entry that only links others, such as a tool call. */
  text: string;
}

/**
 * An edit or a retry forks a conversation. This gives the entries in order, without the forks that were abandoned.
 * The fork that is kept leads to `last`, or else to the latest text. Where links are missing the conversation
 * falls into pieces, and all of those are kept.
 */
export function keptEntries<T extends Linked>(entries: T[], last?: string | null): T[] {
  const byId = new Map(entries.map((entry) => [entry.id, entry]));
  const named = last ? byId.get(last) : undefined;
  if (last && !named) {
    throw new MemoryError(
      "INVALID_INPUT",
      "the conversation lacks the message that it names as its last. Export it again, or remove it.",
    );
  }
  const seen = new Set<T>();
  /** The parents that some entry already follows, even those that the file lacks. */
  const followed = new Set(last ? [last] : []);
  /** Each piece by its last entry. */
  const pieces = new Map<T, T[]>();
  for (const end of [...(named ? [named] : []), ...entries.filter(({ text }) => text).reverse()]) {
    const path: T[] = [];
    let isAbandoned = false;
    let entry: T | undefined = end;
    for (
      ;
      entry && !seen.has(entry) && !isAbandoned;
      entry = entry.parent ? byId.get(entry.parent) : undefined
    ) {
      seen.add(entry);
      path.push(entry);
      if (!entry.parent) continue;
      isAbandoned = followed.has(entry.parent);
      followed.add(entry.parent);
    }
    if (isAbandoned || path.length === 0) continue;
    // A reply can be listed before its question. It then continues the piece that ends in the question.
    const piece = entry && !path.includes(entry) ? pieces.get(entry) : [];
    if (!piece) continue;
    if (entry) pieces.delete(entry);
    for (const step of path.reverse()) piece.push(step);
    pieces.set(end, piece);
  }
  return entries.flatMap((entry) => pieces.get(entry) ?? []);
}
