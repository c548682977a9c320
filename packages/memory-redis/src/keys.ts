import type { EntityKey } from "@casemem/core";
import { entityDigest } from "@casemem/core/internal";
import keySlot from "cluster-key-slot";

/** Percent-encodes all that could mean something in a hash tag, a pattern or a key's own structure. */
function encodeId(id: string): string {
  if (/^[\w.-]*$/.test(id)) return id;
  return encodeURIComponent(id).replace(
    /[!'()*~]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`,
  );
}

const ID = String.raw`((?:[\w.-]|%[0-9A-F]{2})+)`;
// These match the keys of earlier formats too.
const KEY = new RegExp(
  String.raw`^\{${ID}(?:\}:(?:directory|entities)|:${ID}\}:(?:records|memories|index))$`,
);
const SAFEGUARD_KEY = new RegExp(String.raw`^\{${ID}:${ID}\}:(?:holds|tickets)$`);
const TICKETS_KEY = new RegExp(String.raw`^(?:\{\w+\})?tickets:\{${ID}:[0-9a-f]+\}$`);

/** The names of a store's keys. */
export class Keys {
  /** Marks the keys as a casemem store, and holds its format. It names no tenant or entity. */
  readonly marker: string;
  /** Tells which tenants may have holds. */
  readonly holders: string;
  readonly #start: string;
  /** In a cluster: by slot, a hash tag that leads to it. It is filled as far as it has been needed. */
  readonly #tags: Map<number, string> | undefined;
  #tagsTried = 0;

  constructor(prefix: string, cluster = false) {
    this.#start = `${prefix}casemem:`;
    this.marker = `${this.#start}store`;
    this.holders = `${this.#start}holders`;
    this.#tags = cluster ? new Map() : undefined;
  }

  /** What each of an entity's keys starts with, but for that of its tickets. */
  stem({ tenantId, entityId }: EntityKey): string {
    return `${this.#start}{${encodeId(tenantId)}:${encodeId(entityId)}}`;
  }

  entity(entity: EntityKey): [hash: string, index: string] {
    const stem = this.stem(entity);
    return [`${stem}:records`, `${stem}:memories`];
  }

  holds(entity: EntityKey): string {
    return `${this.stem(entity)}:holds`;
  }

  /** It does not name the entity, so in a cluster it needs another hash tag to share the entity's slot. */
  tickets(entity: EntityKey): string {
    const tag = this.#tags ? this.#tagOf(keySlot(this.stem(entity)), this.#tags) : "";
    return `${this.#start}${tag}tickets:{${encodeId(entity.tenantId)}:${entityDigest(entity)}}`;
  }

  /** The tenant's directory, and the name that it had in formats 1 and 2. */
  directory(tenantId: string): [directory: string, former: string] {
    const stem = `${this.#start}{${encodeId(tenantId)}}`;
    return [`${stem}:directory`, `${stem}:entities`];
  }

  /** For SCAN: the keys of one tenant's entities with their tickets, or else the keys of every tenant. */
  pattern(tenantId?: string): string {
    const start = this.#start.replace(/[\\*?[\]]/g, "\\$&");
    return tenantId === undefined ? `${start}{*` : `${start}*{${encodeId(tenantId)}:*`;
  }

  /** Whose key of memories this is. A directory has no `entityId`. */
  parse(key: string): { tenantId: string; entityId?: string } | undefined {
    return this.#owner(key, KEY);
  }

  /** Whose key of holds, or of tickets of format 2, this is. Those can exist without memories. */
  parseSafeguard(key: string): EntityKey | undefined {
    return this.#owner(key, SAFEGUARD_KEY) as EntityKey | undefined;
  }

  /** In this format or in format 2. */
  isTicketsOf(tenantId: string, key: string): boolean {
    return this.#owner(key, key.endsWith(":tickets") ? SAFEGUARD_KEY : TICKETS_KEY)?.tenantId === tenantId;
  }

  /** Tries the same tags in the same order in every process. */
  #tagOf(slot: number, tags: Map<number, string>): string {
    while (!tags.has(slot)) {
      const tag = `{${(this.#tagsTried++).toString(36)}}`;
      const reached = keySlot(this.#start + tag);
      if (!tags.has(reached)) tags.set(reached, tag);
    }
    return tags.get(slot) as string;
  }

  #owner(key: string, shape: RegExp): { tenantId: string; entityId?: string } | undefined {
    const match = key.startsWith(this.#start) ? shape.exec(key.slice(this.#start.length)) : null;
    if (!match) return undefined;
    return {
      tenantId: decodeURIComponent(match[1] as string),
      entityId: match[2] && decodeURIComponent(match[2]),
    };
  }

  /** Whether an argument in a log of commands, which keeps 128 bytes of each, may be a tenant's key. */
  mentionedIn(argument: string): boolean {
    return argument.includes(Buffer.from(`${this.#start}{`).toString("utf8", 0, 128));
  }
}
