import { EventEmitter, once } from "node:events";
import { recordErasures } from "@casemem/admin";
import { memoryMcpServer } from "@casemem/agents/mcp";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { embedderOptions } from "../embedder.js";
import type { GlobalFlags, LedgerFlags, ScopeFlags } from "../flags.js";
import { ledgerToWrite } from "../settings.js";
import { nameOf, withStore } from "../stores.js";
import { note } from "../terminal.js";
import { VERSION } from "../version.js";

interface McpFlags extends GlobalFlags, ScopeFlags, LedgerFlags {
  profile?: boolean;
  timeZone?: string;
  language?: string;
  acceptResidue?: boolean;
}

/** Gives a function that waits until no request awaits an answer. */
function trackRequests(transport: StdioServerTransport): () => Promise<void> {
  const unanswered = new Set<unknown>();
  const events = new EventEmitter();
  function settle(id: unknown): void {
    unanswered.delete(id);
    if (unanswered.size === 0) events.emit("idle");
  }
  const [receive, send] = [transport.onmessage, transport.send.bind(transport)];
  transport.onmessage = (message) => {
    if ("method" in message && "id" in message) unanswered.add(message.id);
    else if ("method" in message && message.method === "notifications/cancelled")
      settle(message.params?.requestId);
    receive?.(message);
  };
  transport.send = (message) => {
    if (!("method" in message)) settle(message.id);
    return send(message);
  };
  return async () => {
    if (unanswered.size > 0) await once(events, "idle");
  };
}

export async function mcp(flags: McpFlags): Promise<void> {
  const { tenant: tenantId, entity: entityId, domain, profile, timeZone, language, acceptResidue } = flags;
  return withStore(
    flags,
    "write",
    { principal: { tenantId, actorId: "mcp" }, language, acceptResidue, ...(await embedderOptions(flags)) },
    async (store) => {
      const ledger = await ledgerToWrite(flags);
      const served = ledger ? recordErasures(store, { ledger }) : store;
      const server = memoryMcpServer(served, {
        tenantId,
        entityId,
        domain,
        profile,
        timeZone,
        version: VERSION,
      });
      const transport = new StdioServerTransport();
      const inputEnded = once(process.stdin, "end");
      await server.connect(transport);
      const allAnswered = trackRequests(transport);
      note(`Serving ${nameOf(store)} over stdio.`);
      await inputEnded;
      // A client may close its end and still wait for answers.
      await allAnswered();
      await server.close();
    },
  );
}
