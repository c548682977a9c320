import { Socket } from "node:net";
import { isCertificateError } from "./errors.js";
import { withTimeout } from "./timeout.js";

// What a store and a ledger on a SQL server share. It is here because core is the one package that both can count on:
// installing a backend for the sake of the ledger would change the store that `openStore` picks.

/** The part of the `pg` driver's pool that is used here. Core does not load the driver. */
interface DriverPool {
  on(event: "error", listener: () => void): unknown;
  end(): Promise<void>;
}

/** Opens a pool whose idle connections may fail unnoticed, and whose `close` ends within `timeoutMs`. */
export function openSqlPool<Pool extends DriverPool>(
  timeoutMs: number,
  create: (common: { stream(): Socket; keepAlive: boolean; connectionTimeoutMillis: number }) => Pool,
): { pool: Pool; close(): Promise<void> } {
  // Kept so that closing also ends connections to a server that has gone silent.
  const sockets = new Set<Socket>();
  function stream(): Socket {
    const socket = new Socket().once("close", () => sockets.delete(socket));
    sockets.add(socket);
    return socket;
  }
  const pool = create({ stream, keepAlive: true, connectionTimeoutMillis: timeoutMs });
  // The pool has dropped the idle connection that failed. Unheard, that would end the process.
  pool.on("error", () => {});
  return {
    pool,
    async close() {
      // The sockets are ended below, however the polite way turns out.
      await withTimeout("The database", timeoutMs, () => pool.end()).catch(() => {});
      for (const socket of sockets) socket.destroy();
    },
  };
}

/** Selects a text that is the same for two connections exactly if they lead to one Postgres server. */
export const SERVER_ID_SQL = "SELECT 'server ' || extract(epoch FROM pg_postmaster_start_time()) AS id";

/** Whether the name of a schema is safe to write into SQL between double quotes. */
export function isPlainSqlName(name: unknown): name is string {
  return typeof name === "string" && /^[A-Za-z_][\w-]{0,62}$/.test(name);
}

/** The error's SQLSTATE, or else the code of the system or the driver. */
export function sqlState(error: unknown): string {
  return String((error as { code?: unknown } | undefined)?.code);
}

const INVALID_ADDRESS = "The address is invalid. Check it, and percent-encode the password.";

const REMEDIES: [state: RegExp, remedy: string][] = [
  [/^28...$/, "The login was refused. Check the role and its password."],
  [/^3D000$/, "The database does not exist. Create it, or correct the address."],
  [/^25006$/, "The server is read-only. Give the address of the primary."],
  [/^ERR_INVALID_URL$/, INVALID_ADDRESS],
  // An unknown schema, or an object that clashes or is missing.
  [/^3F000$|^42...$/, "Check the address, the role and the options."],
];

/**
 * The remedy for a failure that comes from the address or the settings, or `undefined` if trying again may help.
 * It quotes nothing of the error. `missingRight` is the caller's remedy for a role that lacks one.
 */
export function sqlMisconfiguration(error: unknown, missingRight: string): string | undefined {
  const cause = error as NodeJS.ErrnoException;
  if (sqlState(cause) === "42501") return missingRight;
  if (isCertificateError(cause))
    return "The certificate must name this host. To trust its issuer, add sslrootcert=FILE to the URL.";
  if (cause instanceof URIError) return INVALID_ADDRESS;
  if (cause.syscall === "open") return "Check the certificate and key files that the URL names.";
  // The driver gives these two no code.
  if (/does not support SSL/.test(cause.message)) return "Turn TLS on at the server, or leave sslmode out.";
  if (/client password must be/.test(cause.message))
    return "The server asks for a password. Add it to the URL.";
  return REMEDIES.find(([state]) => state.test(sqlState(cause)))?.[1];
}
