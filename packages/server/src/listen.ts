import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { MemoryError } from "@casemem/core";
import { getRequestListener } from "@hono/node-server";
import type { MemoryServer } from "./app.js";

export interface Listening {
  url: string;
  /** Takes no more requests, and waits for those under way. After `graceMs` it cuts their connections. */
  close(graceMs?: number): Promise<void>;
}

/** Longer than a load balancer's usual minute, so that it is the one to close an idle connection. */
const KEEP_ALIVE_MS = 65_000;

export async function listen(
  app: Pick<MemoryServer, "fetch">,
  host: string,
  port: number,
): Promise<Listening> {
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, getRequestListener(app.fetch));
  await once(server.listen(port, host), "listening").catch(({ code }: NodeJS.ErrnoException) => {
    throw new MemoryError(
      "BAD_CONFIG",
      `Cannot listen on ${host}, port ${port} (${code}). Choose another --host or --port.`,
    );
  });
  return {
    url: `http://${host.includes(":") ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    async close(graceMs = 20_000) {
      if (!server.listening) return;
      const closed = once(server.close(), "close");
      // A connection that was busy stays open after its reply, and a client may go on using it.
      server.prependListener("request", (_request, response) => response.setHeader("Connection", "close"));
      const sweep = setInterval(() => server.closeIdleConnections(), 100);
      const deadline = setTimeout(() => server.closeAllConnections(), graceMs);
      await closed;
      clearInterval(sweep);
      clearTimeout(deadline);
    },
  };
}
