import { CheckedEmbedder } from "../embedding/checked-embedder.js";
import { type Extras, ScopeIndex } from "../recall/index/scope-index.js";
import { analyzerNamed } from "../recall/languages/index.js";
import { hasSearchableTerms } from "../recall/question.js";
import { Ranker } from "../recall/ranker.js";
import { equalityFilter } from "../spi/attribute-filter.js";
import type { Backend, CheckedQuery, CheckedScan, MemoryWrite, StoredEmbedding } from "../spi/backend.js";
import type { Memory } from "../spi/memory.js";
import { type StorageOptions, warn } from "../spi/options.js";
import type { EntityWrite, StoragePort, WriteResult } from "../spi/port.js";
import { compareUtf8 } from "../spi/records.js";
import type { Capability } from "../spi/store.js";
import { newStamp } from "../spi/writes.js";
import { clockOf } from "../validate/options.js";
import { browse } from "./browse.js";
import { count } from "./count.js";
import { checkDimensions } from "./dimensions.js";
import { eraser } from "./erase.js";
import { Fence, withPortsTicket } from "./fence.js";
import { holdsIn } from "./holds.js";
import { IndexCache } from "./index-cache.js";
import { searchInPort } from "./port-search.js";
import { type Ranked, type Ranking, rankedQuery } from "./ranked-query.js";
import { listEntities, scan } from "./scan.js";
import { search } from "./search.js";
import { recordKeeper } from "./store-record.js";
import { embedWrites, reembed, storeNewVectors } from "./vector-upkeep.js";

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
  "search",
  "scan",
  "list",
  "purge",
];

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

/** Derives everything a store does from a storage port, so that every port answers alike. */
export function storageBackend(port: StoragePort, options: StorageOptions): Backend {
  const now = clockOf(options);
  const analyzer = options.language === undefined ? undefined : analyzerNamed(options.language);
  const minSimilarity = options.ranking?.minSimilarity ?? options.embedder?.minSimilarity;
  const ranker = new Ranker(analyzer, { ...options.ranking, minSimilarity });
  const embedder =
    options.embedder && !port.search ? new CheckedEmbedder(options.embedder, options) : undefined;
  const indexer = {
    port,
    newIndex: (extras: Extras) => new ScopeIndex(analyzer, embedder?.id, extras),
    withVectors: embedder !== undefined,
  };
  const cache = new IndexCache(indexer, options.indexCache, (message) => warn(options, message));

  const holds = holdsIn(port, cache);
  const fence = port.takeTickets && new Fence(port, now);

  const capabilities = [...ALWAYS];
  if (port.durable) capabilities.push("durable");
  if (port.scrub) capabilities.push("scrub");
  if (!port.search) capabilities.push("explain", "loose-match");
  if (port.readFacts && port.removeFact) capabilities.push("history");
  if (port.comparesStamps) capabilities.push("update");
  if (holds) capabilities.push("holds");
  if (holds && port.restricts) capabilities.push("restriction");
  if (fence) capabilities.push("fence");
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
    const entities = groupByEntity(writes.map(withPortsTicket));
    const hasVectors = writes.some(({ embedding }) => embedding);
    if (hasVectors) await checkVectors(entities);
    const stamp = newStamp();
    const results = await port
      .write(entities, stamp)
      .catch((error) => (fence ? fence.rethrow(writes, error) : Promise.reject(error)));
    for (const [i, entity] of entities.entries()) cache.noteWrite(entity, results[i] as WriteResult, stamp);
    if (hasVectors)
      for (const [i, entity] of entities.entries())
        await storeNewVectors(port, entity, results[i] as WriteResult);
    return writes.map(({ memoryId }) => memoryId);
  }

  async function rank(ranking: Ranking): Promise<Ranked> {
    const { question, gather } = ranking.query;
    if (question !== undefined && !gather && !hasSearchableTerms(question))
      return { found: [], memories: [] };
    return rankedQuery({ indexer, ranker, cache, embedder, clock: now }, ranking);
  }

  async function query(request: CheckedQuery): Promise<Memory[]> {
    const { tenantId, entityIds, domain, question, attributes } = request;
    if (question === undefined) return browse(port, request, now());
    if (port.search) return searchInPort(port as Required<StoragePort>, { ...request, question }, now());
    const pool = { tenantId, entityIds, domains: [domain] };
    return (await rank({ pool, query: request, filter: attributes && equalityFilter(attributes) })).memories;
  }

  return {
    name: port.name,
    location: port.location,
    capabilities,
    record: recordKeeper(port, options.readOnly),
    atomicWrites: true,
    purgesBesideWrites: true,
    prepare: embedder && ((writes) => embedWrites(port, embedder, writes)),
    write,
    query,
    search: (request) => search(request, async (ranking) => (await rank(ranking)).found),
    count: (selection) => count(port, selection, now()),
    read: async (ref) => (await port.page({ ...ref, afterSeq: 0, limit: 1, includeEmbeddings: true }))[0],
    erase: eraser(port, cache, now),
    ...holds,
    takeTickets: fence && ((request) => fence.take(request)),
    scan: (request: CheckedScan) => scan(port, request, now()),
    listTenants: async () => (await port.listTenants()).toSorted(compareUtf8),
    listEntities: (request) => listEntities(port, request),
    reembed:
      embedder &&
      ((request) => reembed(port, embedder, request).finally(() => cache.clear(request.tenantId))),
    scrub: port.scrub?.bind(port),
    async diagnose() {
      const own = await port.diagnose?.();
      const findings = [...(own?.findings ?? []), ...cache.findings()];
      return { ...own, ...(embedder && { embedderId: embedder.id }), findings };
    },
    async close() {
      cache.clear();
      await port.close?.();
    },
  };
}
