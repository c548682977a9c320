import { randomInt } from "node:crypto";
import { CheckedEmbedder } from "../embedding/checked-embedder.js";
import { ScopeIndex } from "../recall/index/scope-index.js";
import { hasSearchableTerms } from "../recall/question.js";
import { Ranker } from "../recall/ranker.js";
import { Analyzer } from "../recall/text/analyzer.js";
import type {
  CheckedQuery,
  CheckedScan,
  MemoryWrite,
  StoreBackend,
  StoredEmbedding,
} from "../spi/backend.js";
import { type ErasureTarget, hasConditions, isTargeted } from "../spi/erasure.js";
import type { Memory } from "../spi/memory.js";
import { DEFAULT_TIMEOUT_MS, type StorageOptions } from "../spi/options.js";
import type {
  EntityKey,
  EntityWrite,
  Removal,
  RowRef,
  StoragePort,
  StoredRecord,
  WriteResult,
} from "../spi/port.js";
import { compareUtf8, toMemory } from "../spi/records.js";
import type { Capability } from "../spi/store.js";
import { clockOf } from "../validate/options.js";
import { browse } from "./browse.js";
import { checkDimensions } from "./dimensions.js";
import { IndexCache } from "./index-cache.js";
import { entitiesOf, pagesOf } from "./paging.js";
import { RankedQuery } from "./ranked-query.js";
import { listEntities, scan } from "./scan.js";

const ALWAYS: Capability[] = [
  "erase-domain",
  "erase-case",
  "erase-entity",
  "erase-by-id",
  "erase-tenant",
  "complete-erasure",
  "read-your-writes",
  "caller-ids",
  "expiry",
  "keyword-search",
  "scan",
  "list",
  "purge",
];

/** Below 10^14, the most that Lua prints exactly. */
const newStamp = (): number => randomInt(1, 2 ** 46);

function groupByEntity(writes: MemoryWrite[]): EntityWrite[] {
  const groups = new Map<string, EntityWrite>();
  let group: EntityWrite | undefined;
  for (const write of writes) {
    const { tenantId, entityId } = write;
    if (group?.tenantId !== tenantId || group.entityId !== entityId) {
      const key = `${tenantId}\0${entityId}`;
      group = groups.get(key) ?? { tenantId, entityId, writes: [] };
      groups.set(key, group);
    }
    group.writes.push(write);
  }
  return [...groups.values()];
}

function removalOf({ domain, caseId, memoryId }: ErasureTarget): Removal {
  if (memoryId !== undefined) return { by: "id", memoryId };
  if (domain === undefined) return { by: "entity" };
  return caseId === undefined ? { by: "domain", domain } : { by: "case", domain, caseId };
}

/** Derives everything a store does from a storage port, so that every port answers alike. */
export function storageBackend(port: StoragePort, options: StorageOptions): StoreBackend {
  const now = clockOf(options);
  const analyzer = new Analyzer(options.language);
  const ranker = new Ranker(analyzer, { ...options.ranking });
  const embedder =
    options.embedder && !port.search
      ? new CheckedEmbedder(options.embedder, options.timeoutMs ?? DEFAULT_TIMEOUT_MS)
      : undefined;
  const cache = new IndexCache(
    { port, newIndex: () => new ScopeIndex(analyzer, embedder?.id), withVectors: embedder !== undefined },
    options.indexCache,
  );

  const capabilities = [...ALWAYS];
  if (port.durable) capabilities.push("durable");
  if (port.scrub) capabilities.push("scrub");
  if (!port.search) capabilities.push("explain", "loose-match");
  if (port.readFacts && port.removeFact) capabilities.push("history");
  if (embedder) capabilities.push("semantic-search");

  async function checkVectors(entities: EntityWrite[]): Promise<void> {
    const all: StoredEmbedding[] = [];
    for (const { writes } of entities) {
      const embeddings = writes.flatMap(({ embedding }) => embedding ?? []);
      await checkDimensions(port, writes[0] as MemoryWrite, embeddings);
      all.push(...embeddings);
    }
    embedder?.admit(all);
  }

  async function write(writes: MemoryWrite[]): Promise<string[]> {
    const entities = groupByEntity(writes);
    if (writes.some(({ embedding }) => embedding)) await checkVectors(entities);
    const stamp = newStamp();
    const results = await port.write(entities, stamp);
    for (const [i, entity] of entities.entries()) cache.noteWrite(entity, results[i] as WriteResult, stamp);
    return writes.map(({ memoryId }) => memoryId);
  }

  async function query(request: CheckedQuery): Promise<Memory[]> {
    const { question } = request;
    if (question === undefined) return browse(port, request, now());
    if (port.search) {
      const found = await port.search({ ...request, question }, now());
      return found.map((record) => ({ ...toMemory(record), score: record.score }));
    }
    if (!hasSearchableTerms(question)) return [];
    if (!analyzer.isLoaded) await analyzer.load();
    const vector = embedder && (await embedder.embed([question], "query"))[0]?.vector;
    return new RankedQuery(
      { port, ranker, cache },
      { query: { ...request, question }, vector, now: now() },
    ).run();
  }

  async function remove(entity: EntityKey, removal: Removal): Promise<number> {
    const result = await port.remove(entity, removal, newStamp());
    cache.noteRemoval(entity, removal, result);
    return result.count;
  }

  async function purge(entity: EntityKey, target: ErasureTarget, at: number): Promise<number> {
    const { domain, caseId, memoryId } = target;
    const rows: RowRef[] = [];
    for await (const page of pagesOf(port, {
      ...entity,
      domain,
      caseId,
      memoryId,
      afterSeq: 0,
      includeEmbeddings: false,
    })) {
      for (const row of page) if (isTargeted(target, row, at)) rows.push({ seq: row.seq, stamp: row.stamp });
    }
    return rows.length === 0 ? 0 : remove(entity, { by: "rows", rows });
  }

  async function erase(target: ErasureTarget): Promise<number> {
    const { tenantId, entityId, domain, factId } = target;
    if (factId !== undefined && entityId !== undefined && domain !== undefined && port.removeFact) {
      const scope = { tenantId, entityId, domain };
      const result = await port.removeFact(scope, factId, newStamp());
      cache.noteRemoval(scope, { by: "rows", rows: [] }, result);
      return result.count;
    }
    // A port removes by id in any domain, so an id within one is looked up like a condition.
    const conditional =
      hasConditions(target) || (target.memoryId !== undefined && target.domain !== undefined);
    const wholeTenant = !conditional && target.entityId === undefined;
    if (conditional || wholeTenant) await port.settle?.({ tenantId, entityId: target.entityId });
    let count = 0;
    if (wholeTenant && port.removeTenant) {
      count = await port.removeTenant(tenantId);
    } else {
      const at = now();
      for await (const entityId of entitiesOf(port, target)) {
        const entity = { tenantId, entityId };
        count += await (conditional ? purge(entity, target, at) : remove(entity, removalOf(target)));
      }
    }
    if (wholeTenant) cache.clear(tenantId);
    return count;
  }

  async function reembed(
    request: { tenantId: string; entityId?: string },
    using: CheckedEmbedder,
  ): Promise<number> {
    let count = 0;
    for await (const entityId of entitiesOf(port, request)) {
      const entity = { tenantId: request.tenantId, entityId };
      let checked = false;
      for await (const page of pagesOf(port, { ...entity, afterSeq: 0, includeEmbeddings: true }, 64)) {
        const stale = page.filter((row) => row.embedding?.id !== using.id);
        if (stale.length === 0) continue;
        const embeddings = await using.embed(
          stale.map((row) => row.text),
          "document",
        );
        if (!checked) await checkDimensions(port, stale[0] as StoredRecord, embeddings);
        checked = true;
        using.admit(embeddings);
        const rows = embeddings.map((embedding, i) => {
          const { seq, stamp } = stale[i] as RowRef;
          return { seq, stamp, embedding };
        });
        count += await port.setEmbeddings(entity, rows, newStamp());
      }
    }
    return count;
  }

  return {
    name: port.name,
    location: port.location,
    capabilities,
    atomicWrites: true,
    prepare: embedder && ((writes) => embedder.complete(writes)),
    write,
    query,
    erase,
    scan: (request: CheckedScan) => scan(port, request, now()),
    listTenants: async () => (await port.listTenants()).toSorted(compareUtf8),
    listEntities: (request) => listEntities(port, request),
    reembed: embedder && ((request) => reembed(request, embedder)),
    scrub: port.scrub?.bind(port),
    diagnose: port.diagnose?.bind(port),
    async close() {
      cache.clear();
      await port.close?.();
    },
  };
}
