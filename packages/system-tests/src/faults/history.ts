/** Times are milliseconds on the machine's monotonic clock, which all its processes share. */
export type Call = { process: number; began: number; ended: number } & Act;

/** A counter is a field of the shared memory, or the fact. Only a higher value may follow a lower. */
export type Act =
  | { kind: "set"; counter: string; value: number }
  | { kind: "read"; counter: string; values: number[] }
  | { kind: "stored" | "erased"; note: string }
  /** A search of the tenant must find every note; an update finds one at most. */
  | { kind: "searched" | "updated"; notes: string[] };

export type Breach = "field lost" | "wrong version" | "revived" | "foreign" | "duplicated" | "missed";

export const FACT = "fact";

/** How long a search of a tenant may miss another process's write. */
export const ALLOWED_LAG_MS = 1000;

function counterBreaches(calls: Call[]): Breach[] {
  const sets = calls.filter((call) => call.kind === "set");
  return calls.flatMap((read) => {
    if (read.kind !== "read") return [];
    const least = sets
      .filter(({ counter, ended }) => counter === read.counter && ended < read.began)
      .reduce((highest, { value }) => Math.max(highest, value), 0);
    if (read.values.length === 1 && (read.values[0] as number) >= least) return [];
    return read.counter === FACT ? "wrong version" : "field lost";
  });
}

/** Judges each read by the calls, of any process, that had ended before it began. */
export function judge(calls: Call[]): { violations: Breach[]; longestLagMs: number } {
  const violations = counterBreaches(calls);
  const notes = { stored: new Map<string, Call>(), erased: new Map<string, Call>() };
  for (const call of calls) if ("note" in call) notes[call.kind].set(call.note, call);
  let longestLagMs = 0;
  for (const read of calls) {
    if (!("notes" in read)) continue;
    const found = new Set(read.notes);
    if (found.size < read.notes.length) violations.push("duplicated");
    for (const note of found) {
      if (!notes.stored.has(note)) violations.push("foreign");
      if ((notes.erased.get(note)?.ended ?? Infinity) < read.began) violations.push("revived");
    }
    if (read.kind !== "searched") continue;
    for (const [note, { process, ended }] of notes.stored) {
      if (found.has(note) || (notes.erased.get(note)?.began ?? Infinity) < read.ended) continue;
      const lagMs = read.began - ended;
      longestLagMs = Math.max(longestLagMs, Math.ceil(lagMs));
      if (lagMs > (process === read.process ? 0 : ALLOWED_LAG_MS)) violations.push("missed");
    }
  }
  return { violations, longestLagMs };
}
