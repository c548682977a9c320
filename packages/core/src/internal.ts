// Shared by casemem's own packages, which are released together. No part of the public API.

export { createStoreUnder } from "./pipeline/create-store.js";
export { searchesAsItQueries } from "./pipeline/decorate.js";
export { eraseInTurn } from "./pipeline/intercept.js";
export { heldBack } from "./pipeline/listeners.js";
export { pipelineOf, undecidedErasure } from "./pipeline/pipeline.js";
export type { Relay } from "./pipeline/relay.js";
export { holdsOf, ticketsOf } from "./pipeline/safeguards.js";
export { isRefusal } from "./pipeline/turns.js";
export { type QuestionReading, readQuestion } from "./recall/reading.js";
export { LAST_TIME } from "./recall/text/dates.js";
export { SERVICE_OPTIONS } from "./service/settings.js";
export type { Complete } from "./spi/complete.js";
export { EDIT_LOG_LENGTH, type Edit, logEdit } from "./spi/edit-log.js";
export { factOf } from "./spi/erasure.js";
export { isCertificateError } from "./spi/errors.js";
export { pathInUrl } from "./spi/file-url.js";
export { heldConflict, holdOn, isHeldConflict } from "./spi/holds.js";
export { warn } from "./spi/options.js";
export { type Projection, projection, type Sources } from "./spi/projection.js";
export { erasedSinceTicket, TICKET_LIFE_MS } from "./spi/tickets.js";
export { missingSource, rewrites } from "./spi/writes.js";
export { GuardedTable, type Safeguards } from "./storage/guarded-table.js";
export { createJoinedStore } from "./storage/storage-store.js";
export { checkAttributes } from "./validate/attributes.js";
export { checkStoreOptions, requireOption } from "./validate/options.js";
export { VERSION } from "./version.js";
