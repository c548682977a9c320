// Shared by casemem's own packages, which are released together. No part of the public API.

export { openAiEndpoint } from "./embedding/openai-endpoint.js";
export { createStoreOn, internalsOf, paths } from "./pipeline/create-store.js";
export { addErasureHook, addHook, searchesAsItQueries } from "./pipeline/decorate.js";
export { isRefusal } from "./pipeline/hook-scope.js";
export { storeAllInSlices } from "./pipeline/large-batch.js";
export { callStore, OPERATIONS, requestOf, STORE_METHODS } from "./pipeline/operations.js";
export { inverseFrequency } from "./recall/bm25.js";
export { type FactVersion, FactVersions } from "./recall/fact-versions.js";
export { type QuestionReading, readQuestion } from "./recall/reading.js";
export {
  DENIES,
  HAS_NAME,
  HAS_NUMBER,
  IS_BRIEF,
  isCourtesy,
  LONGEST_REMARK,
  POINTS_BACK,
  saysNothing,
  TELLS,
} from "./recall/statements/marks.js";
export { ANY_VALUE } from "./recall/statements/values.js";
export { roundVector } from "./recall/vectors/records.js";
export { Wording } from "./recall/wording.js";
export { cutShort, deleteUntilEmpty, readAllPages, waitUntil } from "./service/flow.js";
export { SERVICE_OPTIONS } from "./service/settings.js";
export type { Backend } from "./spi/backend.js";
export type { Complete } from "./spi/complete.js";
export { mapConcurrently } from "./spi/concurrency.js";
export { EDIT_LOG_LENGTH } from "./spi/edit-log.js";
export { erasedSince, fencedFrom, isWipedSince, type Moment, thisMoment } from "./spi/erased-since.js";
export { factOf } from "./spi/erasure.js";
export { type Errand, errands, noteHead } from "./spi/errand.js";
export { isCertificateError } from "./spi/errors.js";
export { pathInUrl } from "./spi/file-url.js";
export type { Gather } from "./spi/gather.js";
export { giveWay, untilOthersHaveRun } from "./spi/give-way.js";
export { heldConflict, heldUnseenConflict, holdOn, isHeldConflict, restrictedWrite } from "./spi/holds.js";
export { warn } from "./spi/options.js";
export { type Columns, type Projection, projection } from "./spi/projection.js";
export { SALIENCE_HALF_LIFE_MS } from "./spi/records.js";
export {
  bytesIn,
  jsonLengthOf,
  PAGE_BYTES,
  ReplyList,
  replyTooLarge,
  versionsTooLarge,
} from "./spi/reply-size.js";
export { SMALL_ROW_BYTES } from "./spi/search-index.js";
export { isPlainSqlName, openSqlPool, SERVER_ID_SQL, sqlMisconfiguration, sqlState } from "./spi/sql-pool.js";
export type { StoreMethod } from "./spi/store.js";
export type { StoreRecordKeeper } from "./spi/store-record.js";
export { hasLostKeys, LOST_KEYS, NEVER_SEALED, RECEIVED, SEAL_MARK } from "./spi/store-record.js";
export { entityDigest, ticketsCarried } from "./spi/ticket-keys.js";
export { isWrongTicket, TICKET_LIFE_MS } from "./spi/tickets.js";
export { newStamp, saysTheSame } from "./spi/writes.js";
export { sweepTickets } from "./storage/fence.js";
export { indexEarlierMemories } from "./storage/large/term-upkeep.js";
export type { Safeguards, TicketRecord } from "./storage/memory-table.js";
export { entitiesOf, rowsAt } from "./storage/paging.js";
export { createJoinedStore, openStorageStore } from "./storage/storage-store.js";
export { storeRecordOf } from "./storage/store-record.js";
export { versionsOf } from "./storage/walk.js";
export { accessHook, countOf } from "./tenancy/access.js";
export { SERVER_TENANT } from "./tenancy/server-tenant.js";
export { checkAttributes } from "./validate/attributes.js";
export { checkStoreOptions, requireOption } from "./validate/options.js";
export { checkHold } from "./validate/safeguards.js";
export { VERSION } from "./version.js";
