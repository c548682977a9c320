import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { recordErasures } from "@casemem/admin";
import { memoryMcpServer } from "@casemem/agents/mcp";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import type { GlobalFlags, LedgerFlags, ScopeFlags } from "../flags.js";
import { ledgerToWrite } from "../settings.js";
import { nameOf, withStore } from "../stores.js";
import { note } from "../terminal.js";
import { VERSION } from "../version.js";

interface McpFlags extends GlobalFlags, ScopeFlags, LedgerFlags {
  language?: string;
  acceptResidue?: boolean;
}

/** The ids of the requests that still await an answer. */
function trackRequests(transport: StdioServerTransport): Set<unknown> {
  const unanswered = new Set<unknown>();
  const [receive, send] = [transport.onmessage, transport.send.bind(transport)];
  transport.onmessage = (message) => {
    if ("method" in message && "id" in message) unanswered.add(message.id);
    else if ("method" in message && message.method === "notifications/cancelled")
      unanswered.delete(message.params?.requestId);
    receive?.(message);
  };
  transport.send = (message) => {
    if (!("method" in message)) unanswered.delete(message.id);
    return send(message);
  };
  return unanswered;
}

export function mcp(flags: McpFlags): Promise<void> {
  const { tenant: tenantId, entity: entityId, domain, language, acceptResidue } = flags;
  return withStore(
    flags,
    "write",
    { principal: { tenantId, actorId: "mcp" }, language, acceptResidue },
    async (store) => {
      const ledger = await ledgerToWrite(flags);
      const served = ledger ? recordErasures(store, { ledger }) : store;
      const server = memoryMcpServer(served, { tenantId, entityId, domain, version: VERSION });
      const transport = new StdioServerTransport();
      const inputEnded = once(process.stdin, "end");
      await server.connect(transport);
      const unanswered = trackRequests(transport);
      note(`Serving ${nameOf(store)} over stdio.`);
      await inputEnded;
      // A client may close its end and still wait for answers.
      while (unanswered.size > 0) await sleep(10);
      await server.close();
    },
  );
}
