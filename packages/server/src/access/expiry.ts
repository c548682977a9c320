import { type MemoryRef, type MemoryStore, scanPages } from "@casemem/core";
import pMap from "p-map";
import type { Share } from "../load/shares.js";
import { denied } from "./rights.js";

/** A write that gives a memory an expiry. With a `domain`, it cannot replace a memory of another. */
export interface Expiring extends MemoryRef {
  domain?: string;
  expiresAt: Date;
}

/** To bring an expiry forward is to have the next purge erase the memory. This refuses it, for a key that may not. */
export async function refuseEarlierExpiries(
  store: MemoryStore,
  writes: Expiring[],
  { turn }: Share,
): Promise<void> {
  async function check({ tenantId, entityId, domain, memoryId, expiresAt }: Expiring): Promise<void> {
    await turn();
    for await (const page of scanPages(store, { tenantId, entityId, domain, memoryId, includeExpired: true }))
      if (page.some((stored) => +expiresAt < +(stored.expiresAt ?? Infinity)))
        throw denied('Bringing a memory\'s expiry forward erases it, so it needs a key that can "forget".');
  }
  await pMap(writes, check, { concurrency: 4 });
}
