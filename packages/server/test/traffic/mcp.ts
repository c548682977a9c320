import fc from "fast-check";
import { DOMAINS, ENTITIES, MEMORY_IDS, oneOf, TENANTS, WORDS } from "./world.js";

const VERSION = "2026-07-28";
const [id, text] = [oneOf(MEMORY_IDS), oneOf(WORDS)];
/** No tool takes these, and a model may send them all the same. */
const stray = { tenantId: oneOf(TENANTS), entityId: oneOf(ENTITIES), domain: oneOf(DOMAINS) };

const tool = (name, ...shapes) =>
  fc.record({ name: fc.constant(name), arguments: fc.oneof(...shapes.map((shape) => fc.record(shape))) });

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

const CALLS = {
  write: tool("remember", { text }, { text, ...stray }, { text, replaces: id }),
  read: tool("recall", {}, { query: text }, { query: text, ...stray }),
  forget: tool("forget", { id }, { id, ...stray }),
};

/** Mostly of the tools that the key is offered. */
export function mcpTraffic({ can }) {
  const calls = Object.entries(CALLS).map(([needs, arbitrary]) => ({
    arbitrary,
    weight: can.includes(needs) ? 8 : 1,
  }));
  return fc.tuple(fc.oneof(...calls), fc.boolean()).map(requestOf);
}

/** Any other key is refused outright. */
mcpTraffic.suits = ({ entityId, domains }) => entityId !== undefined && domains?.length === 1;
/** Three tools take fewer runs to cover, and each request builds a server. */
mcpTraffic.share = 0.4;
