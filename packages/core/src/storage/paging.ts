import type { PageRequest, StoragePort, StoredRecord } from "../spi/port.js";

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
