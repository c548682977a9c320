import type { EntityKey, HoldRecord, Removal, RemoveResult, StoragePort, StoredRecord } from "@casemem/core";
import {
  entitiesOf,
  hasLostKeys,
  heldUnseenConflict,
  mapConcurrently,
  newStamp,
  sweepTickets,
  versionsOf,
} from "@casemem/core/internal";
import { Calls } from "./calls.js";
import { Directory } from "./directory.js";
import type { EntitySeal } from "./entity-seal.js";
import { eraseWithKeys, type Remove, type Target } from "./erasure.js";
import type { InnerPort } from "./inner.js";
import type { Keyring } from "./keyring.js";
import { diagnose, scrub, sweepTenant } from "./upkeep.js";
import { Walker } from "./walker.js";
import { setEmbeddings, write } from "./writes.js";

const nothingRemoved = (): RemoveResult => ({ count: 0, seqs: [] });

const opened = (seal: EntitySeal, { entityId }: EntityKey, records: StoredRecord[]): StoredRecord[] =>
  records.map((record) => seal.openRecord(record, entityId));

/**
 * The port as core sees it, with plain ids and text. It has no `searchIndex`, since the store below cannot read
 * words. Core therefore gives a write no terms, and the store keeps nothing that is derived from a text or a vector.
 */
export function sealedPort(port: InnerPort, keyring: Keyring): StoragePort {
  const calls = new Calls(port, keyring);
  const directory = new Directory(port, keyring);
  const walker = port.walk && new Walker(port.walk.bind(port), calls, directory);
  const parts = { port, keyring, calls };

  async function erase(target: Target, remove: Remove): Promise<number> {
    const { tenantId, entityId } = target;
    const explaining =
      (removal: Remove): Remove =>
      (closed) =>
        removal(closed).catch(async (error) => {
          const holds = await port.readHolds(
            entityId === undefined ? { tenantId } : (closed[0] as EntityKey),
          );
          const seals = await directory.sealsOf([...new Set(holds.map((hold) => hold.entityId))]);
          throw await calls.explained(error, [...seals.values()]);
        });
    try {
      return await eraseWithKeys(port, keyring, target, explaining(remove), explaining(removeEach));
    } finally {
      directory.forget(tenantId);
      if (entityId === undefined) keyring.forgetAll();
      else keyring.forget({ tenantId, entityId });
    }
  }

  async function removeEach(entities: Iterable<EntityKey> | AsyncIterable<EntityKey>): Promise<number> {
    let count = 0;
    for await (const entity of entities)
      count += (await port.remove(entity, { by: "entity" }, newStamp())).count;
    return count;
  }

  async function* storedIn(tenantId: string): AsyncGenerator<EntityKey> {
    for await (const entityId of entitiesOf(port, { tenantId })) yield { tenantId, entityId };
  }

  async function removeTenant(tenantId: string): Promise<number> {
    // What a restore has brought back under destroyed keys is not counted, and its holds must not refuse.
    await sweepTenant(port, keyring, tenantId);
    if (port.removeTenant) return port.removeTenant(tenantId);
    await sweepTickets(port, tenantId, Number.MAX_SAFE_INTEGER);
    await port.settle?.({ tenantId });
    return removeEach(storedIn(tenantId));
  }

  /** A key that has rows is that of a person who came back. Only once it is closed can no write come between. */
  async function destroyUnusedKeys(
    wasErased: (entity: EntityKey, madeAt: number) => boolean,
  ): Promise<number> {
    const inUse = new Error("The key is in use.");
    let destroyed = 0;
    for (const tenantId of await keyring.store.tenants()) {
      for (const { entityId, madeAt } of await directory.entries(tenantId)) {
        if (!wasErased({ tenantId, entityId }, madeAt)) continue;
        try {
          await erase({ tenantId, entityId }, async (closed) => {
            const handles = closed.map((stored) => stored.entityId);
            return (await versionsOf(port, tenantId, handles)).size > 0 ? Promise.reject(inUse) : 0;
          });
          destroyed++;
        } catch (error) {
          if (error !== inUse) throw error;
        }
      }
    }
    return destroyed;
  }

  function located(seal: EntitySeal, removal: Removal): Removal {
    return removal.by === "rows" || removal.by === "entity" ? removal : seal.locate(removal);
  }

  async function holdsOfTenant(tenantId: string): Promise<HoldRecord[]> {
    for (;;) {
      const holds = await port.readHolds({ tenantId });
      const seals = await directory.sealsOf([...new Set(holds.map(({ entityId }) => entityId))]);
      // Unless all of their keys are in use, an erasure may have moved holds between those two reads.
      const isSettled = holds.every(({ entityId }) => seals.has(entityId));
      const again = isSettled ? [] : await port.readHolds({ tenantId });
      const known = new Set(holds.map(({ entityId, holdId }) => entityId + holdId));
      if (again.every(({ entityId, holdId }) => known.has(entityId + holdId)))
        return holds.flatMap((hold) => seals.get(hold.entityId)?.openHold(hold) ?? []);
    }
  }

  function readHolds({ tenantId, entityId }: Target): Promise<HoldRecord[]> {
    if (entityId === undefined) return holdsOfTenant(tenantId);
    return calls.readThenConfirm({ tenantId, entityId }, [], async (seal) =>
      (await port.readHolds(seal.stored)).map((hold) => ({ ...seal.openHold(hold), entityId })),
    );
  }

  async function eraseUnlessHeld(target: Target, remove: Remove): Promise<number> {
    const [hold] = hasLostKeys(await port.readStoreRecord()) ? await readHolds(target) : [];
    if (hold) throw heldUnseenConflict(hold);
    return erase(target, remove);
  }

  return {
    name: port.name,
    location: port.location,
    durable: port.durable,
    comparesStamps: port.comparesStamps,
    restricts: port.restricts,
    destroyUnusedKeys,
    latestKeyEntry: async () => (await keyring.look()).head.seq,
    async keyMadeAt(entity) {
      const [seal] = await keyring.confirmed([entity]);
      // A key that was taken out by hand is still in every copy of the key store, and was never destroyed.
      await keyring.store.checkWhole();
      return seal?.madeAt;
    },

    write: (entities, stamp) => write(parts, entities, stamp),
    async remove(entity, removal, stamp) {
      if (removal.by === "entity") return { count: await eraseUnlessHeld(entity, removeEach) };
      return calls.edit(entity, nothingRemoved, (seal) =>
        port.remove(seal.stored, located(seal, removal), stamp),
      );
    },
    removeFact: (scope, factId, stamp) =>
      calls.edit(scope, nothingRemoved, (seal) =>
        port.removeFact(seal.locate(scope), seal.nameOf("memory", factId), stamp),
      ),
    removeTenant: (tenantId) => eraseUnlessHeld({ tenantId }, () => removeTenant(tenantId)),
    async settle({ tenantId, entityId }) {
      if (entityId === undefined) return port.settle?.({ tenantId });
      await calls.read({ tenantId, entityId }, undefined, async (seal) => {
        await port.settle?.(seal.stored);
        return undefined;
      });
    },
    setEmbeddings: (entity, rows, stamp) =>
      calls.edit(
        entity,
        () => 0,
        (seal) => setEmbeddings(port, seal, rows, stamp),
      ),

    readChanges: (scope, request) =>
      calls.read(scope, { version: undefined, rows: [] }, async (seal) => {
        const stored = seal.locate(scope);
        const changes = await port.readChanges(stored, request);
        return { ...changes, rows: changes.rows.map((row) => seal.openRow(row, stored.domain)) };
      }),
    fetch: (scope, seqs, mayStopShort) =>
      calls.read(scope, { version: undefined, records: [] }, async (seal) => {
        const { version, records } = await port.fetch(seal.locate(scope), seqs, mayStopShort);
        return { version, records: opened(seal, scope, records) };
      }),
    page: (request) =>
      calls.read(request, [], async (seal) => opened(seal, request, await port.page(seal.locate(request)))),
    newest: (request) =>
      calls.read(request, [], async (seal) => opened(seal, request, await port.newest(seal.locate(request)))),
    readFacts: (scope, factIds) =>
      calls.read(scope, [], async (seal) => {
        const names = factIds.map((factId) => seal.nameOf("memory", factId));
        return opened(seal, scope, await port.readFacts(seal.locate(scope), names));
      }),

    walk: walker?.walk.bind(walker),
    countRows: (pool, most) => directory.countRows(pool, most),
    listVersions: (tenantId, request) => directory.versions(tenantId, request),
    listEntities: async (tenantId, request) =>
      (await directory.versions(tenantId, request)).map(({ entityId }) => entityId),
    async listTenants() {
      const tenantIds = await port.listTenants();
      const firsts = await mapConcurrently(tenantIds, (tenantId) =>
        directory.versions(tenantId, { limit: 1 }),
      );
      return tenantIds.filter((_, i) => firsts[i]?.length);
    },

    addHold: (hold, stamp) => calls.add(hold, true, (seal) => port.addHold(seal.sealHold(hold), stamp)),
    removeHold(entity, holdId, stamp) {
      // If an erasure overtakes the release, the hold that it removed is not under the next key.
      let wasThere = false;
      return calls.edit(
        entity,
        () => wasThere,
        async (seal) => {
          wasThere = (await port.removeHold(seal.stored, seal.nameOf("hold", holdId), stamp)) || wasThere;
          return wasThere;
        },
      );
    },
    readHolds,
    listHeldTenants: port.listHeldTenants?.bind(port),

    async takeTickets(tenantId, places, terms) {
      const entities = [...new Set(places.map(({ entityId }) => entityId))].map((entityId) => ({
        tenantId,
        entityId,
      }));
      for (;;) {
        const seals = await keyring.obtain(entities, false);
        const byId = new Map(entities.map(({ entityId }, i) => [entityId, seals[i] as EntitySeal]));
        const stored = places.map((place) => (byId.get(place.entityId) as EntitySeal).locate(place));
        const tickets = await port.takeTickets(tenantId, stored, terms);
        const lost = await keyring.settled(seals);
        if (lost.size === 0) return tickets;
        for (const entity of entities) keyring.forget(entity);
      }
    },
    sweepTickets: port.sweepTickets?.bind(port),

    readStoreRecord: () => port.readStoreRecord(),
    swapStoreValue: (name, found, value) => port.swapStoreValue(name, found, value),
    scrub: () => scrub(port, keyring),
    diagnose: () => diagnose(port, keyring),
    async close() {
      keyring.forgetAll();
      directory.forget();
      await Promise.all([port.close?.(), keyring.store.database.close()]);
    },
  };
}
