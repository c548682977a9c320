import { MemoryError, type MemoryErrorCode } from "@casemem/core";
import type { StoppableOptions } from "../job.js";
import {
  damagedLedger,
  formatHead,
  type Intent,
  type Link,
  movedLedger,
  type Outcome,
  type Safeguard,
} from "./format.js";
import type { Ledger } from "./ledger.js";

/** The caller was told that these did not happen, so a replay must not make them happen. */
const REFUSALS: ReadonlySet<MemoryErrorCode> = new Set([
  "INVALID_INPUT",
  "PERMISSION_DENIED",
  "UNSUPPORTED",
  "READ_ONLY",
]);

/** An intent, with its outcome if one was written. */
export interface LedgerRecord {
  seq: number;
  intent: Intent;
  outcome?: Outcome & { seq: number };
  /** When its change began, by its job's clock. */
  at: number;
  refused: boolean;
  /** Whether its outcome says that it was carried out. */
  done: boolean;
}

export interface Visitor {
  /** In the order of their outcomes. Those that have none come last. */
  record(record: LedgerRecord): void;
  safeguard?(entry: Safeguard & { seq: number }): void;
}

/** A ledger whose whole chain has been checked. */
export interface CheckedLedger {
  /** The file, or the address without its password. */
  path: string;
  /** The number of erasures, redactions and rectifications in it. */
  erasures: number;
  head: string;
}

export interface ReadOptions extends StoppableOptions {
  /** The head on the latest receipt, or one for each ledger. A ledger that lacks it has been truncated. */
  head?: string | readonly string[];
}

function recordOf(intent: Intent & { seq: number }, outcome?: LedgerRecord["outcome"]): LedgerRecord {
  const at = Math.max(Date.parse(intent.at), Date.parse((outcome ?? intent).at));
  const refused = outcome?.error !== undefined && REFUSALS.has(outcome.error);
  return { seq: intent.seq, intent, outcome, at, refused, done: outcome?.erased !== undefined };
}

/** Checks the chain and shows the visitor each entry. It holds only the intents that still await their outcome. */
async function readRecords(
  ledger: Ledger,
  options: StoppableOptions,
  visitor: Visitor,
  soughtHeads?: Set<string>,
): Promise<CheckedLedger> {
  const unfinished = new Map<number, Intent & { seq: number }>();
  let erasures = 0;
  let last: Link | undefined;
  let movedTo: string | undefined;
  const onTorn = () =>
    options.onNotice?.(
      "The ledger ends in half an entry, as after a crash. Check it against the latest receipt's head.",
    );
  for await (const page of ledger.read(onTorn)) {
    options.signal?.throwIfAborted();
    for (const { link, entry } of page) {
      last = link;
      movedTo = entry?.type === "moved" ? entry.to : undefined;
      if (soughtHeads?.size) soughtHeads.delete(formatHead(link));
      if (entry?.type === "intent") {
        unfinished.set(entry.seq, entry);
        erasures++;
      } else if (entry?.type === "outcome") {
        const intent = unfinished.get(entry.of);
        unfinished.delete(entry.of);
        if (intent) visitor.record(recordOf(intent, entry));
      } else if (entry?.type === "safeguard") visitor.safeguard?.(entry);
    }
  }
  // It lacks whatever has been recorded since, so no answer from it can be trusted.
  if (movedTo !== undefined) throw movedLedger(ledger.path, movedTo);
  for (const intent of unfinished.values()) visitor.record(recordOf(intent));
  return { path: ledger.path, erasures, head: formatHead(last as Link) };
}

/** The ledgers given, less any that has moved to another of them. */
export function ledgersIn(given: Ledger | readonly Ledger[]): Ledger[] {
  const all = [given].flat();
  if (all.length === 0 || !all.every((ledger) => ledger?.codec))
    throw new MemoryError("INVALID_INPUT", "Give a ledger from openLedger, or a list of them.");
  return all.filter(({ id, movedTo }) => !movedTo || !all.some((other) => other.id === id && !other.movedTo));
}

/** The `cause` of the error for a head that is in none of the ledgers. */
export const LACKING_HEAD = "lacking head";

/** Reads several ledgers. Rejects unless each chain is whole, and each head given is in one of them. */
export async function readLedgers(
  given: Ledger | readonly Ledger[],
  options: ReadOptions,
  visitorFor: (ledger: Ledger) => Visitor,
): Promise<CheckedLedger[]> {
  const ledgers = ledgersIn(given);
  const sought = new Set([options.head ?? []].flat());
  if (![...sought].every((head) => /^\d+:[\w-]{43}$/.test(head)))
    throw new MemoryError("INVALID_INPUT", "That is not a ledger head. Copy the whole of it from a receipt.");
  const checked: CheckedLedger[] = [];
  for (const ledger of ledgers) checked.push(await readRecords(ledger, options, visitorFor(ledger), sought));
  const [lacking] = sought;
  if (lacking === undefined) return checked;
  const paths = ledgers.map(({ path }) => path).join(" or ");
  throw damagedLedger(paths, `lacks the entry ${lacking}: it has been truncated or replaced`, {
    cause: LACKING_HEAD,
  });
}

/**
 * Why a memory should not be in a store. It is `"sure"` that the change was made, and `"unsure"` where the job failed
 * or was stopped: the memory may then never have left.
 */
export type Cover = "sure" | "unsure";

export function surest(covers: (Cover | undefined)[]): Cover | undefined {
  return covers.includes("sure") ? "sure" : covers.find(Boolean);
}
