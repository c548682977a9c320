import type { EntityKey, PageRequest, StoragePort, StoredRecord } from "../spi/port.js";

export const PAGE_ROWS = 500;

/** An entity's rows in write order, a page at a time. */
export async function* pagesOf(
  port: StoragePort,
  request: Omit<PageRequest, "limit">,
  limit: number = PAGE_ROWS,
): AsyncGenerator<StoredRecord[]> {
  let { afterSeq } = request;
  for (;;) {
    const rows = await port.page({ ...request, afterSeq, limit });
    const last = rows.at(-1);
    if (last) yield rows;
    if (!last || rows.length < limit) return;
    afterSeq = last.seq;
  }
}

const ROWS_AT_ONCE = 64;

/** The entity's rows among `seqs`, with a round trip for each run of numbers that lie together. */
export async function* rowsAt(
  port: StoragePort,
  { tenantId, entityId }: EntityKey,
  seqs: number[],
  includeEmbeddings: boolean,
): AsyncGenerator<StoredRecord[]> {
  const ascending = seqs.toSorted((a, b) => a - b);
  for (let start = 0, end = 0; start < ascending.length; start = end) {
    const first = ascending[start] as number;
    while ((ascending[end] ?? Infinity) < first + ROWS_AT_ONCE) end++;
    const wanted = ascending.slice(start, end);
    const limit = (wanted.at(-1) as number) - first + 1;
    const rows = await port.page({ tenantId, entityId, afterSeq: first - 1, limit, includeEmbeddings });
    yield rows.filter(({ seq }) => wanted.includes(seq));
  }
}

/** The one entity named, or else the tenant's entities that sort after `after`. */
export async function* entitiesOf(
  port: StoragePort,
  { tenantId, entityId }: { tenantId: string; entityId?: string },
  after?: string,
): AsyncGenerator<string> {
  if (entityId !== undefined) return yield entityId;
  const limit = 100;
  for (let last = after; ; ) {
    const entityIds = await port.listEntities(tenantId, { after: last, limit });
    yield* entityIds;
    if (entityIds.length < limit) return;
    last = entityIds.at(-1);
  }
}
