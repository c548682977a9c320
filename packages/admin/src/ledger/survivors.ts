import type { CaseMemoryStore, Hold, Memory, MemoryRef } from "@casemem/core";
import { holdOn } from "@casemem/core/internal";
import { chosenTenants, entityIds, heldPages, holdsOf, type StoppableOptions } from "../job.js";
import type { Words } from "../mentions/words.js";
import type { ErasedSet } from "./erased-set.js";
import type { Cover } from "./records.js";
import { keyOfHold, type Lacking } from "./safeguards.js";

/** An entity that has memories which the ledger covers. */
export interface Survivor {
  tenantId: string;
  entityId: string;
  memories: number;
}

/** A hold that the store lacks, one that it has though it was released, or a revocation of keys that it lacks. */
export interface UndoneSafeguard extends Partial<Pick<Hold, "tenantId" | "entityId" | "reference">> {
  kind: "hold" | "release" | "revoke";
}

/** Where the store is not as the ledger says. */
export interface Survivors {
  /** Memories that were erased, and wrong ones that were rectified. */
  survivors: Survivor[];
  /** The wrong ones among those, with the memories drawn from them. Their corrections must be stored again. */
  rectified: MemoryRef[];
  /** Memories that have words which were redacted. */
  unredacted: Survivor[];
  /** Either kind, but rightly there while a legal hold covers them. */
  held: (Survivor & { reference: string })[];
  safeguards: UndoneSafeguard[];
}

/** A memory of an entity that the ledger is about, and what a replay does to it. */
export interface Verdict {
  memory: Memory;
  remove: boolean;
  redact: Words[];
}

export interface Inspection {
  found: Survivors;
  /** The memories to remove or redact, by how sure it is that they had been. */
  covered: Record<Cover, number>;
}

export interface InspectOptions extends StoppableOptions {
  /** Defaults to every tenant, which takes a cross-tenant admin. */
  tenantIds?: readonly string[];
}

/** Memories arrive entity by entity, so an entity's rows are at the end of the list. */
function tally(list: (Survivor & { reference?: string })[], memory: Memory, reference?: string): void {
  const { tenantId, entityId } = memory;
  for (let i = list.length - 1; list[i]?.entityId === entityId && list[i]?.tenantId === tenantId; i--) {
    const row = list[i] as (typeof list)[number];
    if (row.reference === reference) return void row.memories++;
  }
  list.push({ tenantId, entityId, memories: 1, ...(reference !== undefined && { reference }) });
}

/** Finds the first of the holds that covers a memory. */
export function holdFinder(holds: Hold[]): (memory: Memory) => Hold | undefined {
  const byEntity = new Map<string, Hold[]>();
  for (const hold of holds) if (!byEntity.get(hold.entityId)?.push(hold)) byEntity.set(hold.entityId, [hold]);
  return (memory) => holdOn(byEntity.get(memory.entityId) ?? [], memory);
}

/**
 * The memories of the tenant's entities that the set is about, entity by entity. Hashes cannot be looked up in the
 * store, so this lists the store's entities and hashes their ids.
 */
export async function* pagesToCheck(
  store: CaseMemoryStore,
  erased: ErasedSet,
  tenantId: string,
  options: StoppableOptions,
): AsyncGenerator<Memory[]> {
  let done = 0;
  for await (const entityId of erased.spansTenant(tenantId) ? [undefined] : entityIds(store, tenantId)) {
    if (!erased.touches(tenantId, entityId)) continue;
    for await (const page of heldPages(store, { tenantId, entityId })) {
      options.signal?.throwIfAborted();
      yield page;
      done += page.length;
      options.onProgress?.({ phase: "checking", done });
    }
  }
}

function undoneOf({ holds, releases, revocations }: Lacking): UndoneSafeguard[] {
  const named = (kind: "hold" | "release") => (hold: Hold) => {
    const { tenantId, entityId, reference } = hold;
    return { kind, tenantId, entityId, reference };
  };
  return [
    ...releases.map(named("release")),
    ...holds.map(named("hold")),
    ...revocations.map(() => ({ kind: "revoke" as const })),
  ];
}

/** Compares a store with what the ledgers say. `onPage` is told what to do with each memory that was looked at. */
export async function inspect(
  store: CaseMemoryStore,
  erased: ErasedSet,
  lacking: Lacking,
  options: InspectOptions,
  onPage?: (verdicts: Verdict[]) => Promise<void>,
): Promise<Inspection> {
  const found: Survivors = {
    survivors: [],
    rectified: [],
    unredacted: [],
    held: [],
    safeguards: undoneOf(lacking),
  };
  const covered = { sure: 0, unsure: 0 };
  const released = new Set(lacking.releases.map(keyOfHold));
  const lackedHoldOn = holdFinder(lacking.holds);

  function judge(memory: Memory, storedHoldOn: ReturnType<typeof holdFinder>): Verdict {
    const matched = erased.match(memory);
    const words = matched?.cover === "sure" ? [] : erased.wordsBackIn(memory);
    // A memory that is left to a later hold must still lose the words that had surely gone before it.
    const isOnlyRedacted = words.some(({ cover }) => cover === "sure") && lackedHoldOn(memory);
    const match = isOnlyRedacted ? undefined : matched;
    const back = match ? [match] : words;
    if (back.length === 0) return { memory, remove: false, redact: [] };
    // What was surely erased was under no hold then, so a hold that came later does not keep it. A job that failed may
    // have met that hold, or have left the memory to it.
    const cover = [...back, ...words].some((each) => each.cover === "sure") ? "sure" : "unsure";
    const hold = storedHoldOn(memory) ?? (cover === "unsure" ? lackedHoldOn(memory) : undefined);
    tally(hold ? found.held : match ? found.survivors : found.unredacted, memory, hold?.reference);
    if (hold) return { memory, remove: false, redact: [] };
    covered[cover]++;
    const { tenantId, entityId, memoryId } = memory;
    if (match?.isRectified) found.rectified.push({ tenantId, entityId, memoryId });
    return { memory, remove: !!match, redact: back.flatMap((each) => ("words" in each ? each.words : [])) };
  }

  for (const tenantId of await chosenTenants(store, options.tenantIds)) {
    if (!erased.touches(tenantId)) {
      if (options.tenantIds)
        options.onNotice?.(`The ledger has no erasure in the tenant ${JSON.stringify(tenantId)}.`);
      continue;
    }
    const holds = await holdsOf(store, { tenantId });
    const storedHoldOn = holdFinder(holds.filter((hold) => !released.has(keyOfHold(hold))));
    for await (const page of pagesToCheck(store, erased, tenantId, options)) {
      const verdicts = page.map((memory) => judge(memory, storedHoldOn));
      await onPage?.(verdicts);
    }
  }
  return { found, covered };
}
