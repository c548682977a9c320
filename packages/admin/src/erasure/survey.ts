import {
  type CaseMemoryStore,
  type Erasure,
  type ErasureTarget,
  erasureTargets,
  isMemoryError,
  isTargeted,
  type Memory,
} from "@casemem/core";
import { heldPages } from "../job.js";

/** A target that an erasure's outcome covers, with the last instant whose writes it covers. */
export type Covered = [target: ErasureTarget, storedThrough: number];

/** What an erasure is about to remove, as far as its entry needs to know. */
export interface Survey {
  /** The memories whose `storedAt` is ahead of the job's clock, which the time of the entry would not cover. */
  ahead: Covered[];
  /** Of an erasure that a hold can stop halfway: by tenant and entity, the time of the newest memory. */
  entities: Map<string, Map<string, number>>;
}

/** Naming them one by one spares what is stored just afterwards. Past this many, the whole target's time moves. */
const MAX_NAMED = 100;

/** The memories that a target of the erasure selects at `time`, a page at a time. */
export async function* targetedPages(
  store: CaseMemoryStore,
  { kind }: Erasure,
  target: ErasureTarget,
  time: number,
): AsyncGenerator<Memory[]> {
  const { tenantId, entityId, domain, caseId } = target;
  // An erasure by id also takes the memories drawn from that one, which a scan by id would miss.
  const memoryId = kind === "eraseById" && store.capabilities.has("history") ? undefined : target.memoryId;
  for await (const page of heldPages(store, { tenantId, entityId, domain, caseId, memoryId }))
    yield page.filter((memory) => isTargeted(target, memory, time));
}

/**
 * Stops short where the store has no scan, the caller may erase but not read, or the memories are damaged, which an
 * erasure mends. The entry then rests on its clock.
 */
export async function survey(store: CaseMemoryStore, erasure: Erasure, time: number): Promise<Survey> {
  const found: Survey = { ahead: [], entities: new Map() };
  if (!store.capabilities.has("scan")) return found;
  const spansEntities = erasure.kind === "eraseTenant" || erasure.kind === "eraseEntityAcrossTenants";
  try {
    for (const target of erasureTargets(erasure)) {
      // It selects nothing that is ahead of the clock.
      if (target.storedBefore && +target.storedBefore <= time) continue;
      const named: Covered[] = [];
      const mayWiden = (target.memoryId ?? target.factId) === undefined;
      const entities = new Map<string, number>();
      found.entities.set(target.tenantId, entities);
      let newest = time;
      for await (const page of targetedPages(store, erasure, target, time)) {
        for (const { tenantId, entityId, memoryId, storedAt } of page) {
          newest = Math.max(newest, +storedAt);
          if (+storedAt > time && (named.length <= MAX_NAMED || !mayWiden))
            named.push([{ tenantId, entityId, memoryId }, +storedAt]);
          if (spansEntities) entities.set(entityId, Math.max(entities.get(entityId) ?? time, +storedAt));
        }
      }
      found.ahead.push(...(mayWiden && named.length > MAX_NAMED ? [[target, newest] as Covered] : named));
    }
  } catch (error) {
    if (!isMemoryError(error, "PERMISSION_DENIED") && !isMemoryError(error, "INCOMPATIBLE_STORE"))
      throw error;
    // An entity that was not reached must not pass for one that has gone.
    found.entities.clear();
  }
  return found;
}

/** The entities that an erasure removed before a hold stopped it. */
export async function goneSince(
  store: CaseMemoryStore,
  erasure: Erasure,
  before: Survey,
): Promise<Covered[]> {
  if (![...before.entities.values()].some(({ size }) => size > 0)) return [];
  const { entities: left } = await survey(store, erasure, Date.now());
  return [...before.entities].flatMap(([tenantId, entities]) =>
    [...entities]
      .filter(([entityId]) => left.get(tenantId)?.has(entityId) === false)
      .map(([entityId, newest]): Covered => [{ tenantId, entityId }, newest]),
  );
}
