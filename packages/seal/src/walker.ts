import { compareUtf8, type StoragePort, type StoredRecord, type WalkRequest } from "@casemem/core";
import type { Calls } from "./calls.js";
import type { Directory, Entry } from "./directory.js";
import type { EntitySeal } from "./entity-seal.js";

type Walk = Required<StoragePort>["walk"];
type Page = Awaited<ReturnType<Walk>> & { rowsRead?: number };

const MOST_ENTITIES = 500;
/** As the `seq` of a position: past all of that entity's rows. */
const END = Number.MAX_SAFE_INTEGER;

function selectorOf(seal: EntitySeal, request: WalkRequest): (row: StoredRecord) => boolean {
  const names = seal.locate(request);
  return (row) =>
    (["domain", "caseId", "memoryId"] as const).every((id) => (names[id] ?? row[id]) === row[id]);
}

/**
 * Walks a tenant in the order of its entities' ids, though the store has them in the order of their handles. So a
 * page is either several whole entities, sorted here, or a part of one.
 */
export class Walker {
  readonly #walk: Walk;
  readonly #calls: Calls;
  readonly #directory: Directory;
  /** How many entities a page is expected to have room for, going by the last pages. */
  #span = 32;

  constructor(walk: Walk, calls: Calls, directory: Directory) {
    this.#walk = walk;
    this.#calls = calls;
    this.#directory = directory;
  }

  async walk(request: WalkRequest): Promise<Page> {
    const { tenantId, entityIds, after, limit } = request;
    if (entityIds?.length === 1) {
      const entityId = entityIds[0] as string;
      const order = after ? compareUtf8(entityId, after.entityId) : 1;
      return order < 0 ? { records: [] } : this.#partOf(request, entityId, order > 0 ? 0 : (after?.seq ?? 0));
    }
    if (after && after.seq !== END && entityIds?.includes(after.entityId) !== false) {
      const page = await this.#partOf(request, after.entityId, after.seq);
      return { next: { entityId: after.entityId, seq: END }, ...page };
    }
    const span = this.#span;
    const coming = await this.#directory.following(tenantId, {
      entityIds,
      after: after?.entityId,
      limit: span + 1,
    });
    for (let count = Math.min(span, coming.length); count > 0; ) {
      const entries = coming.slice(0, count);
      const { entityId } = entries.at(-1) as Entry;
      const page =
        count > 1 ? await this.#wholeOf(request, entries) : await this.#partOf(request, entityId, 0);
      if (!page) {
        count = Math.ceil(count / 4);
        this.#span = count;
        continue;
      }
      const { records, next, rowsRead = records.length } = page;
      if (count === span && rowsRead < limit / 2) this.#span = Math.min(2 * count, MOST_ENTITIES);
      return { records, next: next ?? (coming.length > count ? { entityId, seq: END } : undefined) };
    }
    return { records: [] };
  }

  /** It has `next` only if the entity may have more. */
  #partOf(request: WalkRequest, entityId: string, seq: number): Promise<Page> {
    return this.#calls.read<Page>({ tenantId: request.tenantId, entityId }, { records: [] }, async (seal) => {
      const { entityId: handle, ...located } = seal.locate(request);
      const { records, next } = await this.#walk({
        ...{ ...located, entityIds: [handle], withoutText: false },
        after: { entityId: handle, seq },
      });
      return {
        records: records.map((record) => seal.openRecord(record, entityId)),
        ...(next && { next: { entityId, seq: next.seq } }),
      };
    });
  }

  /** Nothing if they do not fit in one page. Each entity has its own names for a domain or a case, so all are read. */
  async #wholeOf(request: WalkRequest, entries: Entry[]): Promise<Page | undefined> {
    const { tenantId, limit, includeEmbeddings, withoutRestricted, due } = request;
    const entityIds = entries.map(({ handle }) => handle).sort();
    const stored = await this.#walk({
      tenantId,
      entityIds,
      limit,
      includeEmbeddings,
      withoutRestricted,
      due,
    });
    if (stored.next) return undefined;
    const rowsOf = new Map(entityIds.map((handle): [string, StoredRecord[]] => [handle, []]));
    for (const row of stored.records) rowsOf.get(row.entityId)?.push(row);
    const seals = await this.#directory.sealsOf(entityIds.filter((handle) => rowsOf.get(handle)?.length));
    const records = entries.flatMap(({ entityId, handle }) => {
      const seal = seals.get(handle);
      if (!seal) return [];
      const rows = (rowsOf.get(handle) ?? []).filter(selectorOf(seal, request));
      return rows.map((row) => seal.openRecord(row, entityId));
    });
    return { records, rowsRead: stored.records.length };
  }
}
