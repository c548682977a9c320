import { createStoreOn } from "../pipeline/create-store.js";
import { analyzerNamed } from "../recall/languages/index.js";
import { LIMITS } from "../spi/limits.js";
import type { StorageOptions } from "../spi/options.js";
import type { StoragePort } from "../spi/port.js";
import type { MemoryStore } from "../spi/store.js";
import { checkDelayOption, checkStoreOptions, requireOption } from "../validate/options.js";
import { type PlainState, underSeal, whileUnmarked } from "./sealing.js";
import { storageBackend } from "./storage-backend.js";

function checkGroup(group: unknown, option: string, known: string[]): void {
  const holds =
    typeof group === "object" && group !== null && Object.keys(group).every((key) => known.includes(key));
  requireOption(holds, option, `an object with no fields but ${known.join(", ")}`);
}

function checkSimilarity(value: unknown, option: string): void {
  requireOption(typeof value === "number" && Math.abs(value) <= 1, option, "a number from -1 to 1");
}

/**
 * Throws `BAD_CONFIG` for options that `createStorageStore` would refuse, and for a misspelling of one of
 * the backend's `ownOptions`. Given those, it warns of any other name. Call it before connecting.
 */
export function checkStorageOptions(options: StorageOptions, ownOptions?: readonly string[]): void {
  checkStoreOptions(options, ownOptions);
  const { language = "english", ranking = {}, indexCache = {}, embedder } = options;
  analyzerNamed(language);

  checkGroup(ranking, "ranking", ["context", "functionWords", "minSimilarity"]);
  const { context = true, functionWords = "drop", minSimilarity = 0 } = ranking;
  requireOption(typeof context === "boolean", "ranking.context", "true or false");
  requireOption(
    functionWords === "drop" || functionWords === "keep",
    "ranking.functionWords",
    '"drop" or "keep"',
  );
  checkSimilarity(minSimilarity, "ranking.minSimilarity");

  checkGroup(indexCache, "indexCache", ["maxBytes", "idleMs"]);
  const { maxBytes = 0, idleMs } = indexCache;
  requireOption(
    typeof maxBytes === "number" && maxBytes >= 0,
    "indexCache.maxBytes",
    "a number of bytes, 0 or more",
  );
  checkDelayOption(idleMs, "indexCache.idleMs");

  requireOption(
    options.sealing === undefined || typeof options.sealing?.wrap === "function",
    "sealing",
    "what sealing() from @casemem/seal returns",
  );

  const { onEmbedderError = "reject" } = options;
  requireOption(
    ["reject", "keywords"].includes(onEmbedderError),
    "onEmbedderError",
    '"reject" or "keywords"',
  );
  if (embedder === undefined) return;
  const id = embedder?.id;
  const validId = typeof id === "string" && id.trim() !== "" && id.isWellFormed() && !id.includes("\0");
  requireOption(
    validId && Buffer.byteLength(id) <= LIMITS.idBytes && typeof embedder.embed === "function",
    "embedder",
    "an object with an id of at most 512 bytes and an embed function",
  );
  const { minSimilarity: threshold = 0, batchSize = 1 } = embedder;
  checkSimilarity(threshold, "embedder.minSimilarity");
  requireOption(
    Number.isInteger(batchSize) && batchSize > 0,
    "embedder.batchSize",
    "a positive whole number",
  );
}

/** Turns a storage port into a store, with validation, the guard, filtering, ranking and expiry. */
export function createStorageStore(port: StoragePort, options: StorageOptions = {}): MemoryStore {
  checkStorageOptions(options);
  return createStoreOn(storageBackend(port, options), options);
}

const plainStates = new WeakMap<MemoryStore, PlainState>();

/** As `createStorageStore`, for a port that is a plain object and keeps a store's record. It also takes `sealing`. */
export async function openStorageStore(port: StoragePort, options: StorageOptions): Promise<MemoryStore> {
  const state = { isPlain: false };
  const store = createStorageStore(await underSeal(port, options, state), options);
  plainStates.set(store, state);
  return store;
}

/** A store on a port inside the application's transaction. It keeps no index, since any write may be rolled back. */
export function createJoinedStore(
  parent: MemoryStore,
  port: StoragePort,
  options: StorageOptions,
): MemoryStore {
  // A claim would stay locked until the application commits, and keep every other first write waiting.
  const checked = whileUnmarked(port, false, plainStates.get(parent) ?? { isPlain: true });
  const backend = storageBackend(checked, { ...options, indexCache: { maxBytes: 0 } });
  const capabilities = [...backend.capabilities, "in-transaction" as const];
  return createStoreOn({ ...backend, capabilities }, options, parent);
}
