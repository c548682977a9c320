import { hash } from "node:crypto";
import { MemoryError } from "@casemem/core";
import { IN_TIME, script } from "./scripts/common.js";
import type { Server } from "./server.js";

export const FORMAT = 3;

/** What is known of the store as a whole. It is kept as JSON, and a change keeps the fields unknown here. */
export interface Marker {
  format: number;
  /** Code whose own format is older than this must not use the store. */
  compatibleFrom?: number;
  /** Random, and kept for life. */
  id?: string;
  /** The other values of core's `StoreRecord`. */
  values?: Record<string, string>;
  /** Set until every key has this format. */
  migrating?: boolean;
  /** The servers' fingerprint when the directories were last compared with the keys. */
  checked?: string;
}

/** KEYS: the marker, which was a hash in formats 1 and 2. */
const MARKER_TEXT = `
local function markerText()
  if redis.call('TYPE', KEYS[1]).ok ~= 'hash' then return redis.call('GET', KEYS[1]) or '' end
  local format, compatibleFrom = unpack(redis.call('HMGET', KEYS[1], 'format', 'compatibleFrom'))
  if not format then return '' end
  return string.format('{"format":%d,"compatibleFrom":%d}', tonumber(format) or 0, tonumber(compatibleFrom) or 0)
end`;

const READ = script("no-writes", MARKER_TEXT, "return markerText()");

/** ARGV: deadline, the text that was read, the new text. Unlike plain commands, it works when memory is full. */
const REPLACE = script(
  "allow-oom",
  IN_TIME,
  MARKER_TEXT,
  `
if markerText() ~= ARGV[2] then return 0 end
redis.call('SET', KEYS[1], ARGV[3])
return 1`,
);

const readText = (server: Server): Promise<string> => server.read(READ, [server.keys.marker], []);

function parse(server: Server, text: string): Marker | undefined {
  if (text === "") return undefined;
  try {
    return Object(JSON.parse(text));
  } catch {
    throw new MemoryError(
      "INCOMPATIBLE_STORE",
      `The Redis key ${server.keys.marker} holds another program's data. Give the store its own keyPrefix.`,
    );
  }
}

export async function readMarker(server: Server): Promise<Marker | undefined> {
  return parse(server, await readText(server));
}

/** Stores what `change` makes of the marker, and asks it again if another process came between. */
export async function changeMarker(
  server: Server,
  change: (found: Marker | undefined) => Marker | undefined,
): Promise<Marker | undefined> {
  for (;;) {
    const text = await readText(server);
    const found = parse(server, text);
    const next = change(found);
    if (next === found || (await server.mutate(REPLACE, [server.keys.marker], [text, JSON.stringify(next)])))
      return next;
  }
}

/** Whether no key is left in an earlier format. */
export function isCurrent(marker: Marker | undefined): boolean {
  return marker !== undefined && marker.format >= FORMAT && !marker.migrating;
}

/** KEYS: the holders. ARGV: deadline, a member. Adding and removing "" makes a change that WAIT follows. */
const ADD_HOLDER = script(
  "allow-oom",
  IN_TIME,
  `
redis.call('SADD', KEYS[1], ARGV[2], '')
return redis.call('SREM', KEYS[1], '')`,
);

/** Many tenants share each of these, so it names none and may stay for good. */
const holderOf = (tenantId: string): string => hash("sha256", tenantId).slice(0, 3);

export async function noteHolds(server: Server, tenantId: string): Promise<void> {
  await server.mutate(ADD_HOLDER, [server.keys.holders], [holderOf(tenantId)], { replicated: true });
}

/** False only if the tenant has never had a hold. A purge asks for each tenant's holds, and this spares it a SCAN. */
export async function mayHaveHolds(server: Server, tenantId: string): Promise<boolean> {
  if (!isCurrent(await readMarker(server))) return true;
  return (await server.command("SISMEMBER", server.keys.holders, holderOf(tenantId))) === 1;
}
