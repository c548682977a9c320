// Shared by casemem's own packages, which are released together. No part of the public API.
export type { Complete } from "./spi/complete.js";
export { EDIT_LOG_LENGTH, type Edit, logEdit } from "./spi/edit-log.js";
export { type Projection, projection, type Sources } from "./spi/projection.js";
export { missingSource } from "./spi/writes.js";
