import { isIP } from "node:net";
import type { Address } from "./connection.js";

export function formatAddress({ host, port }: Address): string {
  return isIP(host) === 6 ? `[${host}]:${port}` : `${host}:${port}`;
}

/** The same for one database, whether it is reached by URL or through either client library. */
export function formatLocation(
  address: string,
  { tls, cluster, db }: { tls?: unknown; cluster?: boolean; db?: number },
): string {
  return `redis${tls ? "s" : ""}${cluster ? "+cluster" : ""}://${address}${db ? `/${db}` : ""}`;
}
