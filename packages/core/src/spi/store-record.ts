/**
 * What is known of a store as a whole: named texts, none of them empty, which a backup keeps. `id` is drawn at random
 * when the store is created. A store of an earlier format, opened with `readOnly`, has no values.
 */
export type StoreRecord = Readonly<Record<string, string>>;

/** The name of the value that a sealed store has, and what a store that has been written to in the clear has there. */
export const SEAL_MARK = "seal";
export const NEVER_SEALED = "none";

/** The name of the time when the store first took a memory that had been stored elsewhere, as in an import or a copy. */
export const RECEIVED = "received";

/** The name of the number of entities whose keys the last recovery of a sealed store lacked, and whose rows it kept. */
export const LOST_KEYS = "lost-keys";

/** Whether the store has rows that no call can see, and that a newer backup of the key store would open again. */
export function hasLostKeys(record: StoreRecord | undefined): boolean {
  return Number(record?.[LOST_KEYS]) > 0;
}

export interface StoreRecordKeeper {
  /** Asks the store each time. */
  read(): Promise<StoreRecord>;
  /**
   * Stores what `next` makes of one value, and calls it again if another process came between. `undefined` leaves the
   * value as it is. Resolves to the value that the store then has.
   */
  change(name: string, next: (value: string | undefined) => string | undefined): Promise<string | undefined>;
}
