// Shared by casemem's own packages, which are released together. No part of the public API.

export { withAccessIds } from "./access/log.js";
export { PERMISSIONS } from "./keys/key.js";
export { type Listening, listen } from "./listen.js";
export { mcpServerOf } from "./mcp/server.js";
export { runRetention } from "./retention.js";
