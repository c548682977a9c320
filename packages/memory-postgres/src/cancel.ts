import { connect, type Socket } from "node:net";
import type { PoolClient } from "pg";

/** What `pg` keeps of a connection and does not declare. */
interface Connected {
  host: string;
  port: number;
  processID: number;
  secretKey: number;
  connection?: { stream: Socket };
}

const CANCEL_REQUEST = 80_877_102;

/**
 * Asks the server to end the statement that `client` is running. Closing the connection is not enough: its
 * process goes on waiting for a lock, and counts against max_connections. Resolves within `waitMs`, whatever happens.
 */
export function cancelStatement(client: PoolClient, waitMs: number): Promise<void> {
  const { host, port, processID, secretKey, connection } = client as unknown as Connected;
  // The peer's address, because the host's name may stand for several servers.
  const { remoteAddress, remotePort } = connection?.stream ?? {};
  const address = host.startsWith("/")
    ? { path: `${host}/.s.PGSQL.${port}` }
    : remotePort && { host: remoteAddress, port: remotePort };
  if (!address) return Promise.resolve();

  const request = Buffer.alloc(16);
  for (const [i, word] of [16, CANCEL_REQUEST, processID, secretKey].entries())
    request.writeInt32BE(word, 4 * i);
  return new Promise((resolve) => {
    const socket = connect(address).resume();
    const timer = setTimeout(() => socket.destroy(), waitMs);
    // The call has already failed with its own error, and "close" follows this one.
    socket.on("error", () => {});
    socket.on("close", () => {
      clearTimeout(timer);
      resolve();
    });
    socket.write(request);
  });
}
