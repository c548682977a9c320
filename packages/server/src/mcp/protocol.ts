import { type McpTool, mcpTools } from "@casemem/agents/internal";
import type { Context } from "hono";
import type { StatusCode } from "hono/utils/http-status";
import { z } from "zod";
import type { Caller } from "../access/caller.js";
import { denied } from "../access/rights.js";
import { readBody } from "../http/body.js";
import { failureOf, HttpError } from "../http/failure.js";
import type { Protocol } from "../http/route.js";
import { DEFAULT_DOMAIN } from "../keys/key.js";
import { mcpServerOf } from "./server.js";

const NEEDS = { remember: "write", recall: "read", forget: "forget" } as const;
const [PARSE_ERROR, SERVER_ERROR] = [-32700, -32000];

/** The calls of a batch run at once. */
const messages = z.unknown().refine((body) => !Array.isArray(body) || body.length <= 20, {
  error: "A batch has at most 20 messages",
});

const toolCall = z.object({
  method: z.literal("tools/call"),
  params: z.object({ name: z.enum(["remember", "recall", "forget"]) }),
});

/** A client that is refused with 403 can sign in again for the scope. One that is told of no such tool cannot. */
function checkScopes({ rights }: Caller, body: unknown): void {
  for (const message of [body].flat()) {
    const { data } = toolCall.safeParse(message);
    if (data) rights.need(NEEDS[data.params.name]);
  }
}

function toolsOf({ key, rights, store, storeThatCan, maskSecrets }: Caller): [string, McpTool][] {
  // A token names no domain.
  const { tenantId, entityId, domains = key.issuer ? [DEFAULT_DOMAIN] : [] } = key;
  const [domain, ...others] = domains;
  if (entityId === undefined || domain === undefined || others.length > 0)
    throw denied("MCP needs a key for one entity and one domain. Make one with --entity and --domain.");
  // To replace or forget a memory is to look up its versions first.
  const tools = mcpTools(
    rights.has("read") ? store : storeThatCan("read"),
    { tenantId, entityId, domain, maskSecrets },
    { findsCopies: rights.has("read") },
  );
  return Object.entries(tools).filter(([name]) => rights.has(NEEDS[name as keyof typeof tools]));
}

/** Each request gets a server of its own, so nothing is shared between keys and replicas need no sessions. */
async function answer(c: Context, caller: Caller): Promise<Response> {
  // The SDK would give the model any error's message with a 200, and the log would show nothing.
  const faults: unknown[] = [];
  const noteFault = (error: unknown): never => {
    if (failureOf(error).status >= 500) faults.push(error);
    throw error;
  };
  const tools = toolsOf(caller).map(([name, { config, call }]): [string, McpTool] => [
    name,
    { config, call: (input) => call(input).catch(noteFault) },
  ]);
  const parsedBody = await readBody(c, messages);
  if (caller.key.issuer) checkScopes(caller, parsedBody);
  const { createMcpHandler } = await import("@modelcontextprotocol/server");
  const handler = createMcpHandler(() => mcpServerOf(tools), { keepAliveMs: 0 });
  const response = await handler.fetch(c.req.raw, { parsedBody });
  // An older client's reply is a stream, which is returned before the tool has run.
  const body = await response.text();
  if (faults.length > 0) throw faults[0];
  const type = response.headers.get("content-type");
  return c.newResponse(body || null, response.status as StatusCode, type ? { "Content-Type": type } : {});
}

function refuseMethod(): never {
  throw new HttpError(405, "UNSUPPORTED", "There are no sessions or streams. Use POST.", { Allow: "POST" });
}

/** MCP over Streamable HTTP. */
export function mcp(): Protocol {
  const needs = Object.values(NEEDS);
  return {
    routes: [
      { method: "POST", path: "/mcp", needs, handle: answer },
      { method: "ALL", path: "/mcp", needs, handle: refuseMethod },
    ],
    errorBody: ({ status, code, message }) => ({
      jsonrpc: "2.0",
      id: null,
      error: { code: status === 400 ? PARSE_ERROR : SERVER_ERROR, message, data: { code } },
    }),
  };
}
