// Reading a word is most of the work of indexing a small scope or parsing a question, and most words are everyone's.
// So the process remembers how it read each, though not whose it was, and only for a while.

const REMEMBERED_MS = 60_000;
/** Words in one table. A full one starts again, and soon has the common words back. */
export const MOST_REMEMBERED = 30_000;
const LONGEST_REMEMBERED = 100;
const SHORTEST_VIEW = 13;

const tablesInUse = new Set<{ clear(): void }>();
let expiry: NodeJS.Timeout | undefined;

/** The string, safe to keep. V8 makes a longer substring a view, which would pin the memory's whole text. */
export function detached(text: string): string {
  return text.length >= SHORTEST_VIEW ? Buffer.from(text).toString() : text;
}

/** Call it before a table of words gets its first. */
export function forgetLater(table: { clear(): void }): void {
  tablesInUse.add(table);
  expiry ??= setTimeout(forgetWords, REMEMBERED_MS).unref();
}

/** An erasure does not wait for the minute to pass, since a rare word can itself be personal. */
export function forgetWords(): void {
  for (const table of tablesInUse) table.clear();
  tablesInUse.clear();
  clearTimeout(expiry);
  expiry = undefined;
}

/** `read`, with its answers remembered. They are shared, so no caller may change one. */
export function remembering<T>(read: (word: string) => T): (word: string) => T {
  const known = new Map<string, T>();
  return (word) => {
    if (word.length > LONGEST_REMEMBERED) return read(word);
    let reading = known.get(word);
    if (reading !== undefined) return reading;
    if (known.size === MOST_REMEMBERED) known.clear();
    if (known.size === 0) forgetLater(known);
    const own = detached(word);
    reading = read(own);
    known.set(own, reading);
    return reading;
  };
}
