import { MemoryError } from "@casemem/core";
import { MARK } from "./scripts.js";
import type { Server } from "./server.js";

export const FORMAT = 1;

export async function readMarker(server: Server): Promise<{ format: string | null; checked: string | null }> {
  const [format, checked] = await server.command<[string | null, string | null]>(
    "HMGET",
    server.keys.marker,
    "format",
    "checked",
  );
  return { format, checked };
}

/** `checked` is the servers' fingerprint when the directories were last compared with the keys. */
export async function writeMarker(server: Server, checked: string): Promise<void> {
  await server.mutate(MARK, [server.keys.marker], [`${FORMAT}`, checked]);
}

/** Refuses a newer format, and marks a new store if `mayCreate`. */
export async function checkMarker(server: Server, location: string, mayCreate: boolean): Promise<void> {
  const { format } = await readMarker(server);
  if (format === `${FORMAT}`) return;
  if (format !== null) {
    throw new MemoryError(
      "INCOMPATIBLE_STORE",
      `The store at ${location} has format ${format}, and only ${FORMAT} is known here. Upgrade @casemem/memory-redis.`,
    );
  }
  if (mayCreate) return writeMarker(server, "");
  // The marker can be evicted while memories remain.
  for await (const keys of server.scan(server.keys.pattern())) {
    if (keys.some((key) => server.keys.parse(key))) return;
  }
  throw new MemoryError(
    "BAD_CONFIG",
    `Redis at ${location} holds no casemem store. Check the address, the database number and keyPrefix.`,
  );
}
