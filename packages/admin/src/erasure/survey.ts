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
import { pastRefusal } from "../ledger/follower.js";
import type { CoveredTarget, LedgerCodec, Sight } from "../ledger/format.js";
import { holdFinder } from "../ledger/survivors.js";
import { visibleHolds } from "./held.js";

/** What an erasure is about to remove, as far as its entry needs to know. */
export interface Survey {
  sight: Sight;
  /** By the entity's hash: its tenant's, and the time of its newest memory. */
  entities: Map<string, { tenant: string; newest: number }>;
}

/** Past this many, an entry covers its targets up to the newest memory that it saw, and names none. */
const MAX_NAMED = 10_000;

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

const isoOf = (time: number): string | undefined =>
  time === -Infinity ? undefined : new Date(time).toISOString();

async function look(
  store: CaseMemoryStore,
  codec: LedgerCodec,
  erasure: Erasure,
  time: number,
): Promise<Survey> {
  const entities: Survey["entities"] = new Map();
  const [names, kept]: [string[], string[]] = [[], []];
  let [count, stored, created] = [0, -Infinity, -Infinity];
  const targets = erasureTargets(erasure);
  for (const target of targets) {
    const { tenantId } = target;
    // A hold refuses any other erasure as a whole.
    const holdOn = holdFinder(erasure.kind === "purge" ? await visibleHolds(store, target) : []);
    const newest = new Map<string, number>();
    for await (const page of targetedPages(store, erasure, target, time)) {
      for (const memory of page) {
        if (holdOn(memory)) {
          kept.push(codec.nameOf(memory));
          continue;
        }
        if (++count <= MAX_NAMED) names.push(codec.nameOf(memory));
        [stored, created] = [Math.max(stored, +memory.storedAt), Math.max(created, +memory.createdAt)];
        newest.set(memory.entityId, Math.max(newest.get(memory.entityId) ?? -Infinity, +memory.storedAt));
      }
    }
    for (const [entityId, time] of newest)
      entities.set(codec.hashId("entity", tenantId, entityId), {
        tenant: codec.hashTenant(tenantId),
        newest: time,
      });
  }
  const isOfOne = targets.length === 1 && targets[0]?.entityId !== undefined;
  const sight: Sight = {
    count,
    names: (count <= MAX_NAMED && names.join("")) || undefined,
    storedThrough: isoOf(stored),
    createdThrough: isoOf(created),
    entities: isOfOne ? undefined : [...entities.keys()].join(""),
    kept: kept.join("") || undefined,
  };
  return { sight, entities };
}

/**
 * Nothing where the store has no scan, the caller may erase but not read, or the memories are damaged, which an
 * erasure mends. The entry then rests on its clock.
 */
export async function survey(
  store: CaseMemoryStore,
  codec: LedgerCodec,
  erasure: Erasure,
  time: number,
): Promise<Survey | undefined> {
  if (!store.capabilities.has("scan")) return undefined;
  return pastRefusal(() => look(store, codec, erasure, time)).catch((error) =>
    isMemoryError(error, "PERMISSION_DENIED") || isMemoryError(error, "INCOMPATIBLE_STORE")
      ? undefined
      : Promise.reject(error),
  );
}

/** The entities that an erasure removed before a hold stopped it. */
export function goneBetween(before: Survey, after: Survey): CoveredTarget[] {
  return [...before.entities]
    .filter(([entity]) => !after.entities.has(entity))
    .map(([entity, { tenant, newest }]) => ({
      tenant,
      entity,
      storedThrough: new Date(newest).toISOString(),
    }));
}
