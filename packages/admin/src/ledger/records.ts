import { MemoryError, type MemoryErrorCode } from "@casemem/core";
import type { StoppableOptions } from "../job.js";
import { damagedLedger, formatHead, type Intent, type Link, type Outcome } from "./format.js";
import type { Ledger } from "./ledger.js";

/** The caller was told that these did not happen, so a replay must not make them happen. */
const REFUSALS: ReadonlySet<MemoryErrorCode> = new Set([
  "INVALID_INPUT",
  "PERMISSION_DENIED",
  "UNSUPPORTED",
  "READ_ONLY",
]);

export function isRefusalCode(code: MemoryErrorCode | undefined): boolean {
  return code !== undefined && REFUSALS.has(code);
}

/** An intent, with its outcome if one was written. */
export interface LedgerRecord {
  seq: number;
  intent: Intent;
  outcome?: Outcome;
  /** The last instant whose writes it covers. */
  at: number;
  refused: boolean;
}

/** A ledger whose whole chain has been checked. */
export interface CheckedLedger {
  /** The file, or the address without its password. */
  path: string;
  /** The number of erasures and redactions in it. */
  erasures: number;
  head: string;
}

export interface ReadOptions extends StoppableOptions {
  /** The head on the latest receipt, or one for each ledger. A ledger that lacks it has been truncated. */
  head?: string | readonly string[];
}

function recordOf(intent: Intent & { seq: number }, outcome?: Outcome): LedgerRecord {
  const at = Math.max(Date.parse(intent.at), Date.parse((outcome ?? intent).at));
  return { seq: intent.seq, intent, outcome, at, refused: isRefusalCode(outcome?.error) };
}

/** Checks the chain and gives `visit` each record. It holds only the intents that still await their outcome. */
export async function readRecords(
  ledger: Ledger,
  options: StoppableOptions,
  visit: (record: LedgerRecord) => void,
  soughtHeads?: Set<string>,
): Promise<CheckedLedger> {
  const unfinished = new Map<number, Intent & { seq: number }>();
  let erasures = 0;
  let last: Link | undefined;
  const onTorn = () =>
    options.onNotice?.(
      "The ledger ends in half an entry, as after a crash. Check it against the latest receipt's head.",
    );
  for await (const page of ledger.read(onTorn)) {
    options.signal?.throwIfAborted();
    for (const { link, entry } of page) {
      last = link;
      if (soughtHeads?.size) soughtHeads.delete(formatHead(link));
      if (entry?.type === "intent") {
        unfinished.set(entry.seq, entry);
        erasures++;
      } else if (entry?.type === "outcome") {
        const intent = unfinished.get(entry.of);
        unfinished.delete(entry.of);
        if (intent) visit(recordOf(intent, entry));
      }
    }
  }
  for (const intent of unfinished.values()) visit(recordOf(intent));
  return { path: ledger.path, erasures, head: formatHead(last as Link) };
}

/** Reads several ledgers. Rejects unless each chain is whole, and each head given is in one of them. */
export async function readLedgers(
  given: Ledger | readonly Ledger[],
  options: ReadOptions,
  visitorFor: (ledger: Ledger) => (record: LedgerRecord) => void,
): Promise<CheckedLedger[]> {
  const ledgers = [given].flat();
  if (ledgers.length === 0 || !ledgers.every((ledger) => ledger?.codec))
    throw new MemoryError("INVALID_INPUT", "Give a ledger from openLedger, or a list of them.");
  const sought = new Set([options.head ?? []].flat());
  if (![...sought].every((head) => /^\d+:[\w-]{43}$/.test(head)))
    throw new MemoryError("INVALID_INPUT", "That is not a ledger head. Copy the whole of it from a receipt.");
  const checked: CheckedLedger[] = [];
  for (const ledger of ledgers) checked.push(await readRecords(ledger, options, visitorFor(ledger), sought));
  const [lacking] = sought;
  if (lacking === undefined) return checked;
  const paths = ledgers.map(({ path }) => path).join(" or ");
  throw damagedLedger(paths, `lacks the entry ${lacking}: it has been truncated or replaced`);
}
