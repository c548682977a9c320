import fc from "fast-check";
import { DOMAINS, ENTITIES, MEMORY_IDS, oneOf, TENANTS, WORDS } from "./world.js";

const VERSION = "2026-07-28";
const [id, text] = [oneOf(MEMORY_IDS), oneOf(WORDS)];
/** No tool takes these, and a model may send them all the same. */
const stray = { tenantId: oneOf(TENANTS), entityId: oneOf(ENTITIES), domain: oneOf(DOMAINS) };

const tool = (name, fields, requiredKeys) =>
  fc.record({ name: fc.constant(name), arguments: fc.record({ ...fields, ...stray }, { requiredKeys }) });

function requestOf([params, isModern]) {
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": VERSION,
    "io.modelcontextprotocol/clientCapabilities": {},
  };
  const modern = { "mcp-protocol-version": VERSION, "mcp-method": "tools/call", "mcp-name": params.name };
  return {
    method: "POST",
    path: "/mcp",
    headers: { accept: "application/json, text/event-stream", ...(isModern && modern) },
    body: { jsonrpc: "2.0", id: 1, method: "tools/call", params: { ...params, ...(isModern && { _meta }) } },
  };
}

const calls = fc.oneof(
  tool("remember", { text, replaces: id }, ["text"]),
  tool("recall", { query: text }, []),
  fc.constant({ name: "recall", arguments: {} }),
  tool("forget", { id }, ["id"]),
);

export const mcpTraffic = () => fc.tuple(calls, fc.boolean()).map(requestOf);

/** Any other key is refused outright. */
mcpTraffic.suits = ({ entityId, domains }) => entityId !== undefined && domains?.length === 1;
