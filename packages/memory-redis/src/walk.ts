import {
  compareUtf8,
  type EntityVersion,
  type Pool,
  type StoragePort,
  type StoredRecord,
  type WalkPosition,
  type WalkRequest,
} from "@casemem/core";
import type { Listing } from "./listing.js";
import { decodeSeqs, inOrder } from "./reads.js";
import { decodeRow, decodeSeq, encodeSeq } from "./records.js";
import type { Script } from "./scripts/common.js";
import { COUNT, ROWS_OF_ENTITIES, SURVEY } from "./scripts/entities.js";
import type { Server } from "./server.js";

type Text = string | null;
type RowsReply = [stoppedAt: string, seqs: string, records: string[], links: Text[], vectors: Text[]] | null;
type Page = Awaited<ReturnType<NonNullable<StoragePort["walk"]>>>;

interface Surveyed {
  entityId: string;
  version: EntityVersion;
  count: number;
  /** As `leastOf` gives them. Empty where they are not known. */
  least: number[];
}

/** Either holds the server for some milliseconds. */
const ENTITIES_PER_SCRIPT = 1_000;
const ROWS_PER_SCRIPT = 4_000;
/** Fewer, since writes wait behind each step of a purge. */
const ENTITIES_PER_STEP = 250;

/** The seq of a position after all of its entity's rows. */
const END = Number.MAX_SAFE_INTEGER;

function mayBeDue({ least }: Surveyed, due: WalkRequest["due"] = {}): boolean {
  const [expiresAt = -Infinity, createdAt = -Infinity, storedAt = -Infinity, importance = -Infinity] = least;
  return (
    expiresAt <= (due.expiredAt ?? Infinity) &&
    createdAt < (due.createdBefore ?? Infinity) &&
    storedAt < (due.storedBefore ?? Infinity) &&
    importance < (due.importanceBelow ?? Infinity)
  );
}

/** Reads many of a tenant's entities at a time, with one script for each node. */
export class Walker {
  readonly #server: Server;
  readonly #listing: Listing;

  constructor(server: Server, listing: Listing) {
    this.#server = server;
    this.#listing = listing;
  }

  async versions(
    tenantId: string,
    { entityIds, after, limit }: { entityIds?: readonly string[]; after?: string; limit: number },
  ): Promise<Pick<Surveyed, "entityId" | "version">[]> {
    const named = entityIds?.toSorted(compareUtf8);
    const found: Surveyed[] = [];
    while (found.length < limit) {
      const ids = await this.#ids(
        tenantId,
        named,
        after,
        Math.min(limit - found.length, ENTITIES_PER_SCRIPT),
      );
      if (ids.length === 0) break;
      found.push(...(await this.#survey(tenantId, ids)));
      after = ids.at(-1);
    }
    return found.map(({ entityId, version }) => ({ entityId, version }));
  }

  async count({ tenantId, entityIds, domains }: Pool, most: number): Promise<number> {
    const named = entityIds === "all" ? undefined : entityIds.toSorted(compareUtf8);
    const starts = domains === "all" ? [inOrder()] : domains.map(inOrder);
    const perScript = Math.ceil(ENTITIES_PER_SCRIPT / starts.length);
    let count = 0;
    for (let after: string | undefined; count <= most; ) {
      const ids = await this.#ids(tenantId, named, after, perScript);
      if (ids.length === 0) break;
      const replies = await this.#onAll<number | null>(COUNT, tenantId, ids, [`${starts.length}`, ...starts]);
      for (const each of replies.values()) count += each ?? 0;
      after = ids.at(-1);
    }
    return count;
  }

  /** Looks at twice as many rows each time that it finds none, so a page costs little whether matches are common or rare. */
  async walk(request: WalkRequest): Promise<Page> {
    let { after } = request;
    for (let reach = request.limit; ; reach *= 2) {
      reach = Math.min(reach, ROWS_PER_SCRIPT);
      const { records, next } = await this.#step({ ...request, after }, reach);
      if (records.length > request.limit) {
        const { entityId, seq } = records[request.limit - 1] as StoredRecord;
        return { records: records.slice(0, request.limit), next: { entityId, seq } };
      }
      if (!next || (next.seq === END && next.entityId === request.entityIds?.at(-1))) return { records };
      if (records.length > 0) return { records, next };
      after = next;
    }
  }

  /** Looks at the next `reach` rows or so. */
  async #step(request: WalkRequest, reach: number): Promise<Page> {
    const { tenantId, entityIds, after, due } = request;
    const ids = await this.#ids(
      tenantId,
      entityIds,
      after?.entityId,
      Math.min(Math.ceil(reach / 4), ENTITIES_PER_STEP),
    );
    if (after && after.seq !== END) ids.unshift(after.entityId);
    if (ids.length === 0) return { records: [] };
    if (ids.length === 1 && !due) return this.#read(request, ids, reach, ids[0] as string);

    // The counts say which entities fill the page, so that no node reads rows which lie beyond it.
    const chosen: string[] = [];
    let rows = 0;
    for (const entity of await this.#survey(tenantId, ids)) {
      if (!mayBeDue(entity, due)) continue;
      chosen.push(entity.entityId);
      rows += request.memoryId === undefined ? entity.count : 1;
      if (rows >= reach) return this.#read(request, chosen, reach, entity.entityId);
    }
    return this.#read(request, chosen, reach, ids.at(-1) as string);
  }

  /** If it reads all of `ids`, the walk goes on after the entity `last`. */
  async #read(request: WalkRequest, ids: string[], reach: number, last: string): Promise<Page> {
    const { tenantId, after, due = {} } = request;
    const startOf = (entityId: string): WalkPosition =>
      entityId === after?.entityId ? after : { entityId, seq: 0 };
    const args = [
      ...[reach, inOrder(request.domain), request.caseId, request.memoryId],
      ...[request.includeEmbeddings ? "vectors" : "", request.withoutText ? "no text" : ""],
      ...[due.expiredAt, due.createdBefore, due.storedBefore, due.importanceBelow],
      request.withoutRestricted ? "unrestricted" : "",
    ].map((value) => `${value ?? ""}`);
    const replies = await this.#onEachNode<RowsReply>(ROWS_OF_ENTITIES, tenantId, ids, args, (entityId) =>
      encodeSeq(startOf(entityId).seq),
    );
    const records: StoredRecord[] = [];
    for (const entityId of ids) {
      const reply = replies.get(entityId);
      if (reply === undefined) return { records, next: startOf(entityId) };
      if (reply === null) continue;
      const [stoppedAt, seqs, found, links, vectors] = reply;
      const entity = { tenantId, entityId };
      for (const [i, seq] of decodeSeqs(seqs).entries())
        records.push(
          decodeRow(entity, seq, { record: found[i] as string, link: links[i], vector: vectors[i] }),
        );
      if (stoppedAt !== "") return { records, next: { entityId, seq: decodeSeq(stoppedAt) } };
    }
    return { records, next: { entityId: last, seq: END } };
  }

  async #ids(
    tenantId: string,
    named: readonly string[] | undefined,
    after: string | undefined,
    limit: number,
  ): Promise<string[]> {
    if (!named) return this.#listing.candidates(tenantId, after, limit);
    return named.filter((id) => after === undefined || compareUtf8(id, after) > 0).slice(0, limit);
  }

  /** Those of `ids` that have memories, in order. */
  async #survey(tenantId: string, ids: string[]): Promise<Surveyed[]> {
    const replies = await this.#onAll<Text>(SURVEY, tenantId, ids);
    return ids.flatMap((entityId) => {
      const numbers = replies.get(entityId)?.split(" ").map(Number);
      if (!numbers) return [];
      const [stamp, epoch, count] = numbers as [number, number, number];
      return { entityId, version: { stamp, epoch }, count, least: numbers.slice(3) };
    });
  }

  /** As `#onEachNode`, again and again until no entity is left out. */
  async #onAll<Reply>(
    script: Script,
    tenantId: string,
    ids: string[],
    args?: string[],
  ): Promise<Map<string, Reply>> {
    const replies = new Map<string, Reply>();
    for (let left = ids; left.length > 0; left = left.filter((id) => !replies.has(id)))
      for (const [id, reply] of await this.#onEachNode<Reply>(script, tenantId, left, args))
        replies.set(id, reply);
    return replies;
  }

  /** By entity. A script may leave out the last of its node's entities, but never the first. */
  async #onEachNode<Reply>(
    script: Script,
    tenantId: string,
    ids: string[],
    args: string[] = [],
    argumentFor: (entityId: string) => string = () => "",
  ): Promise<Map<string, Reply>> {
    const server = this.#server;
    const entities = ids.map((entityId) => ({
      tenantId,
      entityId,
      key: server.keys.stem({ tenantId, entityId }),
    }));
    const replies = new Map<string, Reply>();
    const reads = (await server.byNode(entities)).map(async (group) => {
      const all = args.slice();
      for (const { key, entityId } of group) all.push(key, argumentFor(entityId));
      const results = await server.read<Reply[]>(script, server.keys.entity(group[0]), all);
      for (const [i, result] of results.entries()) replies.set(group[i]?.entityId as string, result);
    });
    await Promise.all(reads);
    return replies;
  }
}
