import { type CaseMemoryStore, LIMITS, type Memory, MemoryError, type MemoryInput } from "@casemem/core";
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
import { isId, tenantOf } from "../scope.js";
import { findById, queryByMessage, scanAll } from "../stores.js";
import { currentTurn, markNow, watchErasures, whenErasuresDecided, wipedSince } from "../turns.js";
import { itemId, meetsCondition, passesFilter, prefixAttribute, toContent, toItem } from "./items.js";
import { soleOwnerOf, tryEntityOf } from "./owners.js";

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
    const began = currentTurn() ?? markNow();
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
          : { tenantId, entityId, domain, memoryId, ...toContent(operation) };
      changes.set(memoryId, { entityId, input });
    }
    const results = await Promise.all(
      operations.map((operation) => {
        if ("value" in operation) return null;
        if ("namespace" in operation) return this.#get(tenantId, operation);
        return "namespacePrefix" in operation
          ? this.#search(tenantId, operation)
          : this.#list(tenantId, operation);
      }),
    );
    const puts = [...changes.values()].flatMap(({ input }) => input ?? []);
    await whenErasuresDecided(this.#store, puts, async () => {
      const inputs = puts.filter((input) => !wipedSince(began, this.#store, input));
      if (inputs.length > 0) await this.#store.storeAll(inputs);
    });
    for (const [memoryId, { entityId, input }] of changes)
      if (!input) await this.#store.eraseById(memoryId, entityId, tenantId);
    return results as OperationResults<Op>;
  }

  #ownerOf({ namespace }: PutOperation | GetOperation): string {
    const entityId = this.#entityOf([...namespace]);
    if (isId(entityId)) return entityId;
    throw new MemoryError(
      "INVALID_INPUT",
      `entityOf names no entity for a namespace of length ${namespace.length}. Every item needs an owner.`,
    );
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
    const memory = await findById(this.#store, { tenantId, entityId, domain: this.#domain, memoryId });
    return (memory && toItem(memory)) ?? null;
  }

  async *#itemsUnder(tenantId: string, prefix: string[]): AsyncGenerator<Item & { entityId: string }> {
    for await (const memory of scanAll(this.#store, {
      tenantId,
      entityId: soleOwnerOf(this.#entityOf, prefix),
      domain: this.#domain,
    })) {
      const item = this.#itemOf(memory);
      if (item && prefix.every((label, i) => item.namespace[i] === label))
        yield { ...item, entityId: memory.entityId };
    }
  }

  async #search(tenantId: string, operation: SearchOperation): Promise<SearchItem[]> {
    const { namespacePrefix, filter, query, limit = 10, offset = 0 } = operation;
    validateNamespace(namespacePrefix, { allowEmpty: true, allowReservedRoot: true });
    if (limit <= 0) return [];
    if (query)
      return (await this.#ranked(tenantId, operation, query, offset + limit)).slice(offset, offset + limit);
    const byNamespace = new Map<string, { createdAt: number; items: Item[] }>();
    for await (const { entityId: _entityId, ...item } of this.#itemsUnder(tenantId, namespacePrefix)) {
      const name = item.namespace.join(":");
      const group = byNamespace.get(name) ?? { createdAt: +item.createdAt, items: [] };
      if (group.items.length < offset + limit && passesFilter(item, filter)) group.items.push(item);
      byNamespace.set(name, group);
    }
    const oldestFirst = [...byNamespace.values()].sort((a, b) => a.createdAt - b.createdAt);
    return oldestFirst.flatMap(({ items }) => items).slice(offset, offset + limit);
  }

  async #ranked(
    tenantId: string,
    { namespacePrefix, filter }: SearchOperation,
    query: string,
    wanted: number,
  ): Promise<SearchItem[]> {
    const sole = soleOwnerOf(this.#entityOf, namespacePrefix);
    const owners = new Set(sole === undefined ? [] : [sole]);
    if (sole === undefined)
      for await (const { entityId } of this.#itemsUnder(tenantId, namespacePrefix)) owners.add(entityId);
    const request = {
      tenantId,
      domain: this.#domain,
      question: query,
      timeZone: this.#timeZone,
      attributes: { searched: true, ...prefixAttribute(namespacePrefix) },
      limit: filter ? LIMITS.limit : Math.min(wanted, LIMITS.limit),
    };
    const hits: (Item & { score: number })[] = [];
    for (const remaining = [...owners]; remaining.length > 0; ) {
      const memories = await queryByMessage(this.#store, {
        ...request,
        entityIds: remaining.splice(0, LIMITS.entityIds),
      });
      const passed = memories.flatMap((memory) => {
        const item = this.#itemOf(memory);
        return item && passesFilter(item, filter) ? [{ ...item, score: memory.score ?? 0 }] : [];
      });
      if (memories.length === LIMITS.limit && passed.length < wanted) {
        throw new MemoryError(
          "UNSUPPORTED",
          `A search with a query looks at the best ${LIMITS.limit} items, and this one needs more. Narrow the namespace or the query.`,
        );
      }
      hits.push(...passed);
    }
    return hits.sort((a, b) => b.score - a.score);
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
export function langGraphStore(store: CaseMemoryStore, options: LangGraphStoreOptions): BaseStore {
  if (typeof options?.entityOf !== "function") {
    throw new MemoryError(
      "BAD_CONFIG",
      "langGraphStore needs entityOf, such as ([, userId]) => userId, so that eraseEntity can find a user's items.",
    );
  }
  watchErasures(store);
  return new CaseMemoryGraphStore(store, options);
}
