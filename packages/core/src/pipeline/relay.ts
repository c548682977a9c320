import type { MemoryRecord, MemoryWrite } from "../spi/backend.js";
import type { Erasure } from "../spi/erasure.js";
import type { Memory } from "../spi/memory.js";
import type { MemoryRef } from "../spi/search.js";

/**
 * For a backend that passes calls on to another store. That store has a ledger and locks of its own, so it gets an
 * erasure with its kind and not as targets, and an update as a patch and not as a write.
 */
export interface Relay {
  erase(erasure: Erasure): Promise<number>;
  checkErasure(erasure: Erasure): Promise<unknown>;
  /** A field that is cleared is present, as `undefined`. */
  update(ref: MemoryRef, change: Partial<MemoryRecord>): Promise<Memory | undefined>;
}

const PATCHABLE = ["text", "attributes", "importance", "caseId", "expiresAt"] as const;

/** The change as `beforeWrite` hooks left it, in the write that they were shown. */
export function hookedChange(change: Partial<MemoryRecord>, write: MemoryWrite): Partial<MemoryRecord> {
  const touched = PATCHABLE.filter((field) => field in change || write[field] !== write.replaces?.[field]);
  return { ...change, ...Object.fromEntries(touched.map((field) => [field, write[field]])) };
}
