import { EventEmitter, once } from "node:events";
import { recordErasures } from "@casemem/admin";
import { mcpTools } from "@casemem/agents/internal";
import { mcpServerOf } from "@casemem/server/internal";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { embedderOptions } from "../embedder.js";
import type { GlobalFlags, LedgerFlags, ScopeFlags } from "../flags.js";
import { ledgerToWrite } from "../settings.js";
import { nameOf, withStore } from "../stores.js";
import { note } from "../terminal.js";

interface McpFlags extends GlobalFlags, ScopeFlags, LedgerFlags {
  profile?: boolean;
  timeZone?: string;
  language?: string;
  acceptResidue?: boolean;
  keepSecrets?: boolean;
}

/**
 * Resolves once the transport has closed, which it does when its input ends. A client may close its end and still
 * wait for answers, so the closing is put off until they have been sent.
 */
async function closedAfterAnswers(transport: StdioServerTransport): Promise<void> {
  const unanswered = new Set<unknown>();
  const events = new EventEmitter();
  function settle(id: unknown): void {
    unanswered.delete(id);
    if (unanswered.size === 0) events.emit("idle");
  }
  const [receive, send] = [transport.onmessage, transport.send.bind(transport)];
  transport.onmessage = (message) => {
    const method = "method" in message && message.method;
    // A subscription has no answer for as long as it lasts.
    if (method && method !== "subscriptions/listen" && "id" in message) unanswered.add(message.id);
    else if ("params" in message && method === "notifications/cancelled") settle(message.params?.requestId);
    receive?.(message);
  };
  transport.send = (message) => {
    if (!("method" in message)) settle(message.id);
    return send(message);
  };
  const close = transport.close.bind(transport);
  transport.close = async () => {
    if (unanswered.size > 0) await once(events, "idle");
    await close();
    events.emit("closed");
  };
  await once(events, "closed");
}

export async function mcp(flags: McpFlags): Promise<void> {
  const { tenant: tenantId, entity: entityId, domain, profile, timeZone, language, acceptResidue } = flags;
  return withStore(
    flags,
    "write",
    { principal: { tenantId, actorId: "mcp" }, language, acceptResidue, ...(await embedderOptions(flags)) },
    async (store) => {
      const ledger = await ledgerToWrite(store, flags);
      const served = ledger ? recordErasures(store, { ledger }) : store;
      const tools = Object.entries(
        mcpTools(served, { tenantId, entityId, domain, profile, timeZone, maskSecrets: !flags.keepSecrets }),
      );
      const transport = new StdioServerTransport();
      serveStdio(() => mcpServerOf(tools), { transport });
      note(`Serving ${nameOf(store)} over stdio.`);
      await closedAfterAnswers(transport);
    },
  );
}
