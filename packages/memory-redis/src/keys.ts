import type { EntityKey } from "@casemem/core";

/** Percent-encodes all that could mean something in a hash tag, a pattern or a key's own structure. */
function encodeId(id: string): string {
  if (/^[\w.-]*$/.test(id)) return id;
  return encodeURIComponent(id).replace(
    /[!'()*~]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`,
  );
}

const ID = String.raw`((?:[\w.-]|%[0-9A-F]{2})+)`;
const KEY = new RegExp(String.raw`^\{${ID}(?:\}:entities|:${ID}\}:(?:memories|index))$`);
const SAFEGUARD_KEY = new RegExp(String.raw`^\{${ID}:${ID}\}:(?:holds|tickets)$`);

export type Safeguard = "holds" | "tickets";

/** The names of a store's keys. */
export class Keys {
  /** Marks the place as a casemem store, and holds its format. It names no tenant or entity. */
  readonly marker: string;
  readonly #start: string;

  constructor(prefix: string) {
    this.#start = `${prefix}casemem:`;
    this.marker = `${this.#start}store`;
  }

  /** What each of an entity's keys starts with. */
  stem({ tenantId, entityId }: EntityKey): string {
    return `${this.#start}{${encodeId(tenantId)}:${encodeId(entityId)}}`;
  }

  entity(entity: EntityKey): [memories: string, index: string] {
    const stem = this.stem(entity);
    return [`${stem}:memories`, `${stem}:index`];
  }

  safeguard(entity: EntityKey, kind: Safeguard): string {
    return `${this.stem(entity)}:${kind}`;
  }

  directory(tenantId: string): string {
    return `${this.#start}{${encodeId(tenantId)}}:entities`;
  }

  /** For SCAN: the keys of one tenant's entities, or every key of every tenant. */
  pattern(tenantId?: string): string {
    const start = this.#start.replace(/[\\*?[\]]/g, "\\$&");
    return `${start}{${tenantId === undefined ? "" : `${encodeId(tenantId)}:`}*`;
  }

  /** Whose key of memories this is. A directory has no `entityId`. */
  parse(key: string): { tenantId: string; entityId?: string } | undefined {
    return this.#owner(key, KEY);
  }

  /** Whose key of holds or tickets this is. Those can exist without memories. */
  parseSafeguard(key: string): EntityKey | undefined {
    return this.#owner(key, SAFEGUARD_KEY) as EntityKey | undefined;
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
