import { type CaseMemoryStore, type Memory, MemoryError, type MemoryInput } from "@casemem/core";
import { restrictedWrite, searchesAsItQueries } from "@casemem/core/internal";
import {
  BaseStore,
  type GetOperation,
  type Item,
  type ListNamespacesOperation,
  type Operation,
  type OperationResults,
  type PutOperation,
  type SearchItem,
  type SearchOperation,
  validateNamespace,
} from "@langchain/langgraph-checkpoint";
import { Fence } from "../fence.js";
import { isId, tenantOf } from "../scope.js";
import { findById, scanAll, unrestricted } from "../stores.js";
import { currentFence } from "../turns.js";
import { filterTest } from "./filter.js";
import { expiryOf, itemId, meetsCondition, prefixAttribute, toContent, toItem } from "./items.js";
import { soleOwnerOf, tryEntityOf } from "./owners.js";
import { byQueries, bySearch, type RankedSearch } from "./ranked.js";

export interface LangGraphStoreOptions {
  /**
   * Whose items a namespace holds, such as `([, userId]) => userId`: `eraseEntity` finds them by it.
   * It must be pure, as it is also tried on prefixes and made-up namespaces to narrow a search.
   */
  entityOf: (namespace: string[]) => string | undefined;
  /** Defaults to `"langgraph"`. */
  domain?: string;
  /** The IANA zone in which a query's "yesterday" is read. Defaults to `"UTC"`. */
  timeZone?: string;
}

class CaseMemoryGraphStore extends BaseStore {
  readonly #store: CaseMemoryStore;
  readonly #entityOf: LangGraphStoreOptions["entityOf"];
  readonly #domain: string;
  readonly #timeZone: string | undefined;

  constructor(store: CaseMemoryStore, { entityOf, domain = "langgraph", timeZone }: LangGraphStoreOptions) {
    super();
    this.#store = store;
    this.#entityOf = entityOf;
    this.#domain = domain;
    this.#timeZone = timeZone;
  }

  /** As in LangGraph's own stores, reads do not see the writes of their batch, and a key's last write wins. */
  async batch<Op extends Operation[]>(operations: Op): Promise<OperationResults<Op>> {
    // A graph's calls come this way, and a graph must go on without memory for a user who is restricted.
    return (await this.#carryOut(operations)).results as OperationResults<Op>;
  }

  async #carryOut(operations: Operation[]): Promise<{ results: unknown[]; isRestricted: boolean }> {
    const running = currentFence();
    const fence = running ?? new Fence();
    const tenantId = tenantOf(this.#store, undefined);
    const domain = this.#domain;
    const changes = new Map<string, { entityId: string; input?: MemoryInput }>();
    for (const operation of operations) {
      if ("namespace" in operation) validateNamespace(operation.namespace, { allowReservedRoot: true });
      if (!("value" in operation)) continue;
      const entityId = this.#ownerOf(operation);
      const memoryId = itemId(domain, operation.namespace, operation.key);
      const input =
        operation.value === null
          ? undefined
          : { tenantId, entityId, domain, memoryId, ...toContent(operation), ...expiryOf(operation) };
      changes.set(memoryId, { entityId, input });
    }
    const placeOf = (entityId: string) => ({ tenantId, entityId, domain });
    // A turn learns whom it is about from the namespaces that it uses.
    const enter = (owners: unknown[]) =>
      running?.enter(this.#store, [...new Set(owners)].filter(isId).map(placeOf));
    if (running) await enter(operations.map((operation) => this.#namedOwner(operation)));
    const results = await Promise.all(
      operations.map((operation) => {
        if ("value" in operation) return null;
        if ("namespace" in operation) return this.#get(tenantId, operation);
        if (!("namespacePrefix" in operation)) return this.#list(tenantId, operation);
        return this.#search(tenantId, operation).then(async (items) => {
          await enter(items.map(({ namespace }) => tryEntityOf(this.#entityOf, [...namespace])));
          return items;
        });
      }),
    );
    const puts = new Map<string, MemoryInput[]>();
    for (const { entityId, input } of changes.values())
      if (input && !puts.get(entityId)?.push(input)) puts.set(entityId, [input]);
    const written = await Promise.all(
      [...puts].map(([entityId, inputs]) => fence.write(this.#store, placeOf(entityId), inputs)),
    );
    for (const [memoryId, { entityId, input }] of changes)
      if (!input) await this.#store.eraseById(memoryId, entityId, tenantId);
    return { results, isRestricted: written.includes("restricted") };
  }

  override async put(
    namespace: string[],
    key: string,
    value: Item["value"],
    index?: false | string[],
    options?: { ttl?: number },
  ): Promise<void> {
    validateNamespace(namespace);
    const operation = { namespace, key, value, index, options };
    const { isRestricted } = await this.#carryOut([operation]);
    if (isRestricted && !currentFence()) throw restrictedWrite();
  }

  #ownerOf({ namespace }: PutOperation | GetOperation): string {
    const entityId = this.#entityOf([...namespace]);
    if (isId(entityId)) return entityId;
    throw new MemoryError(
      "INVALID_INPUT",
      `entityOf names no entity for a namespace of length ${namespace.length}. Every item needs an owner.`,
    );
  }

  /** The one entity that an operation reads or puts to, if its namespace tells. */
  #namedOwner(operation: Operation): string | undefined {
    if ("value" in operation && operation.value === null) return undefined;
    if ("namespace" in operation) return tryEntityOf(this.#entityOf, [...operation.namespace]);
    return "namespacePrefix" in operation
      ? soleOwnerOf(this.#entityOf, operation.namespacePrefix)
      : undefined;
  }

  /** Only what `get` would find: a store with another `entityOf` may keep other users' items in the domain. */
  #itemOf(memory: Memory): Item | undefined {
    const item = toItem(memory);
    return item && tryEntityOf(this.#entityOf, [...item.namespace]) === memory.entityId ? item : undefined;
  }

  async #get(tenantId: string, operation: GetOperation): Promise<Item | null> {
    const entityId = this.#entityOf([...operation.namespace]);
    if (!isId(entityId)) return null;
    const memoryId = itemId(this.#domain, operation.namespace, operation.key);
    const request = { tenantId, entityId, domain: this.#domain, memoryId, ...unrestricted(this.#store) };
    const memory = await findById(this.#store, request);
    return (memory && toItem(memory)) ?? null;
  }

  async *#itemsUnder(tenantId: string, prefix: string[]): AsyncGenerator<Item & { entityId: string }> {
    for await (const memory of scanAll(this.#store, {
      tenantId,
      entityId: soleOwnerOf(this.#entityOf, prefix),
      domain: this.#domain,
      ...unrestricted(this.#store),
    })) {
      const item = this.#itemOf(memory);
      if (item && prefix.every((label, i) => item.namespace[i] === label))
        yield { ...item, entityId: memory.entityId };
    }
  }

  async #search(tenantId: string, operation: SearchOperation): Promise<SearchItem[]> {
    const { namespacePrefix, filter, query, limit = 10, offset = 0 } = operation;
    validateNamespace(namespacePrefix, { allowEmpty: true, allowReservedRoot: true });
    const passes = filterTest(filter ?? {});
    if (limit <= 0) return [];
    if (query) {
      const hits = await this.#ranked(namespacePrefix, {
        tenantId,
        domain: this.#domain,
        question: query,
        timeZone: this.#timeZone,
        attributes: { searched: true, ...prefixAttribute(namespacePrefix) },
        filter: filter ?? undefined,
        wanted: offset + limit,
        accept: (memory) => [this.#itemOf(memory)].find((item) => item && passes(item.value)),
      });
      return hits.slice(offset, offset + limit);
    }
    const byNamespace = new Map<string, { createdAt: number; items: Item[] }>();
    for await (const { entityId: _entityId, ...item } of this.#itemsUnder(tenantId, namespacePrefix)) {
      const name = item.namespace.join(":");
      const group = byNamespace.get(name) ?? { createdAt: +item.createdAt, items: [] };
      if (group.items.length < offset + limit && passes(item.value)) group.items.push(item);
      byNamespace.set(name, group);
    }
    const oldestFirst = [...byNamespace.values()].sort((a, b) => a.createdAt - b.createdAt);
    return oldestFirst.flatMap(({ items }) => items).slice(offset, offset + limit);
  }

  async #ranked(prefix: string[], search: RankedSearch): Promise<SearchItem[]> {
    const store = this.#store;
    const sole = soleOwnerOf(this.#entityOf, prefix);
    if (searchesAsItQueries(store)) return bySearch(store, sole === undefined ? "all" : [sole], search);
    const owners = new Set(sole === undefined ? [] : [sole]);
    if (sole === undefined)
      for await (const { entityId } of this.#itemsUnder(search.tenantId, prefix)) owners.add(entityId);
    return byQueries(store, [...owners], search);
  }

  async #list(
    tenantId: string,
    { matchConditions = [], maxDepth, limit = 100, offset = 0 }: ListNamespacesOperation,
  ): Promise<string[][]> {
    const path = matchConditions.find(({ matchType }) => matchType === "prefix")?.path ?? [];
    const names = new Set<string>();
    for await (const { namespace } of this.#itemsUnder(
      tenantId,
      path.includes("*") ? path.slice(0, path.indexOf("*")) : path,
    )) {
      if (matchConditions.every((condition) => meetsCondition(namespace, condition)))
        names.add(namespace.slice(0, maxDepth).join(":"));
    }
    return [...names]
      .sort((a, b) => a.localeCompare(b))
      .slice(offset, offset + limit)
      .map((name) => name.split(":"));
  }
}

/** A LangGraph `BaseStore` on a casemem store. Each call acts for the principal's tenant. */
export function langGraphStore(
  store: CaseMemoryStore,
  options: LangGraphStoreOptions,
): BaseStore & {
  put(
    namespace: string[],
    key: string,
    value: Item["value"],
    index: false | string[] | undefined,
    options: { ttl?: number },
  ): Promise<void>;
} {
  if (typeof options?.entityOf !== "function") {
    throw new MemoryError(
      "BAD_CONFIG",
      "langGraphStore needs entityOf, such as ([, userId]) => userId, so that eraseEntity can find a user's items.",
    );
  }
  if ((options as { ttl?: unknown }).ttl !== undefined)
    throw new MemoryError(
      "BAD_CONFIG",
      "langGraphStore has no default ttl. Give each put its own, or purge by age.",
    );
  return new CaseMemoryGraphStore(store, options);
}
