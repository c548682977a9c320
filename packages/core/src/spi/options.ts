import type { Erasure } from "./erasure.js";
import type { MemoryInput } from "./memory.js";
import type { StoragePort } from "./port.js";
import type { Principal, StoreCall } from "./store.js";

export interface Embedder {
  /** Names the model. Vectors stored under another id are ignored. */
  id: string;
  /** The cosine similarity at which this model finds two texts related. `ranking.minSimilarity` wins over it. */
  minSimilarity?: number;
  /** The most texts that one call takes. Defaults to 32. */
  batchSize?: number;
  embed(
    texts: string[],
    options: { purpose: "query" | "document"; signal: AbortSignal },
  ): Promise<ArrayLike<number>[]>;
}

export interface RankingOptions {
  /** Whether memories of one case lend each other weight. Defaults to `true`. */
  context?: boolean;
  /** `"keep"` searches function words like any other. Defaults to `"drop"`. */
  functionWords?: "drop" | "keep";
  /** The cosine similarity at which a memory is returned with no shared term. Defaults to the embedder's, or 0.5. */
  minSimilarity?: number;
}

/** Runs after validation and the guard. Later changes of the entity wait for the hooks of a change, and so does `close`. */
export interface StoreHook {
  /** Sees each call once, under the name that its caller used. `next` carries it out; throw before that to refuse. */
  around?<T>(call: StoreCall, next: () => Promise<T>): Promise<T>;
  /** Enriches or redacts a memory. Its ids may not change. An error refuses the whole call. */
  beforeWrite?(input: MemoryInput): MemoryInput | Promise<MemoryInput>;
  /** An error thrown before `erase()` is a refusal: the caller gets that very error, and no ledger covers the erasure. */
  aroundErase?(erasure: Erasure, erase: () => Promise<number>): Promise<number>;
}

/** One call of a store, for an audit. It never holds a text or a question. */
export interface AccessEvent {
  /** When the call ended. */
  at: Date;
  method: string;
  actorId?: string;
  /** Absent if the call is about no one tenant, or did not pass validation and the guard. */
  tenantId?: string;
  /** Those whose memories it returned or changed. A change of a whole tenant names none. */
  entityIds: string[];
  /** How many things it returned or changed, in all of its tenants. */
  count?: number;
  /** The code of its error, or `OTHER` for an error of a hook's own. */
  code?: string;
}

/** What every backend takes. */
export interface StoreOptions {
  principal?: Principal | (() => Principal | undefined);
  clock?: () => Date;
  /** The longest wait for one round trip. Defaults to 10,000. */
  timeoutMs?: number;
  /** Rejects every write and erasure with `READ_ONLY`, and migrates nothing. */
  readOnly?: boolean;
  /** With `false`, a place that holds no casemem store is `BAD_CONFIG` and is left untouched. */
  create?: boolean;
  /** Allows erasures on a backend that keeps a readable copy. */
  acceptResidue?: boolean;
  /** The first is the outermost. */
  hooks?: readonly StoreHook[];
  /** Hears of each call before its caller does, refused ones too. An error in it is a warning. */
  onAccess?(event: AccessEvent): void;
  /** Defaults to `process.emitWarning`. */
  onWarning?: (message: string) => void;
}

/** What `sealing` from `@casemem/seal` gives. */
export interface Sealing {
  wrap(port: StoragePort, options: StoreOptions): Promise<StoragePort>;
}

/** What every storage backend takes. */
export interface StorageOptions extends StoreOptions {
  /** Reads every memory and question in this language. Without it, each is read in its own. */
  language?: string;
  ranking?: RankingOptions;
  embedder?: Embedder;
  /**
   * What the embedder's outage does. With `"keywords"`, questions go by words and writes go without a vector, with a
   * warning. Defaults to `"reject"`.
   */
  onEmbedderError?: "reject" | "keywords";
  /** Encrypts each entity's memories under a key that its erasure destroys. A store is sealed from its creation. */
  sealing?: Sealing;
  /** Bounds the in-process index. Defaults to 256 MiB and five minutes. */
  indexCache?: { maxBytes?: number; idleMs?: number };
}

export const DEFAULT_TIMEOUT_MS = 10_000;

export function warn({ onWarning }: Pick<StoreOptions, "onWarning">, message: string): void {
  if (onWarning) onWarning(message);
  else process.emitWarning(message, "CasememWarning");
}
