import type { EntityKey } from "@casemem/core";
import { ENTER, INDEX_TYPE, LEAVE, MEMBERS } from "./scripts/directory.js";
import type { Server } from "./server.js";

// A tenant's directory is a sorted set of `<entity id>\0<token>`. In a cluster it cannot change together
// with an entity, so it errs on the side of listing:
//
// 1. A writer claims the entity by putting a new token in its hash, enters that token in the directory,
//    and may add the first memory only while the hash still holds the token.
// 2. An erasure removes the hash, and with it the token, for good. Then it removes the member.
//
// So an entity with memories always has its member, wherever a process dies, and a member whose token
// is not in the hash can never matter again: anyone may remove it.

/** Stands in for the token of an entity whose hash was evicted. */
const LOST = "lost";

type IndexType = [type: string, stamp?: string | null, token?: string | null];

export async function currentToken(server: Server, entity: EntityKey): Promise<string | undefined> {
  const [hash, index] = server.keys.entity(entity);
  const [type, , token] = await server.read<IndexType>(INDEX_TYPE, [index], []);
  return (
    token ??
    (await server.command<string | null>("HGET", hash, "token")) ??
    (type === "none" ? undefined : LOST)
  );
}

export async function hasMemories(server: Server, entity: EntityKey): Promise<boolean> {
  const [hash, index] = server.keys.entity(entity);
  const [type, stamp] = await server.read<IndexType>(INDEX_TYPE, [index], []);
  return type === "zset" || Boolean(stamp) || (await server.command("HEXISTS", hash, "stamp")) === 1;
}

export async function enter(server: Server, entity: EntityKey, token: string): Promise<void> {
  await server.mutate(ENTER, server.keys.directory(entity.tenantId), [entity.entityId, token], {
    replicated: true,
  });
}

/** Resolves to the tokens that the entity still has in the directory. */
export async function leave(server: Server, entity: EntityKey, tokens: string[]): Promise<string[]> {
  const rest = await server.mutate<string[]>(
    LEAVE,
    server.keys.directory(entity.tenantId),
    [entity.entityId, server.settings.minReplicas > 0 ? "wait" : "", ...tokens],
    { replicated: true },
  );
  return rest.map((member) => member.slice(member.indexOf("\0") + 1));
}

/** Removes an erased entity's member, and any that an interrupted call left. */
export async function sweep(server: Server, entity: EntityKey, erasedToken: string | null): Promise<void> {
  const rest = await leave(server, entity, erasedToken === null ? [] : [erasedToken]);
  if (rest.length === 0) return;
  // Read after the members, so that a claim made in between is not taken for a dead one.
  const live = await currentToken(server, entity);
  await leave(
    server,
    entity,
    rest.filter((token) => token !== live),
  );
}

async function membersFrom(server: Server, tenantId: string, from: string, limit: number): Promise<string[]> {
  const [directory] = server.keys.directory(tenantId);
  return server.read(MEMBERS, [directory], [from, `${limit}`]);
}

export async function isMember(server: Server, entity: EntityKey, token: string): Promise<boolean> {
  const member = `${entity.entityId}\0${token}`;
  return (await membersFrom(server, entity.tenantId, `[${member}`, 1))[0] === member;
}

/** The next ids in the directory, whether or not they have memories. Empty at its end. */
export async function members(
  server: Server,
  tenantId: string,
  after?: string,
  limit = 1000,
): Promise<string[]> {
  const from = after === undefined ? "-" : `[${after}\x01`;
  const found = await membersFrom(server, tenantId, from, limit);
  return [...new Set(found.map((member) => member.slice(0, member.indexOf("\0"))))];
}
