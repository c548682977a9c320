export { type AccessLog, accessId } from "./access/log.js";
export { type MemoryServer, memoryServer } from "./app.js";
export type { ExtractionLog } from "./facts/queue.js";
export type { RequestLog } from "./http/observe.js";
export { createKey, type Grant, type KeyOptions, type Permission } from "./keys/key.js";
export { closeTenant, reopenTenant, revokeKey, revokeKeys } from "./keys/revocation.js";
export type { OidcOptions } from "./oidc/tokens.js";
export type { ServerOptions } from "./options.js";
