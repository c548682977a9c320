import { hash } from "node:crypto";
import { compareUtf8, type EntityKey } from "@casemem/core";
import { mapPipelined } from "./concurrency.js";
import { currentToken, enter, hasMemories, isMember, leave, members } from "./directory.js";
import { changeMarker, readMarker } from "./marker.js";
import { migrate } from "./migrate.js";
import { infoIfAllowed, type Server } from "./server.js";

/** Lists from the directories, and mends them from the keys after any event that can lose a member. */
export class Listing {
  readonly #server: Server;
  /** By tenant: entities that a read-only store found unlisted and could not enter. */
  readonly #unlisted = new Map<string, Set<string>>();
  #checked: string | undefined;

  constructor(server: Server) {
    this.#server = server;
  }

  async entities(tenantId: string, { after, limit }: { after?: string; limit: number }): Promise<string[]> {
    const found: string[] = [];
    while (found.length < limit) {
      const ids = await this.candidates(tenantId, after, limit - found.length);
      if (ids.length === 0) break;
      const alive = await mapPipelined(ids, (entityId) => hasMemories(this.#server, { tenantId, entityId }));
      found.push(...ids.filter((_id, i) => alive[i]));
      after = ids.at(-1);
    }
    return found;
  }

  /** Up to `limit` of the next ids, among them every entity that has memories. Empty at the end. */
  async candidates(tenantId: string, after: string | undefined, limit: number): Promise<string[]> {
    if (after === undefined) await this.#mendAfterLosses();
    let listed = await members(this.#server, tenantId, after, limit);
    if (after === undefined && listed.length === 0) {
      await this.#mend(tenantId);
      listed = await members(this.#server, tenantId, after, limit);
    }
    const unlisted = [...(this.#unlisted.get(tenantId) ?? [])].filter(
      (id) => after === undefined || compareUtf8(id, after) > 0,
    );
    if (unlisted.length === 0) return listed;
    return [...new Set([...listed, ...unlisted])].sort(compareUtf8).slice(0, listed.length || limit);
  }

  async tenants(): Promise<string[]> {
    const server = this.#server;
    const sure = new Set<string>();
    const possible = new Set<string>();
    for await (const keys of server.scan(server.keys.pattern())) {
      for (const key of keys) {
        const owner = server.keys.parse(key);
        // Only an entity with memories has an index.
        if (owner) (key.endsWith(":memories") ? sure : possible).add(owner.tenantId);
      }
    }
    for (const tenantId of possible) {
      if (!sure.has(tenantId) && (await this.entities(tenantId, { limit: 1 })).length > 0) sure.add(tenantId);
    }
    return [...sure];
  }

  /** A restart, a failover or an eviction changes this fingerprint, and each can lose part of a directory. */
  async #mendAfterLosses(): Promise<void> {
    const server = this.#server;
    const nodes = await Promise.all(
      (await server.primaries()).map((send) => infoIfAllowed(send, "server", "stats", "replication")),
    );
    const states = nodes.map((node) => node && `${node.run_id} ${node.master_replid} ${node.evicted_keys}`);
    const fingerprint = hash("sha256", states.sort().join(), "base64url");
    if (fingerprint === this.#checked) return;
    // Without INFO nothing shows a loss, so each store compares once.
    if (nodes.includes(undefined)) await this.#mend();
    else if (fingerprint !== (await readMarker(server))?.checked) {
      // The restart may have loaded a backup of an earlier format.
      if (!server.settings.readOnly) await migrate(server);
      await this.#mend();
      if (!server.settings.readOnly)
        await changeMarker(server, (found) => found && { ...found, checked: fingerprint });
    }
    this.#checked = fingerprint;
  }

  async #mend(tenantId?: string): Promise<void> {
    const server = this.#server;
    for await (const keys of server.scan(server.keys.pattern(tenantId))) {
      await mapPipelined(keys, async (key) => {
        const owner = server.keys.parse(key);
        if (owner?.entityId !== undefined) await this.#ensureListed(owner as EntityKey);
      });
    }
  }

  async #ensureListed(entity: EntityKey): Promise<void> {
    const server = this.#server;
    const { tenantId, entityId } = entity;
    const token = await currentToken(server, entity);
    if (token === undefined) return;
    if (await isMember(server, entity, token)) return;
    if (server.settings.readOnly) {
      this.#unlisted.set(tenantId, (this.#unlisted.get(tenantId) ?? new Set<string>()).add(entityId));
      return;
    }
    await enter(server, entity, token);
    if ((await currentToken(server, entity)) !== token) await leave(server, entity, [token]);
  }
}
