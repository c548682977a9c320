import { randomUUID } from "node:crypto";
import type { CaseMemoryStore, StoreRecord } from "@casemem/core";
import { hasLostKeys, RECEIVED, storeRecordOf } from "@casemem/core/internal";
import type { Intent, Lineage } from "./format.js";
import type { Ledger } from "./ledger.js";

// What a store's own record says of its past. A backup keeps the record, so a restore turns it back.

/** Followed by a ledger's id. The value is the store's mark: the last entry up to which it lacks nothing. */
const MARK = "ledger:";
/** The id of the first ledger that the store was used with. A backup from before any entry has this, and no mark. */
const FIRST_LEDGER = "first-ledger";
/** Followed by the id of a store that this one was copied from. The value is its location. */
const SOURCE = "source:";
/** Ends the name of a source that gave only some of its tenants. */
const PART = ":part";
/** Followed by the id of such a store, whole or not. The value is when the first copy began. */
const COPIED = "copied:";
/** A random value, by which `areOneStore` tells. */
const PROBE = "probe";

/** When and where an entry was made. */
type Origin = Pick<Intent, "at" | keyof Lineage>;

/** How one store stands to one ledger. */
export interface Standing {
  /** Whether the entry was written after the store's mark, so that the store may lack its change. */
  isBehind(seq: number): boolean;
  /** Whether an entry that names this store's id was made here, or in the store that this one took over from. */
  isOwn(storeId: string | undefined): boolean;
  /** Whether it was made in such a store, or in one that has since taken over from such a store. */
  isOfLine(entry: Lineage): boolean;
  /** Whether it was made in the store that these memories are being copied to, which may not have had them yet. */
  isOfTarget(storeId: string | undefined): boolean;
  /** Whether it was made in a store that goes on beside this one, since a copy of some tenants split the two. */
  isOfSibling(entry: Origin): boolean;
  /**
   * Whether it was made in a store that may have handed its tenant over to this one: in a source after the copy, or
   * in an unrelated store after this one received memories. A move by export or through a server names no source.
   */
  isLeftBehind(entry: Origin): boolean;
  /** Whether a hold or a revocation is for a replay to apply. */
  lacks(entry: Origin & { seq: number }): boolean;
}

export function markIn(record: StoreRecord, ledger: Ledger): number | undefined {
  const mark = record[MARK + ledger.id];
  return mark === undefined ? undefined : Number(mark);
}

function ledgerIdsIn(record: StoreRecord): string[] {
  const marked = Object.keys(record).flatMap((name) =>
    name.startsWith(MARK) ? name.slice(MARK.length) : [],
  );
  return record[FIRST_LEDGER] === undefined ? marked : [record[FIRST_LEDGER], ...marked];
}

/** Whether the store has been used with a ledger, and never with the one that is given, if any. */
export function hasOtherLedger(record: StoreRecord | undefined, given?: Ledger): boolean {
  const ids = ledgerIdsIn(record ?? {});
  return ids.length > 0 && !ids.some((id) => id === given?.id);
}

/** Has a store that knows no ledger yet remember this one. */
export async function introduce(store: CaseMemoryStore, record: StoreRecord, ledger: Ledger): Promise<void> {
  if (ledgerIdsIn(record).length === 0)
    await storeRecordOf(store)?.change(FIRST_LEDGER, (found) => found ?? ledger.id);
}

export function lineageOf(record: StoreRecord): Lineage {
  const sources = Object.keys(record).flatMap((name) =>
    name.startsWith(COPIED) ? name.slice(COPIED.length) : [],
  );
  function sourcesMarked(ending: string): string[] | undefined {
    const ids = sources.filter((id) => record[SOURCE + id + ending] !== undefined);
    return ids.length > 0 ? ids : undefined;
  }
  return { store: record.id, successorOf: sourcesMarked(""), splitFrom: sourcesMarked(PART) };
}

/** `record` is absent for a file, and for a store that keeps none. */
export function standingOf(record: StoreRecord | undefined, ledger: Ledger, target?: StoreRecord): Standing {
  const mark = record && markIn(record, ledger);
  const isOwn: Standing["isOwn"] = (id) => id !== undefined && (id === record?.id || !!record?.[SOURCE + id]);
  const isOfLine: Standing["isOfLine"] = ({ store, successorOf = [] }) => [store, ...successorOf].some(isOwn);
  const isOfSibling: Standing["isOfSibling"] = ({ store, successorOf = [], splitFrom = [] }) =>
    store !== undefined &&
    !isOwn(store) &&
    ([store, ...successorOf].some((id) => record?.[SOURCE + id + PART]) || splitFrom.some(isOwn));
  function isLeftBehind(entry: Origin): boolean {
    if (entry.store === undefined || entry.store === record?.id) return false;
    const since = record?.[COPIED + entry.store] ?? (isOfLine(entry) ? undefined : record?.[RECEIVED]);
    return Date.parse(entry.at) > Date.parse(since ?? "");
  }
  return {
    isBehind: (seq) => record !== undefined && seq > (mark ?? 0),
    isOwn,
    isOfLine,
    isOfTarget: (id) => id !== undefined && id === target?.id,
    isOfSibling,
    isLeftBehind,
    // Stores may share a ledger. One that has never followed it may have been rebuilt from an export, and takes all.
    lacks: (entry) =>
      mark === undefined
        ? !isOfSibling(entry)
        : entry.seq > mark && (entry.store === undefined || isOfLine(entry)),
  };
}

/**
 * Moves the mark up to `seq`, unless a restore has put it below `from`. Resolves to the mark. It stays while keys are
 * lost, since no entry can have reached the rows under them.
 */
export async function advance(
  store: CaseMemoryStore,
  ledger: Ledger,
  seq: number,
  from = 0,
): Promise<number> {
  const keeper = storeRecordOf(store);
  const mayMove = !hasLostKeys(await keeper?.read());
  const mark = await keeper?.change(MARK + ledger.id, (found = "0") =>
    mayMove && Number(found) >= from && Number(found) < seq ? String(seq) : undefined,
  );
  return Number(mark ?? 0);
}

/** Whether two addresses lead to one store. A backup has the store's id too, so only a change that shows in both tells. */
export async function areOneStore(from: CaseMemoryStore, to: CaseMemoryStore): Promise<boolean> {
  const [source, target] = [storeRecordOf(from), storeRecordOf(to)];
  if (!source || !target || (await source.read()).id !== (await target.read()).id) return false;
  const probe = await target.change(PROBE, () => randomUUID());
  return (await source.read())[PROBE] === probe;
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
  if (values.id !== undefined) values[COPIED + values.id] = new Date().toISOString();
  for (const [name, value] of Object.entries(values)) {
    if (![MARK, FIRST_LEDGER, SOURCE, COPIED].some((prefix) => name.startsWith(prefix))) continue;
    const kept = !isWhole && name.startsWith(SOURCE) && !name.endsWith(PART) ? name + PART : name;
    await storeRecordOf(to)?.change(kept, (found) => found ?? value);
  }
  // The earlier of the two times, since `undefined` sorts last.
  await storeRecordOf(to)?.change(RECEIVED, (found) => [found, values[RECEIVED]].sort()[0]);
}
