import { mcpTraffic } from "./mcp.js";
import { mem0Traffic } from "./mem0.js";
import { nativeTraffic } from "./native.js";

/**
 * For each protocol, a function from a key's grant to an arbitrary of `{ method, path, body?, headers? }`.
 * If it has `suits`, it gets only the grants that pass that, and with `share` only that part of the runs.
 */
export const TRAFFIC = {
  native: nativeTraffic,
  mcp: mcpTraffic,
  mem0: mem0Traffic,
};
