import { CheckedEmbedder } from "../embedding/checked-embedder.js";
import { type Extras, ScopeIndex } from "../recall/index/scope-index.js";
import { analyzerNamed } from "../recall/languages/index.js";
import { Ranker } from "../recall/ranker.js";
import type { Backend, CheckedScan, MemoryWrite, StoredEmbedding } from "../spi/backend.js";
import { type StorageOptions, warn } from "../spi/options.js";
import type { EntityWrite, StoragePort, WriteResult } from "../spi/port.js";
import { compareUtf8 } from "../spi/records.js";
import type { Capability } from "../spi/store.js";
import { RECEIVED } from "../spi/store-record.js";
import { newStamp } from "../spi/writes.js";
import { clockOf } from "../validate/options.js";
import { count } from "./count.js";
import { checkDimensions } from "./dimensions.js";
import { eraser } from "./erase.js";
import { Fence, withPortsTicket } from "./fence.js";
import { holdsIn } from "./holds.js";
import { IndexCache } from "./index-cache.js";
import { Sizes } from "./large/sizes.js";
import { TermUpkeep } from "./large/term-upkeep.js";
import { Questions } from "./questions.js";
import { listEntities, scan } from "./scan.js";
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
  const embedder = options.embedder && new CheckedEmbedder(options.embedder, options);
  const indexer = {
    port,
    newIndex: (extras: Extras) => new ScopeIndex(analyzer, embedder?.id, extras),
    withVectors: embedder !== undefined,
  };
  const onWarning = (message: string): void => warn(options, message);
  const sizes = new Sizes(port, options.indexCache?.maxBytes);
  const cache = new IndexCache(indexer, sizes, options.indexCache, onWarning);
  const upkeep =
    port.searchIndex &&
    new TermUpkeep(port.searchIndex, {
      language: analyzer,
      readOnly: options.readOnly ?? false,
      warn: onWarning,
    });
  const questions = new Questions({
    indexer,
    ranker,
    cache,
    embedder,
    clock: now,
    sizes,
    upkeep,
    language: analyzer,
  });
  const erase = eraser(port, cache, now);

  const record = recordKeeper(port, options.readOnly);
  const holds = holdsIn(port, cache);
  const fence = port.takeTickets && new Fence(port, now);

  const capabilities = [...ALWAYS];
  if (port.durable) capabilities.push("durable");
  if (port.keyMadeAt) capabilities.push("sealed");
  if (port.scrub) capabilities.push("scrub");
  capabilities.push("explain", "loose-match");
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

  async function write(given: MemoryWrite[]): Promise<string[]> {
    const writes = upkeep ? await upkeep.withTerms(given) : given;
    const entities = groupByEntity(writes.map(withPortsTicket));
    const hasVectors = writes.some(({ embedding }) => embedding);
    if (hasVectors) await checkVectors(entities);
    if (given.some(({ storedAtGiven }) => storedAtGiven))
      await record?.change(RECEIVED, (found) => found ?? new Date().toISOString());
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

  return {
    name: port.name,
    location: port.location,
    capabilities,
    record,
    termUpkeep: upkeep,
    listHeldTenants: port.listHeldTenants?.bind(port),
    latestKeyEntry: port.latestKeyEntry?.bind(port),
    keyMadeAt: port.keyMadeAt?.bind(port),
    destroyUnusedKeys: port.destroyUnusedKeys?.bind(port),
    atomicWrites: true,
    purgesBesideWrites: true,
    prepare: embedder && ((writes) => embedWrites(port, embedder, writes)),
    write,
    query: (request) => questions.query(request),
    search: (request) => questions.search(request),
    count: (selection) => count(port, selection, now()),
    read: async (ref) => (await port.page({ ...ref, afterSeq: 0, limit: 1, includeEmbeddings: true }))[0],
    erase: (target) => erase(target).finally(() => sizes.forgetRefusals(target.tenantId)),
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
      await upkeep?.close();
      await port.close?.();
    },
  };
}
