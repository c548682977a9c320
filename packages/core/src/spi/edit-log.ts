/** A mutation that started an epoch: which rows it touched, by number alone, so that it names no memory. */
export interface Edit {
  /** The entity's epoch before and after. */
  from: number;
  to: number;
  /** Seqs of rows that were replaced or given a vector. */
  changed?: readonly number[];
  removed?: readonly number[];
}

/** A log keeps its last so many characters. An index that has missed more than they tell is built again. */
export const EDIT_LOG_LENGTH = 4_000;

/** Appends `;from,to,seq,-seq`, in decimal, with a minus sign before a removed row. Stored formats hold this text. */
export function logEdit(log: string, { from, to, changed = [], removed = [] }: Edit): string {
  const entry = [from, to, ...changed, ...removed.map((seq) => -seq)].join();
  return `${log};${entry}`.slice(-EDIT_LOG_LENGTH);
}

/** The rows touched between two epochs, or `undefined` unless the log holds every edit between them. */
export function editsBetween(
  log: string,
  from: number,
  to: number,
): { changed: number[]; removed: number[] } | undefined {
  const touched = new Set<number>();
  let epoch = to;
  // What precedes the first semicolon is the end of an entry that has been cut.
  for (const entry of log.split(";").slice(1).reverse()) {
    if (epoch === from) break;
    const [before = 0, after, ...seqs] = entry.split(",").map(Number);
    // A gap is left by a writer that keeps no log.
    if (after !== epoch) return undefined;
    for (const seq of seqs) touched.add(seq);
    epoch = before;
  }
  if (epoch !== from) return undefined;
  return {
    changed: [...touched].filter((seq) => seq > 0 && !touched.has(-seq)),
    removed: [...touched].filter((seq) => seq < 0).map((seq) => -seq),
  };
}
