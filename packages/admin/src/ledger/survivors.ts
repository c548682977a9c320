import type { CaseMemoryStore, Hold, Memory } from "@casemem/core";
import { holdOn } from "@casemem/core/internal";
import { entityIds, heldPages, holdsOf, type StoppableOptions } from "../job.js";
import type { Words } from "../mentions/words.js";
import type { ErasedSet } from "./erased-set.js";
import type { Rule } from "./rules.js";

/** An entity that has memories which the ledger covers. */
export interface Survivor {
  tenantId: string;
  entityId: string;
  memories: number;
}

/** What the ledger covers and the store has. */
export interface Survivors {
  /** Memories that were erased. */
  survivors: Survivor[];
  /** Memories that have words which were redacted. */
  unredacted: Survivor[];
  /** Either kind, but rightly there while a legal hold covers them. */
  held: (Survivor & { reference: string })[];
}

/** A memory that the ledger covers: by the rule that erased it, or else by words that were taken out of it. */
export interface Sighting {
  memory: Memory;
  rule?: Rule;
  words: Words[];
  hold?: Hold;
}

/** Sightings arrive entity by entity, so an entity's rows are at the end of each list. */
export function tally(found: Survivors, { memory: { tenantId, entityId }, rule, hold }: Sighting): void {
  const list: (Survivor & { reference?: string })[] = hold
    ? found.held
    : rule
      ? found.survivors
      : found.unredacted;
  for (let i = list.length - 1; list[i]?.entityId === entityId && list[i]?.tenantId === tenantId; i--) {
    const row = list[i] as (typeof list)[number];
    if (row.reference === hold?.reference) return void row.memories++;
  }
  list.push({ tenantId, entityId, memories: 1, ...(hold && { reference: hold.reference }) });
}

/** Hashes cannot be looked up in the store, so this lists the store's entities and hashes their ids. */
async function* touchedPages(
  store: CaseMemoryStore,
  erased: ErasedSet,
  tenantId: string,
): AsyncGenerator<Memory[]> {
  if (erased.spansTenant(tenantId)) return yield* heldPages(store, { tenantId });
  for await (const entityId of entityIds(store, tenantId)) {
    if (erased.erasesIn(tenantId, entityId) || erased.redactsIn(tenantId, entityId))
      yield* heldPages(store, { tenantId, entityId });
  }
}

/** The memories of a tenant that the set may cover, entity by entity, each with its hold. */
export async function* pagesToCheck(
  store: CaseMemoryStore,
  erased: ErasedSet,
  tenantId: string,
  options: StoppableOptions,
): AsyncGenerator<Pick<Sighting, "memory" | "hold">[]> {
  const holds = new Map<string, Hold[]>();
  for (const hold of await holdsOf(store, { tenantId }))
    holds.set(hold.entityId, [...(holds.get(hold.entityId) ?? []), hold]);
  let done = 0;
  for await (const page of touchedPages(store, erased, tenantId)) {
    options.signal?.throwIfAborted();
    yield page.map((memory) => ({ memory, hold: holdOn(holds.get(memory.entityId) ?? [], memory) }));
    done += page.length;
    options.onProgress?.({ phase: "checking", done });
  }
}

/** The memories of a tenant that the set covers, entity by entity. */
export async function* sightingsIn(
  store: CaseMemoryStore,
  erased: ErasedSet,
  tenantId: string,
  options: StoppableOptions,
): AsyncGenerator<Sighting[]> {
  for await (const page of pagesToCheck(store, erased, tenantId, options)) {
    yield page.flatMap(({ memory, hold }) => {
      const rule = erased.match(memory);
      const words = rule ? [] : erased.wordsBackIn(memory);
      return rule || words.length > 0 ? { memory, rule, words, hold } : [];
    });
  }
}
