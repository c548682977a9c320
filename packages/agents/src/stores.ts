import {
  type CaseMemoryStore,
  isMemoryError,
  type Memory,
  type MemoryInput,
  type MemoryQuery,
  type ScanRequest,
  scanPages,
} from "@casemem/core";
import { searchesAsItQueries } from "@casemem/core/internal";
import { asQuestion } from "./text.js";

/** Parts of the greatest length stay within the byte limit of `storeAll`. */
const BATCH_SIZE = 1000;
/** At three bytes a character, within the strictest limit that a service has: 500 tokens. */
const SHORT_QUESTION = 160;

/**
 * Asks by a message of any length, loosely where the store can. Services count a question in tokens, so one
 * that is refused is cut further.
 */
export async function queryByMessage(
  store: CaseMemoryStore,
  { timeZone, language, ...query }: MemoryQuery,
): Promise<Memory[]> {
  if (query.question === undefined) return store.query(query);
  const loosely = store.capabilities.has("loose-match") && ({ match: "loose", timeZone, language } as const);
  for (let question = asQuestion(query.question); ; question = asQuestion(question, question.length / 2)) {
    try {
      return await store.query({ ...query, ...loosely, question });
    } catch (error) {
      const isRefused = isMemoryError(error) && error.code === "INVALID_INPUT";
      if (!isRefused || question.length <= SHORT_QUESTION) throw error;
    }
  }
}

/** The memories that have any of the kinds, best first. A query filters by one value, so each kind takes its own. */
export async function queryKinds(
  store: CaseMemoryStore,
  query: MemoryQuery & { limit: number },
  kinds: readonly string[] | undefined,
): Promise<Memory[]> {
  if (kinds === undefined) return queryByMessage(store, query);
  const found = await Promise.all(
    [...new Set(kinds)].map((kind) => queryByMessage(store, { ...query, attributes: { kind } })),
  );
  return found
    .flat()
    .sort((a, b) => (b.score ?? 0) - (a.score ?? 0) || +b.createdAt - +a.createdAt)
    .slice(0, query.limit);
}

/**
 * The newest current memories of the kinds. Facts are rare among messages, and a query would read the whole
 * history to find them, so this uses `search`, which has an index, where the store offers it.
 */
export async function newestOfKinds(
  store: CaseMemoryStore,
  query: Pick<MemoryQuery, "tenantId" | "entityIds" | "domain" | "caseId" | "until"> & { limit: number },
  kinds: readonly string[],
): Promise<Memory[]> {
  if (kinds.length === 0) return [];
  if (!searchesAsItQueries(store)) return queryKinds(store, query, kinds);
  const { domain, ...selection } = query;
  const where = { kind: { $in: [...kinds] } };
  return (await store.search({ ...selection, domains: [domain], where })).memories;
}

/** Spread into a query, to get the older versions of facts too from a store that keeps them. */
export function everyVersion(store: CaseMemoryStore): Pick<MemoryQuery, "includeSuperseded"> {
  return store.capabilities.has("history") ? { includeSuperseded: true } : {};
}

/** Spread into a scan whose memories may reach a model. A query or a search leaves restricted ones out by itself. */
export function unrestricted(store: CaseMemoryStore): Pick<ScanRequest, "withoutRestricted"> {
  return store.capabilities.has("restriction") ? { withoutRestricted: true } : {};
}

/** Every live memory that the request selects, each entity's in write order. */
export async function* scanAll(store: CaseMemoryStore, request: ScanRequest): AsyncGenerator<Memory> {
  for await (const page of scanPages(store, request)) yield* page;
}

export async function findById(
  store: CaseMemoryStore,
  request: ScanRequest & { memoryId: string },
): Promise<Memory | undefined> {
  for await (const memory of scanAll(store, request)) return memory;
  return undefined;
}

/** The message that a fact was drawn from, as it reads now. An edit may have given it a new version. */
export async function currentSourceOf(
  store: CaseMemoryStore,
  { tenantId, entityId, domain, sourceId }: Memory,
): Promise<Memory | undefined> {
  if (sourceId === undefined) return undefined;
  return (await store.query({ tenantId, entityIds: [entityId], domain, factId: sourceId, limit: 1 }))[0];
}

/** Every batch is sent at once, so that a later erasure finds them all ahead of it. */
export async function storeInBatches(store: CaseMemoryStore, inputs: MemoryInput[]): Promise<string[]> {
  const batches: Promise<string[]>[] = [];
  for (let start = 0; start < inputs.length; start += BATCH_SIZE) {
    batches.push(store.storeAll(inputs.slice(start, start + BATCH_SIZE)));
  }
  return (await Promise.all(batches)).flat();
}
