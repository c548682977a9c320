export type {
  CheckedQuery,
  CheckedScan,
  MemoryRecord,
  MemoryWrite,
  StoreBackend,
  StoredEmbedding,
} from "./guard/backend.js";
export { createStore } from "./guard/create-store.js";
export { decorateStore, interceptErasures } from "./guard/decorate.js";
export { ambientPrincipal, MemoryPermissions, runAs } from "./guard/principal.js";
export { validateMemoryInput } from "./guard/validate-input.js";
export { type OpenAiEmbedderOptions, openAiEmbedder } from "./recall/openai-embedder.js";
export { hasSearchableTerms } from "./recall/question.js";
export { LANGUAGES } from "./recall/text/languages.js";
export {
  type BackendDefinition,
  type BackendDescriptor,
  defineBackend,
  type OpenOptions,
} from "./spi/descriptor.js";
export {
  type Erasable,
  type EraseRequest,
  type Erasure,
  type ErasureTarget,
  erasureTargets,
  hasConditions,
  isExpired,
  isTargeted,
  type RetentionPolicy,
  runErasure,
} from "./spi/erasure.js";
export {
  isMemoryError,
  MemoryError,
  type MemoryErrorCode,
  redactError,
  toMemoryError,
} from "./spi/errors.js";
export { LIMITS } from "./spi/limits.js";
export type * from "./spi/memory.js";
export {
  DEFAULT_TIMEOUT_MS,
  type Embedder,
  type RankingOptions,
  type StorageOptions,
  type StoreOptions,
} from "./spi/options.js";
export { scanPages } from "./spi/scan-pages.js";
export type * from "./spi/store.js";
export { withTimeout } from "./spi/timeout.js";
export { redactUrl } from "./spi/url.js";
export { type EntityDump, MemoryTable } from "./storage/memory-table.js";
export type * from "./storage/port.js";
export { compareMemories, compareUtf8, matchesQuery, toMemory } from "./storage/records.js";
export { checkStorageOptions, createStorageStore } from "./storage/storage-store.js";
export { decodeVector, encodeVector } from "./storage/vectors.js";
export { nextVersion, resolveWrite } from "./storage/writes.js";
