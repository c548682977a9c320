export { type OpenAiEmbedderOptions, openAiEmbedder } from "./embedding/openai-embedder.js";
export { createStore } from "./pipeline/create-store.js";
export { decorateStore, interceptErasures, runErasure } from "./pipeline/decorate.js";
export { hasSearchableTerms } from "./recall/question.js";
export type {
  CheckedQuery,
  CheckedScan,
  CheckedSearch,
  MemoryRecord,
  MemoryWrite,
  StoreBackend,
  StoredEmbedding,
} from "./spi/backend.js";
export {
  type BackendDefinition,
  type BackendDescriptor,
  defineBackend,
  type OpenOptions,
} from "./spi/descriptor.js";
export { type Edit, logEdit } from "./spi/edit-log.js";
export {
  type Erasable,
  type EraseFactRequest,
  type EraseRequest,
  type Erasure,
  type ErasureTarget,
  erasureTargets,
  hasConditions,
  isExpired,
  isTargeted,
  type RetentionPolicy,
} from "./spi/erasure.js";
export {
  isMemoryError,
  MemoryError,
  type MemoryErrorCode,
  redactError,
  toMemoryError,
} from "./spi/errors.js";
export { type Hold, type HoldRecord, type HoldRequest, restrictionsOn } from "./spi/holds.js";
export { LANGUAGES, type Language } from "./spi/language.js";
export { LIMITS } from "./spi/limits.js";
export type * from "./spi/memory.js";
export {
  type AccessEvent,
  DEFAULT_TIMEOUT_MS,
  type Embedder,
  type RankingOptions,
  type Sealing,
  type StorageOptions,
  type StoreHook,
  type StoreOptions,
} from "./spi/options.js";
export type * from "./spi/port.js";
export { compareMemories, compareUtf8, matchesQuery, toMemory } from "./spi/records.js";
export { scanPages } from "./spi/scan-pages.js";
export type * from "./spi/search.js";
export type {
  Candidate,
  LiveRows,
  Pool,
  SearchIndex,
  WantedRows,
  Word,
} from "./spi/search-index.js";
export type {
  Capability,
  CaseMemoryStore,
  Diagnosis,
  Finding,
  MemoryStore,
  Principal,
  ScrubReport,
  StoreCall,
} from "./spi/store.js";
export type { StoreRecord } from "./spi/store-record.js";
export { ticketKey, ticketPrefix } from "./spi/ticket-keys.js";
export type { TicketPlace, TicketRequest, TicketTerms } from "./spi/tickets.js";
export { withTimeout } from "./spi/timeout.js";
export { redactUrl } from "./spi/url.js";
export { decodeVector, encodeVector } from "./spi/vectors.js";
export { type EntityState, planWrite, readsForWrite, type WritePlan } from "./spi/write-plan.js";
export { nextVersion, resolveWrite } from "./spi/writes.js";
export { type EntityDump, MemoryTable } from "./storage/memory-table.js";
export { checkStorageOptions, createStorageStore } from "./storage/storage-store.js";
export { ambientPrincipal, MemoryPermissions, runAs } from "./tenancy/principal.js";
export { validateMemoryInput } from "./validate/input.js";
