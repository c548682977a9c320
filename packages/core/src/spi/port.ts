import type { MemoryRecord, MemoryWrite, StoredEmbedding } from "./backend.js";
import type { HoldRecord } from "./holds.js";
import type { Pool, SearchIndex } from "./search-index.js";
import type { Diagnosis, ScrubReport } from "./store.js";
import type { StoreRecord } from "./store-record.js";
import type { TicketPlace, TicketTerms } from "./tickets.js";
import type { RoundedVector } from "./vectors.js";

export interface EntityKey {
  tenantId: string;
  entityId: string;
}

export interface Scope extends EntityKey {
  domain: string;
}

/**
 * Tells an index whether it is current. Core draws a random `stamp` (a positive integer below 2^46) for
 * each mutation, so neither a wiped entity nor a restored backup can repeat a version.
 * An entity has a version exactly while it has memories.
 */
export interface EntityVersion {
  /** The stamp of the last mutation that changed anything. */
  stamp: number;
  /** The stamp of the last mutation that created the entity or did more than add memories, such as restrict some. */
  epoch: number;
}

export interface RowRef {
  /** The row's number in the entity's write order: from 1, rising in commit order, kept by a replacement. */
  seq: number;
  /** The stamp of the write that added or last replaced the row. */
  stamp: number;
}

export interface StoredRecord extends MemoryRecord, RowRef {}

/** What the index needs of a row. Only a port that has `readFacts` must give `memoryId` and `factId`. */
export type IndexRow = Pick<
  StoredRecord,
  "seq" | "stamp" | "text" | "caseId" | "factId" | "importance" | "createdAt" | "expiresAt" | "embedding"
> & {
  memoryId?: string;
  /** Those that lack the text `"role"` may be left out. With `includeAttributes`, give them all: filters and an agent's profile read them. */
  attributes?: string;
  /** A row that has `storedAt` and `attributes` must have all of its fields. A first question then fetches no hits. */
  storedAt?: number;
  sourceId?: string;
  /** In place of `embedding`, from a port that keeps this beside it. */
  rounded?: RoundedVector & { id: string };
};

export interface EntityWrite extends EntityKey {
  writes: MemoryWrite[];
}

/** The entity's version just before and just after a mutation. */
export interface VersionChange {
  before: EntityVersion | undefined;
  after: EntityVersion | undefined;
}

export interface WriteResult extends VersionChange {
  /** One per write, in order, with the `createdAt` that the row now has. */
  outcomes: { change: "added" | "replaced" | "unchanged"; seq: number; createdAt: number }[];
}

export type Removal =
  | { by: "entity" }
  | { by: "domain"; domain: string }
  | { by: "case"; domain: string; caseId: string }
  /** On a port that has `readFacts`, also the rows that have this id as their `sourceId`. */
  | { by: "id"; memoryId: string }
  /** Only rows whose stamp still matches. */
  | { by: "rows"; rows: RowRef[] };

export interface RemoveResult extends Partial<VersionChange> {
  count: number;
  /** The rows removed. By entity or by domain, this and the versions may be left out. */
  seqs?: number[];
}

export interface PageRequest extends EntityKey {
  domain?: string;
  caseId?: string;
  memoryId?: string;
  afterSeq: number;
  limit: number;
  includeEmbeddings: boolean;
  withoutRestricted?: boolean;
}

export interface NewestRequest extends Scope {
  caseId?: string;
  /** Only rows with `createdAt >= since`. */
  since?: number;
  /** Only rows that sort below this pair. */
  before?: { createdAt: number; seq: number };
  limit: number;
}

/** A point in the order of a tenant's rows: by entity id in UTF-8 bytes, then by `seq`. */
export interface WalkPosition {
  entityId: string;
  seq: number;
}

export interface WalkRequest {
  tenantId: string;
  /** Only these, at most 500 and in order. */
  entityIds?: readonly string[];
  domain?: string;
  caseId?: string;
  memoryId?: string;
  after?: WalkPosition;
  limit: number;
  includeEmbeddings: boolean;
  withoutRestricted?: boolean;
  /** The port may give `""` for each text. */
  withoutText?: boolean;
  /** A purge's conditions, in UTC milliseconds. The port may leave out a row that fails one, as `isTargeted` decides. */
  due?: { expiredAt?: number; createdBefore?: number; storedBefore?: number; importanceBelow?: number };
}

/**
 * What a storage backend implements; `createStorageStore` adds filtering, ranking and expiry.
 * A port ignores expiry, bounds its own round trips by `timeoutMs`, and returns embeddings only when asked.
 * A read returns fewer rows than its `limit` only when there are no more. Core changes no row it is given.
 */
export interface StoragePort {
  readonly name: string;
  /** Where the data lives, without any password. */
  readonly location: string;
  readonly durable: boolean;
  /** Declares that `write` gives `planWrite` the stored rows with their stamps, under the entity's lock. It gives `update`. */
  readonly comparesStamps?: boolean;
  /**
   * With holds, it gives `restriction`, and declares that the port keeps their `restrict`, and that:
   *
   * - `readChanges`, `fetch`, `newest`, `readFacts` and `searchIndex` act as if the rows that `restrictionsOn` finds were not
   *   there. So do `page` and `walk` when given `withoutRestricted`.
   * - `write` gives `planWrite` the restricting holds for every write, also the entity's first.
   * - Adding or removing such a hold sets the entity's `stamp` and `epoch`, if it has memories, and logs no edit. Every
   *   index then reads the entity anew.
   */
  readonly restricts?: boolean;

  /**
   * Carries out what `planWrite` decides for each entity, atomically with reading the state that it was given.
   * Each entity appears once.
   */
  write(entities: EntityWrite[], stamp: number): Promise<WriteResult[]>;
  /** Removes atomically. Removing an entity's last memory removes every trace of the entity. */
  remove(entity: EntityKey, removal: Removal, stamp: number): Promise<RemoveResult>;
  /** Sets the vectors of rows whose stamp still matches, and starts an epoch if any did. Resolves to their number. */
  setEmbeddings(
    entity: EntityKey,
    rows: (RowRef & { embedding: StoredEmbedding })[],
    stamp: number,
  ): Promise<number>;

  /**
   * The scope's rows with `seq >= fromSeq` in write order, and the version, from one snapshot. A port that keeps
   * a log of each entity's edits adds it when `knownEpoch` is given and is not the entity's, which spares a rebuild.
   * It may stop short of `limit` once it has 8 MB of rows, and then sets `isCut`.
   */
  readChanges(
    scope: Scope,
    request: {
      fromSeq: number;
      limit: number;
      includeEmbeddings: boolean;
      knownEpoch?: number;
      includeAttributes?: boolean;
    },
  ): Promise<{ version: EntityVersion | undefined; rows: IndexRow[]; edits?: string; isCut?: boolean }>;
  /**
   * The rows that exist among `seqs` (which may be empty) in any order, and the version, from one snapshot. With
   * `mayStopShort`, it may leave out the rest once it has 8 MB of them.
   */
  fetch(
    scope: Scope,
    seqs: number[],
    mayStopShort?: boolean,
  ): Promise<{ version: EntityVersion | undefined; records: StoredRecord[] }>;
  /** An entity's rows in write order. */
  page(request: PageRequest): Promise<StoredRecord[]>;
  /**
   * A scope's rows by `createdAt`, then `seq`, both descending. It may stop short of `limit` once it has 8 MB of them.
   * The default reads the whole scope.
   */
  newest?(request: NewestRequest): Promise<StoredRecord[]>;

  /**
   * The scope's rows whose `factId`, or else `memoryId`, is among `factIds`, in any order. With `removeFact`, it
   * declares that the port keeps `factId` and `sourceId` and honours `requiresSource`, which gives `history`.
   */
  readFacts?(scope: Scope, factIds: string[]): Promise<StoredRecord[]>;
  /** Removes, as `remove` does, the rows that `readFacts` gives and those that have `factId` as their `sourceId`. */
  removeFact?(scope: Scope, factId: string, stamp: number): Promise<RemoveResult>;

  /**
   * Rows across entities, in order, for scans, counts, purges and searches of a tenant. It may stop short of `limit`
   * to bound the bytes or the work of one call, and gives `next` unless it has reached the end. The default
   * calls `page` for each entity.
   */
  walk?(request: WalkRequest): Promise<{ records: StoredRecord[]; next?: WalkPosition }>;
  /** As `listEntities`, with each one's version, and only among `entityIds` (at most 500) if given. The default asks for each. */
  listVersions?(
    tenantId: string,
    request: { entityIds?: readonly string[]; after?: string; limit: number },
  ): Promise<{ entityId: string; version: EntityVersion }[]>;

  /** Entities that have memories, ascending by UTF-8 bytes. */
  listEntities(tenantId: string, request: { after?: string; limit: number }): Promise<string[]>;
  /** Tenants that have memories, in any order. */
  listTenants(): Promise<string[]>;
  /** The default removes each listed entity in turn. */
  removeTenant?(tenantId: string): Promise<number>;
  /**
   * Resolves once no write that failed earlier can still land in the entity, or without one in the tenant.
   * Core calls it before a purge or a tenant's erasure, which first read what to remove. `remove` must wait by itself.
   */
  settle?(where: { tenantId: string; entityId?: string }): Promise<void>;

  /**
   * Adds the hold under its entity's lock, unless the entity has one with that id. The entity need have no memories.
   * With `removeHold` and `readHolds` it gives `holds`, and declares that each change reads the holds under that lock.
   * A row is held if a hold of its entity has its `domain` or none, and its `caseId` or none.
   *
   * - `write` gives them to `planWrite`, which refuses to rewrite a held row.
   * - `remove` by `"rows"` passes over held rows.
   * - Any other `remove`, `removeFact` and `removeTenant` reject with `CONFLICT` if they select a held row.
   *
   * A refusal names the reference, and leaves the entity's rows and tickets as they were. No erasure removes a hold.
   */
  addHold?(hold: HoldRecord, stamp: number): Promise<void>;
  /** Resolves to whether there was one. */
  removeHold?(entity: EntityKey, holdId: string, stamp: number): Promise<boolean>;
  /** The entity's holds, or else the tenant's, in any order. */
  readHolds?(where: { tenantId: string; entityId?: string }): Promise<HoldRecord[]>;
  /** Tenants that have holds, in any order. Without it, a copy needs a ledger to find those that have no memories. */
  listHeldTenants?(): Promise<string[]>;

  /**
   * Resolves to the ticket of each place, in order. No place appears twice, and each has at most one ticket, which all
   * its writers share. One that lasts until `keepUntil` may be read without a lock. Otherwise, never during an erasure of its
   * entity, the place keeps its ticket or gets `terms.ticket`, with the expiry `terms.expiresAt`. The entity need have no
   * memories, and its version does not move. A ticket need not survive a crash. Store it under its `ticketKey`, which
   * names nobody.
   * It gives `fence`, and declares that, under the entity's lock and atomically with the change:
   *
   * - `write` gives `planWrite` the stored tickets, expired or not, and so rejects with `ERASED` if a write's own has gone.
   * - `remove` by `"entity"`, `"domain"` or `"case"`, and `removeTenant`, remove the tickets of the places within what
   *   they name, even if they remove no row. Other removals leave tickets alone. `ticketPrefix` says which go.
   */
  takeTickets?(tenantId: string, places: TicketPlace[], terms: TicketTerms): Promise<string[]>;
  /**
   * Removes up to `limit` of the tenant's tickets that expire at `time` or before, and resolves to their number. The
   * default `removeTenant` removes them all this way, before `settle`. A port that has its own may let tickets expire instead.
   */
  sweepTickets?(tenantId: string, time: number, limit: number): Promise<number>;

  /** The values of the whole store. A port that has this draws `id` when it creates the store. */
  readStoreRecord?(): Promise<StoreRecord>;
  /** Atomically sets a value other than `id`, if it is still `found`. Resolves to whether it was. */
  swapStoreValue?(name: string, found: string | undefined, value: string): Promise<boolean>;

  /**
   * How many rows the pool has, expired or not. Past `most`, any estimate above that will do. Without it, a pool is
   * known to be too large for the process only once its index has grown so.
   */
  countRows?(pool: Pool, most: number): Promise<number>;
  /** Without it, writes have no `terms`, and a question about more than the process can hold is refused. */
  readonly searchIndex?: SearchIndex;

  /** Only on the port that `@casemem/seal` makes of another: the number of the latest entry in the key store's log. */
  latestKeyEntry?(): Promise<number>;
  /** Only on that port: what `latestKeyEntry` was when the entity's key was made, if it has one. It gives `sealed`. */
  keyMadeAt?(entity: EntityKey): Promise<number | undefined>;
  /** Only on that port too: destroys the keys of the erased entities that have no memories. Resolves to their number. */
  destroyUnusedKeys?(wasErased: (entity: EntityKey, madeAt: number) => boolean): Promise<number>;
  /** Names the database server, whatever address leads to it. A sealed store checks that its keys are elsewhere. */
  serverId?(): Promise<string>;
  scrub?(): Promise<ScrubReport>;
  diagnose?(): Promise<Diagnosis>;
  close?(): Promise<void>;
}
