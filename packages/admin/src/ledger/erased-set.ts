import { type Erasure, MemoryError, type MemoryErrorCode, type MemoryInput } from "@casemem/core";
import { damagedLedger, formatHead, type HashedTarget, type LedgerCodec } from "./format.js";
import type { Ledger } from "./ledger.js";

/** One target of a recorded erasure. */
export interface Rule extends HashedTarget {
  /** Shared by the targets of one intent. `at` is the last instant whose writes it removed. */
  erasure: { seq: number; kind: Erasure["kind"]; at: number; refused: boolean };
}

/** The caller was told that these did not happen, so a replay must not make them happen. */
const REFUSALS: ReadonlySet<MemoryErrorCode> = new Set([
  "INVALID_INPUT",
  "PERMISSION_DENIED",
  "UNSUPPORTED",
  "READ_ONLY",
]);

/** Rules by memory hash; those that name no memory are under `undefined`. */
type EntityRules = Map<string | undefined, Rule[]>;

/** Says whether a ledger has erased a memory. */
export class ErasedSet {
  /** The number of erasures recorded. */
  size = 0;
  head = "";
  /** Whether the ledger ends in half an entry. */
  torn = false;
  readonly #codec: LedgerCodec;
  readonly #tenants = new Map<string, Map<string | undefined, EntityRules>>();
  #recent: { tenantId: string; entityId: string; rules: EntityRules[] } | undefined;

  private constructor(codec: LedgerCodec) {
    this.#codec = codec;
  }

  /** Rejects unless the chain is whole and holds `expectedHead`. */
  static async read(ledger: Ledger, expectedHead?: string): Promise<ErasedSet> {
    if (expectedHead !== undefined && !/^\d+:[\w-]{43}$/.test(expectedHead)) {
      throw new MemoryError(
        "INVALID_INPUT",
        "That is not a ledger head. Copy the whole of it from a receipt.",
      );
    }
    const set = new ErasedSet(ledger.codec);
    const unfinished = new Map<number, Rule["erasure"]>();
    let found = expectedHead === undefined;
    set.torn = await ledger.read((link, entry) => {
      set.head = formatHead(link);
      found ||= set.head === expectedHead;
      if (entry?.type === "intent") {
        const erasure = { seq: entry.seq, kind: entry.kind, at: Date.parse(entry.at), refused: false };
        unfinished.set(entry.seq, erasure);
        for (const target of entry.targets) set.#add({ ...target, erasure });
        set.size++;
      } else if (entry?.type === "outcome") {
        const erasure = unfinished.get(entry.of) as Rule["erasure"];
        unfinished.delete(entry.of);
        erasure.at = Math.max(erasure.at, Date.parse(entry.at));
        erasure.refused = entry.error !== undefined && REFUSALS.has(entry.error);
      }
    });
    if (!found)
      throw damagedLedger(ledger.path, `lacks the entry ${expectedHead}: it has been truncated or replaced`);
    return set;
  }

  touchesTenant(tenantId: string): boolean {
    return this.#tenants.has(this.#codec.hashTenant(tenantId));
  }

  touchesEntity(tenantId: string, entityId: string): boolean {
    return this.#rulesFor(tenantId, entityId).length > 0;
  }

  /** A rule that erased the memory. One without `storedAt` counts as older than every erasure. */
  match(memory: MemoryInput): Rule | undefined {
    const covers = (rule: Rule) => this.#covers(rule, memory);
    for (const rules of this.#rulesFor(memory.tenantId, memory.entityId)) {
      const broad = rules.get(undefined);
      const namesMemories = rules.size > (broad ? 1 : 0);
      const rule =
        broad?.find(covers) ?? (namesMemories ? this.#naming(memory, rules).find(covers) : undefined);
      if (rule !== undefined) return rule;
    }
    return undefined;
  }

  /** The rules that name the memory, its fact or its source. */
  #naming({ tenantId, memoryId, factId, sourceId }: MemoryInput, rules: EntityRules): Rule[] {
    const named = (kind: "memory" | "fact", id: string | undefined): Rule[] =>
      (id === undefined ? undefined : rules.get(this.#codec.hashId(kind, tenantId, id))) ?? [];
    return [
      ...named("memory", memoryId),
      ...named("fact", factId ?? memoryId),
      ...named("fact", sourceId),
      ...named("memory", sourceId).filter(({ erasure }) => erasure.kind !== "purge"),
    ];
  }

  #covers(rule: Rule, memory: MemoryInput): boolean {
    const { tenantId, domain, caseId, createdAt, storedAt, expiresAt, importance } = memory;
    const { at, refused } = rule.erasure;
    // A record with no time at all has no age, or one routine purge would bar every later import.
    const isBefore = (time: Date | undefined, limit: string | undefined) =>
      limit === undefined || (time !== undefined && +time < Date.parse(limit));
    return (
      !refused &&
      (storedAt === undefined || +storedAt <= at) &&
      isBefore(storedAt ?? createdAt, rule.storedBefore) &&
      isBefore(createdAt ?? storedAt, rule.createdBefore) &&
      (rule.expired === undefined || (expiresAt?.getTime() ?? Infinity) <= at) &&
      (rule.importanceBelow === undefined || (importance ?? Infinity) < rule.importanceBelow) &&
      (rule.domain === undefined || rule.domain === this.#codec.hashId("domain", tenantId, domain)) &&
      (rule.case === undefined ||
        (caseId !== undefined && rule.case === this.#codec.hashId("case", tenantId, caseId)))
    );
  }

  #add(rule: Rule): void {
    const entities = this.#tenants.get(rule.tenant) ?? new Map<string | undefined, EntityRules>();
    const byMemory: EntityRules = entities.get(rule.entity) ?? new Map();
    const rules = byMemory.get(rule.memory) ?? [];
    rules.push(rule);
    this.#tenants.set(rule.tenant, entities.set(rule.entity, byMemory.set(rule.memory, rules)));
  }

  /** Memories arrive entity by entity, so remembering one entity saves nearly all the hashing. */
  #rulesFor(tenantId: string, entityId: string): EntityRules[] {
    if (this.#recent?.tenantId !== tenantId || this.#recent.entityId !== entityId) {
      const entities = this.#tenants.get(this.#codec.hashTenant(tenantId));
      const own = entities?.get(this.#codec.hashId("entity", tenantId, entityId));
      this.#recent = {
        tenantId,
        entityId,
        rules: [own, entities?.get(undefined)].filter((rules) => rules !== undefined),
      };
    }
    return this.#recent.rules;
  }
}
