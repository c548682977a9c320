import { MemoryError } from "@casemem/core";
import type { JobOptions } from "../job.js";
import { type Ledger, type LedgerOptions, logOf, type PostgresLedgerOptions } from "./ledger.js";
import type { Log, LogLine } from "./log.js";
import { readRecords } from "./records.js";

async function* linesOf(log: Log): AsyncGenerator<LogLine, undefined> {
  for await (const page of log.read(0)) yield* page;
}

/** An editor may have given a file's lines a carriage return, which is not signed. */
const signedPart = (line: LogLine): string => line.text.trimEnd();

/**
 * Copies a ledger line for line into one that is new, so the heads on its receipts still hold. Run again, it adds
 * what the target lacks. Resolves to the number of lines added, and the source's head.
 */
export async function copyLedger(
  from: Ledger,
  to: LedgerOptions | PostgresLedgerOptions,
  options: JobOptions = {},
): Promise<{ path: string; copied: number; head: string }> {
  const target = await logOf(to);
  // A broken chain is found before any of it is copied.
  const { head } = await readRecords(from, options, () => {});
  const diverged = () =>
    new MemoryError(
      "CONFLICT",
      `The ledger ${target.name} has entries of its own, so ${from.path} cannot be copied into it. Keep both, and name both to verify, replay and prove.`,
    );
  const present = linesOf(target);
  let last: LogLine | undefined;
  let copied = 0;
  try {
    for await (const page of from.read()) {
      const texts = page.map(({ line }) => signedPart(line));
      if (!last && (await target.start(texts[0] as string))) copied++;
      const lacking: string[] = [];
      for (const text of texts) {
        const { value: line } = await present.next();
        if (line && signedPart(line) !== text) throw diverged();
        if (line) last = line;
        else lacking.push(text);
      }
      if (lacking.length === 0) continue;
      last = await target.append(last as LogLine, lacking);
      if (!last) throw diverged();
      copied += lacking.length;
      options.onProgress?.({ phase: "copying", done: copied });
    }
  } finally {
    await present.return(undefined);
  }
  return { path: target.name, copied, head };
}
