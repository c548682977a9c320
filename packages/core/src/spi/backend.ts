import type { ErasureTarget } from "./erasure.js";
import { type MemoryError, toMemoryError, unsupported } from "./errors.js";
import type { HoldRecord } from "./holds.js";
import type { EntityPage, Memory, MemoryQuery, QueryOrder, ScanPage, ScanRequest } from "./memory.js";
import type { MemoryRef, SearchPage, SearchRequest, Selection } from "./search.js";
import type { Capability, Diagnosis, ScrubReport, StoreMethod } from "./store.js";
import type { StoreRecordKeeper } from "./store-record.js";
import type { TicketRequest } from "./tickets.js";

export interface StoredEmbedding {
  id: string;
  vector: Float32Array;
}

/** A memory as backends keep it. Times are UTC milliseconds; an absent field is `undefined`, never `null`. */
export interface MemoryRecord {
  tenantId: string;
  entityId: string;
  domain: string;
  memoryId: string;
  text: string;
  caseId?: string;
  factId?: string;
  sourceId?: string;
  /** JSON text. Keep it as text: it may hold `\u0000` escapes, and its key order is the caller's. */
  attributes: string;
  importance?: number;
  createdAt: number;
  storedAt: number;
  expiresAt?: number;
  embedding?: StoredEmbedding;
}

/** A checked input with its defaults filled in. */
export interface MemoryWrite extends MemoryRecord {
  /** When false the id was just generated, so no stored memory has it. */
  idGiven: boolean;
  /** When false, a replacement keeps the stored `createdAt`. */
  createdAtGiven: boolean;
  /** When true, `storedAt` is the caller's, as in an import. */
  storedAtGiven?: boolean;
  /** When true, the write is refused unless its scope already holds the memory that `sourceId` names. */
  requiresSource?: boolean;
  /** When given, the write is refused unless this is still the ticket of its place. It is never stored. */
  ticket?: string;
  /** A restriction with this id does not refuse the write. It is never stored. */
  underHold?: string;
  /** Its words, for a port that has a `searchIndex`. */
  terms?: readonly number[];
  /** For an encrypted write: whether a stored row has the same text and attributes. It is never stored. */
  saysTheSameAs?(stored: { text: string }): boolean;
  /** For an update: the row as it was read. `resolveWrite` refuses the write unless that is still the stored row. */
  replaces?: MemoryRecord & { seq: number; stamp: number };
}

export type CheckedQuery = MemoryQuery & { order: QueryOrder; limit: number };
export type CheckedSearch = SearchRequest & Required<Pick<SearchRequest, "order" | "limit">>;
export type CheckedScan = ScanRequest & { limit: number };

/**
 * What `createStore` turns into a `CaseMemoryStore`. Calls arrive validated, authorised and within
 * `capabilities`. Writes and erasures of one entity arrive one at a time, in the order of their calls.
 * An error that is no `MemoryError` reaches the caller as a redacted `UNAVAILABLE`.
 */
export interface StoreBackend {
  readonly name: string;
  /** Where the data lives, without any password. */
  readonly location: string;
  readonly capabilities: readonly Capability[];
  /** Declares that `write` keeps the ids it is given and is atomic per entity. Waiting calls then share one. */
  readonly atomicWrites?: boolean;
  /** Slow work before a write, such as embedding. Erasures do not wait for it: they drop what it holds. */
  prepare?(writes: MemoryWrite[]): Promise<void>;
  /** Resolves to an id per write. No two writes of a call share an identity. */
  write(writes: MemoryWrite[]): Promise<string[]>;
  query(query: CheckedQuery): Promise<Memory[]>;
  /** Resolves to the number of memories removed. Without `entityId` the target spans its tenant. */
  erase(target: ErasureTarget): Promise<number>;
  /** Declares that `write` may be called during a purge, so that writes which the purge does not target need not wait. */
  readonly purgesBesideWrites?: boolean;
  /** For `update`: the memory with its vector, expired or not. */
  read?(ref: MemoryRef): Promise<MemoryWrite["replaces"]>;
  /** For `search`. Without these two, core makes what it can of `query` and `scan`. */
  search?(request: CheckedSearch): Promise<SearchPage>;
  count?(selection: Selection): Promise<number>;
  /** For `holds`, which also declares that `write` and `erase` obey them. With `restriction`, so do `query`, `search` and `scan`. */
  hold?(hold: HoldRecord): Promise<void>;
  releaseHold?(request: { tenantId: string; entityId: string; holdId: string }): Promise<boolean>;
  listHolds?(request: { tenantId: string; entityId?: string }): Promise<HoldRecord[]>;
  /** For `fence`, which also declares that `write` checks each `ticket`. It does not wait for the entity's other calls. */
  takeTickets?(request: TicketRequest): Promise<string[]>;
  scan?(request: CheckedScan): Promise<ScanPage>;
  listTenants?(): Promise<string[]>;
  listEntities?(request: { tenantId: string; cursor?: string }): Promise<EntityPage>;
  reembed?(request: { tenantId: string; entityId?: string }): Promise<number>;
  scrub?(): Promise<ScrubReport>;
  diagnose?(): Promise<Diagnosis>;
  close?(): Promise<void>;
}

/** What a dispatcher works on: a `StoreBackend`, or the client of a store that runs elsewhere. */
export interface Backend
  extends Omit<StoreBackend, "query" | "erase">,
    Partial<Pick<StoreBackend, "query" | "erase">> {
  /**
   * Takes every call but `store` and `storeAll` whole, since the other store has a ledger and locks of its own.
   * It rejects only with a `MemoryError`.
   */
  forward?(method: StoreMethod, request: unknown): Promise<unknown>;
  /** Only a storage backend has one. */
  record?: StoreRecordKeeper;
  /** The port's, if it has one. */
  listHeldTenants?(): Promise<string[]>;
  /** Only one whose engine has an index of words. */
  termUpkeep?: { lacksAny(tenantId: string): Promise<boolean>; complete(tenantId: string): Promise<number> };
  /** Only a sealed one has these three. They are the port's. */
  latestKeyEntry?(): Promise<number>;
  keyMadeAt?(entity: { tenantId: string; entityId: string }): Promise<number | undefined>;
  destroyUnusedKeys?(
    wasErased: (entity: { tenantId: string; entityId: string }, madeAt: number) => boolean,
  ): Promise<number>;
}

type BackendMethod = {
  [Name in keyof StoreBackend]-?: StoreBackend[Name] extends ((request: never) => unknown) | undefined
    ? Name
    : never;
}[keyof StoreBackend];

/** Every call of a backend goes through this. A method that it lacks is `UNSUPPORTED`, and any error a `MemoryError`. */
export async function callBackend<Name extends BackendMethod>(
  backend: Backend,
  name: Name,
  request: Parameters<Required<StoreBackend>[Name]>[0],
): Promise<Awaited<ReturnType<Required<StoreBackend>[Name]>>> {
  const method = backend[name];
  const remedy = name === "reembed" ? "It takes a storage backend with an embedder." : undefined;
  if (!method) throw unsupported(backend.name, name, remedy);
  try {
    return await Reflect.apply(method, backend, [request]);
  } catch (error) {
    throw backendError(backend, error);
  }
}

/** What the caller gets for an error that a backend threw. */
export function backendError({ name }: Backend, error: unknown): MemoryError {
  return toMemoryError(error, `The ${name} backend`);
}
