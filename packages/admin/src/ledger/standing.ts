import type { CaseMemoryStore, StoreRecord } from "@casemem/core";
import { storeRecordOf } from "@casemem/core/internal";
import type { Ledger } from "./ledger.js";

// What a store's own record says of its past. A backup keeps the record, so a restore turns it back.

/** Followed by a ledger's id. The value is the store's mark: the last entry up to which it lacks nothing. */
const MARK = "ledger:";
/** Followed by the id of a store that this one was copied from. The value is its location. */
const SOURCE = "source:";

/** How one store stands to one ledger. */
export interface Standing {
  /** Whether the entry was written after the store's mark, so that the store may lack its change. */
  isBehind(seq: number): boolean;
  /** Whether an entry that names this store's id was made here, or in the store that this one took over from. */
  isOwn(storeId: string | undefined): boolean;
  /** Whether it was made in the store that these memories are being copied to, which may not have had them yet. */
  isOfTarget(storeId: string | undefined): boolean;
  /** Whether a hold or a revocation is for a replay to apply. */
  lacks(entry: { seq: number; store?: string }): boolean;
}

export function markIn(record: StoreRecord, ledger: Ledger): number | undefined {
  const mark = record[MARK + ledger.id];
  return mark === undefined ? undefined : Number(mark);
}

/** `record` is absent for a file, and for a store that keeps none. */
export function standingOf(record: StoreRecord | undefined, ledger: Ledger, target?: StoreRecord): Standing {
  const mark = record && markIn(record, ledger);
  const isOwn: Standing["isOwn"] = (id) => id !== undefined && (id === record?.id || !!record?.[SOURCE + id]);
  return {
    isBehind: (seq) => record !== undefined && seq > (mark ?? 0),
    isOwn,
    isOfTarget: (id) => id !== undefined && id === target?.id,
    // Stores may share a ledger. One that has never followed it may have been rebuilt from an export, and takes all.
    lacks: ({ seq, store }) => mark === undefined || (seq > mark && (store === undefined || isOwn(store))),
  };
}

/** Moves the mark up to `seq`, unless a restore has put it below `from`. Resolves to the mark. */
export async function advance(
  store: CaseMemoryStore,
  ledger: Ledger,
  seq: number,
  from = 0,
): Promise<number> {
  const mark = await storeRecordOf(store)?.change(MARK + ledger.id, (found = "0") =>
    Number(found) >= from && Number(found) < seq ? String(seq) : undefined,
  );
  return Number(mark ?? 0);
}

/** Where the stores were that this one was copied from. */
export async function sourcesOf(store: CaseMemoryStore): Promise<string[]> {
  const record = Object.entries((await storeRecordOf(store)?.read()) ?? {});
  return [...new Set(record.flatMap(([name, location]) => (name.startsWith(SOURCE) ? location : [])))];
}

/**
 * Has a copy's target remember its sources, and stand where the source does in each ledger that is new to it. With
 * only some tenants, it does not take over from the source, whose later holds are then not its own.
 */
export async function inherit(from: CaseMemoryStore, to: CaseMemoryStore, isWhole: boolean): Promise<void> {
  const values = { ...(await storeRecordOf(from)?.read()) };
  if (from.capabilities.has("durable")) values[SOURCE + (values.id ?? from.location)] = from.location;
  for (const [name, value] of Object.entries(values)) {
    if (!name.startsWith(MARK) && !name.startsWith(SOURCE)) continue;
    const kept = isWhole || name.startsWith(MARK) ? name : `${name}:part`;
    await storeRecordOf(to)?.change(kept, (found) => found ?? value);
  }
}
