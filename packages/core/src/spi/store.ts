import type { EraseFactRequest, EraseRequest, Erasure, RetentionPolicy } from "./erasure.js";
import type { Hold, HoldRequest } from "./holds.js";
import type { EntityPage, Memory, MemoryInput, MemoryQuery, ScanPage, ScanRequest } from "./memory.js";
import type { MemoryPatch, MemoryRef, SearchPage, SearchRequest, Selection } from "./search.js";
import type { TicketRequest } from "./tickets.js";

export interface Principal {
  tenantId: string;
  actorId?: string;
  /** May act for any tenant, and alone may make calls that span tenants. */
  crossTenantAdmin?: boolean;
}

export type Capability =
  | "erase-domain"
  | "erase-case"
  | "erase-entity"
  | "erase-by-id"
  | "erase-tenant"
  /** An erasure leaves no copy that can be read through the engine. */
  | "complete-erasure"
  | "durable"
  /** Once a write has resolved, every query finds it, with a question or without. */
  | "read-your-writes"
  | "caller-ids"
  | "expiry"
  | "keyword-search"
  | "semantic-search"
  /** A query may have `match: "loose"` and `timeZone`. */
  | "loose-match"
  /** Facts have versions: `factId`, `sourceId`, `asOf`, `includeSuperseded` and `eraseFact`. */
  | "history"
  /** `search` and `count` take every selection, across a whole tenant too. */
  | "search"
  | "update"
  /** Legal holds, which every process obeys. */
  | "holds"
  /** A hold may have `restrict`. */
  | "restriction"
  /** An erasure in any process stops the writes whose tickets were taken before it. */
  | "fence"
  /** Changes commit or roll back with a transaction of the application's. */
  | "in-transaction"
  /** Each entity's memories are encrypted under a key that its erasure destroys. */
  | "sealed"
  | "explain"
  | "scan"
  | "list"
  | "purge"
  | "scrub";

export interface ScrubReport {
  status: "done" | "blocked";
  /** What blocked it, and the remedy. */
  reason?: string;
  /** The locks that it takes, in words. */
  locks?: string;
  /** Places that may still hold erased bytes. */
  beyondReach: string[];
}

/** A setting that can lose data, keep erased data or weaken isolation. */
export interface Finding {
  severity: "warning" | "error";
  problem: string;
  remedy: string;
  /** The capability whose absence it explains, in place of the general warning of `checkHealth`. */
  lacks?: Capability;
}

export interface Diagnosis {
  /** The version of the stored format, where the backend has one. */
  schemaVersion?: number;
  /** The id of the embedder that this store uses, if it has one. */
  embedderId?: string;
  findings: Finding[];
}

/**
 * A store comes from a backend's factory, `openStore`, `createStore` or `decorateStore`, and is never written by hand.
 * Every method rejects with a `MemoryError` and never throws.
 */
export interface CaseMemoryStore extends AsyncDisposable {
  /** The backend's name, such as `"sqlite"`. */
  readonly backend: string;
  /** Where the data lives, without any password: safe to print. */
  readonly location: string;
  readonly capabilities: ReadonlySet<Capability>;

  /** Resolves to the memory's id. */
  store(input: MemoryInput): Promise<string>;
  /** Checks every input before it writes any. Resolves to an id per input. */
  storeAll(inputs: readonly MemoryInput[]): Promise<string[]>;
  query(query: MemoryQuery): Promise<Memory[]>;
  /** Pages through each entity's memories in write order. */
  scan(request: ScanRequest): Promise<ScanPage>;
  /** Nothing for a memory that has gone or expired. A superseded one is returned. */
  get(ref: MemoryRef): Promise<Memory | undefined>;
  /** Changes the fields given, atomically between processes. On a memory that has gone it writes nothing. */
  update(ref: MemoryRef, patch: MemoryPatch): Promise<Memory | undefined>;
  /** Ranks the selection as one collection. With `"all"` entities it may miss another process's last second of writes. */
  search(request: SearchRequest): Promise<SearchPage>;
  count(selection: Selection): Promise<number>;

  /** Like every erasing method, resolves to the number of memories removed. */
  erase(request: EraseRequest): Promise<number>;
  eraseEntity(entityId: string, tenantId: string): Promise<number>;
  eraseById(memoryId: string, entityId: string, tenantId: string): Promise<number>;
  /** Erases every version of a fact at once, so that no older one becomes current. */
  eraseFact(request: EraseFactRequest): Promise<number>;
  eraseEntityAcrossTenants(entityId: string, tenantIds: readonly string[]): Promise<number>;
  eraseTenant(tenantId: string): Promise<number>;
  purge(policy: RetentionPolicy): Promise<number>;
  /** Rejects as the erasure itself would be refused, holds apart, and erases nothing. Resolves to a checked copy. */
  checkErasure(erasure: Erasure): Promise<Erasure>;

  /**
   * Places a legal hold, and resolves to its id. Until it is released, an erasure, replacement or update that would
   * remove what it covers is a `CONFLICT`, and a purge passes over that. With `restrict`, it also stops its use.
   */
  hold(request: HoldRequest): Promise<string>;
  /** Resolves to whether there was such a hold. */
  releaseHold(request: { tenantId: string; entityId: string; holdId: string }): Promise<boolean>;
  /** Oldest first. */
  listHolds(request: { tenantId: string; entityId?: string }): Promise<Hold[]>;
  /**
   * Resolves to a ticket per place, good for a day. Take it before reading what a write will be made from, and give it
   * as that write's `ticket`: erasing its tenant, entity, domain or case, in any process, then stops the write.
   */
  takeTickets(request: TicketRequest): Promise<string[]>;

  listTenants(): Promise<string[]>;
  listEntities(request: { tenantId: string; cursor?: string }): Promise<EntityPage>;
  /** Embeds the memories that lack a vector from the current embedder. Resolves to their number. */
  reembed(request: { tenantId: string; entityId?: string }): Promise<number>;
  /** Clears erased bytes from the engine's files. */
  scrub(): Promise<ScrubReport>;
  /** Reaches the backend and reports on its settings. For cross-tenant admins. */
  diagnose(): Promise<Diagnosis>;

  /** Who a call made now would act as, or `undefined` if it would be denied. */
  principal(): Principal | undefined;
  /** Calls `listener` when an authorised erasure starts on this store. Returns the way to stop. */
  onErase(listener: (erasure: Erasure) => void): () => void;
  /** Waits for calls under way, then releases what the store opened. */
  close(): Promise<void>;
}

export type MemoryStore = CaseMemoryStore;

type Local =
  | "backend"
  | "location"
  | "capabilities"
  | "principal"
  | "onErase"
  | "close"
  | typeof Symbol.asyncDispose;

/** The methods that go to the backend. Each has a row in the table of operations. */
export type StoreMethod = Exclude<keyof CaseMemoryStore, Local>;

/** The requests of the methods that take other arguments than one object. */
interface NamedArguments {
  storeAll: { inputs: readonly MemoryInput[] };
  update: { ref: MemoryRef; patch: MemoryPatch };
  eraseEntity: { entityId: string; tenantId: string };
  eraseById: { memoryId: string; entityId: string; tenantId: string };
  eraseEntityAcrossTenants: { entityId: string; tenantIds: readonly string[] };
  eraseTenant: { tenantId: string };
}

type RequestOf<Method extends StoreMethod> = Method extends keyof NamedArguments
  ? NamedArguments[Method]
  : Parameters<CaseMemoryStore[Method]> extends [infer Request]
    ? Request
    : Record<string, never>;

/** One call, as an `around` hook sees it. `request` is a checked copy of its arguments: changing it changes nothing. */
export type StoreCall = {
  [Method in StoreMethod]: {
    readonly method: Method;
    readonly request: RequestOf<Method>;
    readonly principal: Principal;
  };
}[StoreMethod];
