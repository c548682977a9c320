import { currentSourceOf, standsOn } from "@casemem/agents/internal";
import type { Memory, MemoryStore, Selection } from "@casemem/core";
import { factOf, Wording } from "@casemem/core/internal";
import type { Caller } from "../access/caller.js";
import { encodeId } from "./ids.js";
import { isDrawn } from "./record.js";
import type { JsonObject } from "./requests.js";
import { searchAll } from "./search-all.js";

// A fact that an extractor drew from a message follows that message. It is outdated, and so is left out of searches and
// lists, once the message no longer has its words.

/** The attributes of a fact that do not come from its message. */
const OWN_ATTRIBUTES = ["kind", "saidBy", "restsOn"];

const stands = (fact: Memory, source: Memory | undefined): boolean =>
  standsOn(fact, source, new Wording(fact.text));

async function* drawnIn(caller: Caller, selection: Selection): AsyncGenerator<Memory & { sourceId: string }> {
  if (!caller.store.capabilities.has("history")) return;
  for await (const fact of searchAll(caller, { ...selection, where: { saidBy: { $exists: true } } }))
    if (isDrawn(fact) && fact.sourceId !== undefined) yield { ...fact, sourceId: fact.sourceId };
}

export async function isOutdated(store: MemoryStore, memory: Memory): Promise<boolean> {
  return isDrawn(memory) && !stands(memory, await currentSourceOf(store, memory));
}

/** The Mem0 ids of all the outdated facts. It reads page by page, where `isOutdated` would make a call for each fact. */
export async function outdatedIn(caller: Caller, selection: Selection): Promise<Set<string>> {
  const bySource = new Map<string, Memory[]>();
  for await (const fact of drawnIn(caller, selection)) {
    const source = encodeId(fact.entityId, fact.sourceId);
    bySource.set(source, [...(bySource.get(source) ?? []), fact]);
  }
  const outdated = new Set<string>();
  if (bySource.size === 0) return outdated;
  for await (const message of searchAll(caller, selection))
    for (const fact of bySource.get(encodeId(message.entityId, factOf(message))) ?? [])
      if (!stands(fact, message)) outdated.add(encodeId(fact.entityId, factOf(fact)));
  return outdated;
}

/** Gives the facts of a message its new metadata or expiry. `first` is the version that they were drawn from. */
export async function updateFactsOf(
  caller: Caller,
  first: Memory,
  { metadata, expiresAt }: { metadata?: JsonObject | null; expiresAt?: Date | null },
): Promise<void> {
  if (isDrawn(first) || (!metadata && expiresAt === undefined)) return;
  const { tenantId, entityId, domain, caseId, createdAt: since } = first;
  const selection = {
    tenantId,
    entityIds: [entityId],
    domains: [domain],
    caseId,
    since,
    includeSuperseded: true,
  };
  const inherited = Object.entries(metadata ?? {}).filter(([name]) => !OWN_ATTRIBUTES.includes(name));
  for await (const fact of drawnIn(caller, selection)) {
    if (fact.sourceId !== factOf(first)) continue;
    const attributes = { ...fact.attributes, ...Object.fromEntries(inherited) };
    await caller.store.update(fact, { attributes, expiresAt });
  }
}
