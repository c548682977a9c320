import { randomUUID } from "node:crypto";
import { type EntityKey, MemoryError, ticketKey } from "@casemem/core";
import { mapPipelined } from "./concurrency.js";
import { replyCode } from "./errors.js";
import { changeMarker, FORMAT, isCurrent, noteHolds, readMarker } from "./marker.js";
import { IN_TIME, NEED, STATE_FOR_CHANGE, script } from "./scripts/common.js";
import { HOLD_MEMBERS, UPGRADE_DIRECTORY, UPGRADE_HOLDS } from "./scripts/upgrade.js";
import type { Server } from "./server.js";

/** KEYS: the entity's two. An index whose hash was evicted moves too, so that the entity still shows as damaged. */
const MIGRATE_ENTITY = script(
  "allow-oom",
  IN_TIME,
  STATE_FOR_CHANGE,
  `
if indexType == 'none' and redis.call('EXISTS', stem .. 'index') == 1 then redis.call('RENAME', stem .. 'index', index) end`,
);

/** KEYS: the holds. */
const MIGRATE_HOLDS = script(
  "allow-oom",
  IN_TIME,
  NEED,
  HOLD_MEMBERS,
  UPGRADE_HOLDS,
  "upgradeHolds(KEYS[1])",
);

/** KEYS: the directory's two. */
const MIGRATE_DIRECTORY = script("allow-oom", IN_TIME, NEED, UPGRADE_DIRECTORY, "upgradeDirectory(KEYS[1])");

/** KEYS: the tickets of format 2, and those of format 3. ARGV: deadline, then each ticket's former and new field. */
const MIGRATE_TICKETS = script(
  "allow-oom",
  IN_TIME,
  `
for i = 2, #ARGV, 2 do
  local ticket = redis.call('HGET', KEYS[1], ARGV[i])
  if ticket then redis.call('HSETNX', KEYS[2], ARGV[i + 1], ticket) end
end
local life = redis.call('PTTL', KEYS[1])
if life > redis.call('PTTL', KEYS[2]) then redis.call('PEXPIRE', KEYS[2], life) end
redis.call('UNLINK', KEYS[1])`,
);

async function migrateTickets(server: Server, former: string, entity: EntityKey): Promise<void> {
  const { tenantId, entityId } = entity;
  const fields = (await server.command<string[]>("HKEYS", former)).flatMap((field) => {
    const [domain, caseId] = field.split("\0") as [string, string];
    return [field, ticketKey(tenantId, { entityId, domain, caseId })];
  });
  await server.mutate(MIGRATE_TICKETS, [former, server.keys.tickets(entity)], fields);
}

/** Each key moves in one script, and a key that has moved is left alone. */
async function migrateKey(server: Server, key: string): Promise<void> {
  const { keys } = server;
  const owner = keys.parse(key) ?? keys.parseSafeguard(key);
  const entity = owner as EntityKey;
  if (!owner) return;
  if (key.endsWith(":entities")) await server.mutate(MIGRATE_DIRECTORY, keys.directory(owner.tenantId), []);
  if (/:(memories|index)$/.test(key)) await server.mutate(MIGRATE_ENTITY, keys.entity(entity), []);
  if (key.endsWith(":tickets")) await migrateTickets(server, key, entity);
  if (key.endsWith(":holds")) {
    await noteHolds(server, owner.tenantId);
    await server.mutate(MIGRATE_HOLDS, [key], []);
  }
}

/**
 * Brings the store up to this format. Any number of processes may do so at once, and the next one to open the store
 * finishes what a killed one left. With `isNew`, a store that has no marker is taken to have no keys either.
 */
export async function migrate(server: Server, { isNew }: { isNew?: boolean } = {}): Promise<void> {
  const marker = await changeMarker(server, (found) => {
    if (found && found.format >= FORMAT) return found;
    const migrating = found !== undefined || !isNew;
    return { format: FORMAT, compatibleFrom: FORMAT, id: randomUUID(), ...(migrating && { migrating }) };
  });
  if (isCurrent(marker)) return;
  // Directories go first: after that, a process of an earlier release can add no entity behind the SCAN.
  const everyKey = server.keys.pattern();
  for (const pattern of [`${everyKey}}:entities`, everyKey])
    for await (const keys of server.scan(pattern)) await mapPipelined(keys, (key) => migrateKey(server, key));
  await changeMarker(server, (found) => (found?.migrating ? { ...found, migrating: undefined } : found));
}

/** Refuses a format that shuts this one out. Unless the store is read-only, marks a new one and migrates an old one. */
export async function prepareStore(server: Server, location: string, mayCreate: boolean): Promise<void> {
  const marker = await readMarker(server);
  if (marker && !(marker.format > 0 && (marker.compatibleFrom ?? 0) <= FORMAT)) {
    throw new MemoryError(
      "INCOMPATIBLE_STORE",
      `The store at ${location} has format ${marker.format}, which this release, of format ${FORMAT}, may not use. Upgrade @casemem/memory-redis.`,
    );
  }
  if (!marker && mayCreate) return migrate(server, { isNew: true });
  // The marker can be evicted while memories remain.
  if (!marker && !(await hasKeys(server))) {
    throw new MemoryError(
      "BAD_CONFIG",
      `Redis at ${location} holds no casemem store. Check the address, the database number and keyPrefix.`,
    );
  }
  if (server.settings.readOnly || isCurrent(marker)) return;
  await migrate(server).catch((error: unknown) => {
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
