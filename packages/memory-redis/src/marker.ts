import { hash } from "node:crypto";
import { MemoryError } from "@casemem/core";
import { replyCode } from "./errors.js";
import { IN_TIME, script } from "./scripts/common.js";
import type { Server } from "./server.js";

const FORMAT = 2;

/**
 * KEYS: the marker. ARGV: deadline, and a fingerprint if there is one. Unlike plain commands, works when memory
 * is full. Entities of format 1 are valid as they are, so this is also the whole migration.
 */
const MARK = script(
  "allow-oom",
  IN_TIME,
  `
if (tonumber(redis.call('HGET', KEYS[1], 'format')) or 0) < ${FORMAT} then
  redis.call('HSET', KEYS[1], 'format', ${FORMAT}, 'compatibleFrom', ${FORMAT})
end
if ARGV[2] then redis.call('HSET', KEYS[1], 'checked', ARGV[2]) end`,
);

/** KEYS: the marker. ARGV: deadline, a field. */
const SET_FLAG = script("allow-oom", IN_TIME, "\nreturn redis.call('HSET', KEYS[1], ARGV[2], '1')");

interface Marker {
  format: number | undefined;
  /** Code whose own format is older than this must not use the store. */
  compatibleFrom: number;
  /** The servers' fingerprint when the directories were last compared with the keys. */
  checked: string | null;
}

export async function readMarker(server: Server): Promise<Marker> {
  const [format, compatibleFrom, checked] = await server.command<
    [string | null, string | null, string | null]
  >("HMGET", server.keys.marker, "format", "compatibleFrom", "checked");
  return {
    format: format === null ? undefined : Number(format),
    compatibleFrom: Number(compatibleFrom),
    checked,
  };
}

export async function writeMarker(server: Server, checked?: string): Promise<void> {
  await server.mutate(MARK, [server.keys.marker], checked === undefined ? [] : [checked]);
}

/** Many tenants share each of these, so it names none and may stay for good. */
const holdsFlag = (tenantId: string): string => `holds:${hash("sha256", tenantId).slice(0, 3)}`;

export async function noteHolds(server: Server, tenantId: string): Promise<void> {
  await server.mutate(SET_FLAG, [server.keys.marker], [holdsFlag(tenantId)], { replicated: true });
}

/** False only if the tenant has never had a hold. A purge asks for each tenant's holds, and this spares it a SCAN. */
export async function mayHaveHolds(server: Server, tenantId: string): Promise<boolean> {
  return (await server.command("HGET", server.keys.marker, holdsFlag(tenantId))) !== null;
}

/** Refuses a format that shuts this one out. Unless the store is read-only, marks a new one and migrates an old one. */
export async function checkMarker(server: Server, location: string, mayCreate: boolean): Promise<void> {
  const { format, compatibleFrom } = await readMarker(server);
  if (Number.isNaN(format) || !(compatibleFrom <= FORMAT)) {
    throw new MemoryError(
      "INCOMPATIBLE_STORE",
      `The store at ${location} has format ${format}, which this release, of format ${FORMAT}, may not use. Upgrade @casemem/memory-redis.`,
    );
  }
  if (format === undefined && mayCreate) return writeMarker(server);
  // The marker can be evicted while memories remain.
  if (format === undefined && !(await hasKeys(server))) {
    throw new MemoryError(
      "BAD_CONFIG",
      `Redis at ${location} holds no casemem store. Check the address, the database number and keyPrefix.`,
    );
  }
  if (server.settings.readOnly || (format ?? 0) >= FORMAT) return;
  await writeMarker(server).catch((error: unknown) => {
    // A replica, or a user who may not write, can still read the store as it is.
    if (!["READONLY", "NOPERM"].includes(replyCode(error) ?? "")) throw error;
  });
}

async function hasKeys(server: Server): Promise<boolean> {
  for await (const keys of server.scan(server.keys.pattern())) {
    if (keys.some((key) => server.keys.parse(key))) return true;
  }
  return false;
}
