import { giveWay, WORK_SLICE_MS } from "../spi/give-way.js";
import type { EntityVersion, StoragePort, StoredRecord, WalkRequest } from "../spi/port.js";
import { compareUtf8 } from "../spi/records.js";
import type { Pool } from "../spi/search-index.js";
import { entitiesOf, PAGE_ROWS, pagesOf } from "./paging.js";

const VERSIONS_PER_PAGE = 5_000;
const TEXTLESS_ROWS_PER_PAGE = 2_000;

/** Returns a pause to await between pages, since a synchronous driver would otherwise never let other work run. */
export function pacer(): () => Promise<void> {
  let sliceEnd = performance.now() + WORK_SLICE_MS;
  return async () => {
    if (performance.now() < sliceEnd) return;
    await giveWay();
    sliceEnd = performance.now() + WORK_SLICE_MS;
  };
}

async function* entityByEntity(port: StoragePort, request: WalkRequest): AsyncGenerator<StoredRecord[]> {
  const { entityIds, after, limit, due: _due, withoutText: _withoutText, ...selection } = request;
  const { tenantId } = request;
  const pages = (entityId: string, afterSeq: number): AsyncGenerator<StoredRecord[]> =>
    pagesOf(port, { ...selection, entityId, afterSeq }, limit);
  if (after) yield* pages(after.entityId, after.seq);
  const rest = entityIds?.filter((entityId) => !after || compareUtf8(entityId, after.entityId) > 0);
  for await (const entityId of rest ?? entitiesOf(port, { tenantId }, after?.entityId))
    yield* pages(entityId, 0);
}

async function* pageByPage(
  port: Required<Pick<StoragePort, "walk">>,
  request: WalkRequest,
): AsyncGenerator<StoredRecord[]> {
  let { after } = request;
  do {
    const page = await port.walk({ ...request, after });
    yield page.records;
    after = page.next;
  } while (after);
}

/** A tenant's rows, by entity and then in write order, a page at a time. A page may be empty. */
export async function* walk(
  port: StoragePort,
  request: Omit<WalkRequest, "limit"> & { limit?: number },
): AsyncGenerator<StoredRecord[]> {
  const whole = {
    ...request,
    limit: request.limit ?? PAGE_ROWS,
    entityIds: request.entityIds?.toSorted(compareUtf8),
  };
  // One row by its id is what page() is quickest at.
  const isLookUp = whole.memoryId !== undefined && whole.entityIds?.length === 1;
  const pause = pacer();
  for await (const page of port.walk && !isLookUp
    ? pageByPage(port as Required<StoragePort>, whole)
    : entityByEntity(port, whole)) {
    yield page;
    await pause();
  }
}

/** A pool's rows without their text, as `walk` gives them. */
export async function* walkPool(
  port: StoragePort,
  { tenantId, entityIds, domains }: Pool,
  only: Pick<WalkRequest, "caseId" | "withoutRestricted">,
): AsyncGenerator<StoredRecord[]> {
  for await (const page of walk(port, {
    ...{ ...only, tenantId, limit: TEXTLESS_ROWS_PER_PAGE, includeEmbeddings: false, withoutText: true },
    entityIds: entityIds === "all" ? undefined : entityIds,
    domain: domains !== "all" && domains.length === 1 ? domains[0] : undefined,
  }))
    yield domains === "all" ? page : page.filter(({ domain }) => domains.includes(domain));
}

/** The version of each of the tenant's entities, or of those among `entityIds` that have one. */
export async function versionsOf(
  port: StoragePort,
  tenantId: string,
  entityIds?: readonly string[],
): Promise<Map<string, EntityVersion>> {
  const versions = new Map<string, EntityVersion>();
  const pause = pacer();
  if (!port.listVersions) {
    for await (const entityId of entityIds ?? entitiesOf(port, { tenantId })) {
      // A fetch of no rows gives the version, whatever the domain.
      const { version } = await port.fetch({ tenantId, entityId, domain: "any" }, []);
      if (version) versions.set(entityId, version);
      await pause();
    }
    return versions;
  }
  for (let after: string | undefined; ; await pause()) {
    const page = await port.listVersions(tenantId, { entityIds, after, limit: VERSIONS_PER_PAGE });
    for (const { entityId, version } of page) versions.set(entityId, version);
    if (page.length < VERSIONS_PER_PAGE) return versions;
    after = page.at(-1)?.entityId;
  }
}
