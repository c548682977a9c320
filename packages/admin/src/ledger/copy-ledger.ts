import { MemoryError } from "@casemem/core";
import type { JobOptions } from "../job.js";
import { movedLedger } from "./format.js";
import { type Ledger, type LedgerOptions, logOf, openLedger, type PostgresLedgerOptions } from "./ledger.js";
import type { Log, LogLine } from "./log.js";
import { PostgresLog } from "./postgres-log.js";

async function* linesOf(log: Log): AsyncGenerator<LogLine, undefined> {
  for await (const page of log.read(0)) yield* page;
}

/** An editor may have given a file's lines a carriage return, which is not signed. */
const signedPart = (line: LogLine): string => line.text.trimEnd();

/** Adds the lines that the target lacks, and resolves to their number. */
async function copyLines(from: Ledger, target: Log, options: JobOptions): Promise<number> {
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
  return copied;
}

/**
 * Moves a ledger line for line into one that is new, so the heads on its receipts still hold. The source then refuses
 * any use, and says where it went. A copy from Postgres to a file is a backup, and leaves the source open. Run again, it
 * adds what the target lacks. Resolves to the number of lines added, and the source's head.
 */
export async function copyLedger(
  from: Ledger,
  to: LedgerOptions | PostgresLedgerOptions,
  options: JobOptions = {},
): Promise<{ path: string; copied: number; head: string; moved: boolean }> {
  const target = await logOf(to);
  // A broken chain is found before any of it is copied.
  for await (const _page of from.read());
  await from.refresh();
  // Two ledgers would each go on from the same entry.
  if (from.movedTo !== undefined && from.movedTo !== target.name) throw movedLedger(from.path, from.movedTo);
  let copied = await copyLines(from, target, options);
  const moved = target instanceof PostgresLog || !(from.log instanceof PostgresLog);
  if (moved) {
    const arriving = await openLedger({ ...to, create: false });
    const at = new Date().toISOString();
    if (from.movedTo === undefined) await from.append([{ type: "moved", at, to: target.name }]);
    // With that entry come any that were written during the copy. None can follow it.
    copied += await copyLines(from, target, {});
    await arriving.refresh();
    if (arriving.movedTo === target.name) await arriving.append([{ type: "arrived", at }]);
  }
  return { path: target.name, copied, head: from.head, moved };
}
