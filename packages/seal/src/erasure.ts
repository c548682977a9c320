import { type EntityKey, type HoldRecord, MemoryError } from "@casemem/core";
import { newStamp } from "@casemem/core/internal";
import { EntitySeal } from "./entity-seal.js";
import { type InnerPort, sweep } from "./inner.js";
import type { Keyring } from "./keyring.js";
import type { KeyRecord } from "./keys/key-store.js";

/** Each further attempt means that a change took this erasure for dead. */
const MOST_ATTEMPTS = 10;

/** An entity, or a whole tenant. */
export type Target = { tenantId: string; entityId?: string };
export type Remove = (closed: EntityKey[]) => Promise<number>;

/**
 * An erasure leaves an entity's holds, so those move to a new key, which takes over when the old one is destroyed.
 * Resolves to the handle of each successor, by the handle that it succeeds.
 */
async function moveHolds(
  port: InnerPort,
  keyring: Keyring,
  handles: string[],
  holds: HoldRecord[],
): Promise<Map<string, string>> {
  const holding = new Set(holds.map(({ entityId }) => entityId));
  const wanted = { handles: handles.filter((handle) => holding.has(handle)) };
  if (wanted.handles.length === 0) return new Map();
  const moves = await keyring.change(async (mark) => {
    const { head, records, root } = await keyring.look(wanted);
    const pairs = records.map((record) => {
      const old = new EntitySeal(record, root.open(record));
      const key = {
        ...root.draw({ ...old.stored, entityId: old.entityId as string }, true, head.seq),
        succeeds: old.handle,
      };
      const drawn = { ...key, closing: undefined, seq: 0 };
      return { old, key, next: new EntitySeal(drawn, root.open(drawn)) };
    });
    await keyring.store.put(
      mark,
      root.generation,
      pairs.map(({ key }) => key),
    );
    return new Map(pairs.map((pair) => [pair.old.handle, pair]));
  });
  for (const hold of holds) {
    const move = moves.get(hold.entityId);
    if (move) await port.addHold(move.next.sealHold(move.old.openHold(hold)), newStamp());
  }
  return new Map([...moves].map(([handle, { next }]) => [handle, next.handle]));
}

/**
 * Erases the target's rows with `remove`, and destroys its keys. Resolves to the number of rows.
 *
 * 1. The keys are marked as closing. A write or a hold that finds that when it confirms its key waits for the end, and
 *    is made again under a new key. So whatever has been acknowledged is seen by the next two steps.
 * 2. `remove` deletes the rows, or refuses because of a hold. A refusal or a failure opens the keys again. In a tenant it
 *    may also delete rows under keys that were made meanwhile, so those are closed too, and given to `removeLate`.
 * 3. The holds that did not refuse are moved to new keys.
 * 4. The keys are destroyed, unless a change that has waited too long has opened them again. Then it all starts over.
 */
export async function eraseWithKeys(
  port: InnerPort,
  keyring: Keyring,
  target: Target,
  remove: Remove,
  removeLate: Remove,
): Promise<number> {
  const { tenantId, entityId } = target;
  const storedAs = ({ handle }: Pick<KeyRecord, "handle">): EntityKey => ({ tenantId, entityId: handle });
  const close = (): Promise<KeyRecord[]> =>
    keyring.change((mark, root) =>
      keyring.store.close(
        mark,
        root.generation,
        entityId === undefined ? { tenantId } : { lookups: [root.lookupOf({ tenantId, entityId })] },
      ),
    );
  let count = 0;
  for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    const closed = await close();
    let handles: string[];
    let holds: HoldRecord[];
    let successors: Map<string, string>;
    try {
      count += await remove(closed.map(storedAs));
      if (entityId === undefined) {
        const known = new Set(closed.map(({ handle }) => handle));
        const late = (await close()).filter(({ handle }) => !known.has(handle));
        closed.push(...late);
        count += await removeLate(late.map(storedAs));
      }
      if (!closed[0]) return count;
      handles = closed.map(({ handle }) => handle);
      holds = await port.readHolds(entityId === undefined ? { tenantId } : storedAs(closed[0]));
      successors = await moveHolds(port, keyring, handles, holds);
      await keyring.change((mark) => keyring.store.destroy(mark, closed, successors));
    } catch (error) {
      // If this fails too, the next change of each entity opens its key.
      await keyring.store.reopen(closed).catch(() => {});
      throw error;
    }
    const holders = new Set([...holds.map(({ entityId }) => entityId), ...successors.values()]);
    const destroyed = new Set((await keyring.look({ handles: [...handles, ...holders] })).destroyed);
    for (const handle of holders) if (destroyed.has(handle)) await sweep(port, storedAs({ handle }));
    if (handles.every((handle) => destroyed.has(handle))) return count;
  }
  throw new MemoryError(
    "UNAVAILABLE",
    "Other writers kept the key in use, so it was not destroyed. Erase again.",
  );
}
