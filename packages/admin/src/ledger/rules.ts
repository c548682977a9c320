import type { MemoryInput } from "@casemem/core";
import { DigestTable } from "../transfer/digest-table.js";
import type { HashedTarget, LedgerCodec } from "./format.js";
import { type Limits, LimitsTable } from "./limits-table.js";
import { NamedMemories } from "./named-memories.js";
import { type Cover, type LedgerRecord, surest } from "./records.js";
import type { Standing } from "./standing.js";

/** How a target names memories: not at all, one alone, one with those drawn from it, or a fact with those. */
const NAMINGS = ["none", "alone", "source", "fact"] as const;

/** Which ids a target has, besides its tenant and entity. */
interface Shape {
  byDomain: boolean;
  byCase: boolean;
  naming: (typeof NAMINGS)[number];
}

const SHAPES: Shape[] = NAMINGS.flatMap((naming) =>
  [false, true].flatMap((byCase) => [false, true].map((byDomain) => ({ byDomain, byCase, naming }))),
);
/** Marks a tenant that has any rule, beside the bits of its tenant-wide shapes. */
const TOUCHED = 1 << SHAPES.length;

/** No job's clock is taken to be further ahead than this. */
const MAX_SKEW_MS = 86_400_000;

/** A tenant or an entity, with a bit for each shape that its targets have. */
interface Owner {
  hash: string;
  shapes: number;
}

/** What an entry says of one of its targets. */
interface Terms {
  seq: number;
  at: number;
  isSure: boolean;
  storedThrough: number;
}

const bytesOf = (hash: string): Buffer => Buffer.from(hash, "base64url");
const limitOf = (time: string | undefined): number => (time === undefined ? Infinity : Date.parse(time));

/** The hashes are keyed and differ by field, so their exclusive or is as good as a hash of them all. */
function digestOf(shape: number, owner: string, hashes: (string | undefined)[]): Buffer {
  const digest = bytesOf(owner);
  digest[0] = (digest[0] as number) ^ shape;
  for (const hash of hashes) {
    if (hash === undefined) continue;
    for (const [i, byte] of bytesOf(hash).entries()) digest[i] = (digest[i] as number) ^ byte;
  }
  return digest;
}

/** A memory without `storedAt` is older than every erasure. One with no time at all has no age to be purged by. */
function isWithin(limits: Limits, { createdAt, storedAt, expiresAt, importance }: MemoryInput): boolean {
  const [storedThrough, expiredBy, createdBefore, storedBefore, importanceBelow] = limits;
  const isBelow = (value: Date | number | undefined, limit: number) =>
    limit === Infinity || (value !== undefined && +value < limit);
  return (
    (storedAt === undefined || +storedAt <= storedThrough) &&
    isBelow(expiresAt, expiredBy + 1) &&
    isBelow(createdAt ?? storedAt, createdBefore) &&
    isBelow(storedAt ?? createdAt, storedBefore) &&
    isBelow(importance, importanceBelow)
  );
}

const hasNoConditions = ([, expiredBy, createdBefore, storedBefore, importanceBelow]: Limits): boolean =>
  Math.min(expiredBy, createdBefore, storedBefore, importanceBelow) === Infinity;

/**
 * What one ledger's erasures cover: the memories that they named, and what else their targets selected up to a time.
 * A memory is looked up once for each shape, however many erasures there are.
 */
export class Rules {
  readonly #codec: LedgerCodec;
  readonly #standing: Standing;
  readonly #named: NamedMemories;
  readonly #shapes = new DigestTable();
  readonly #limits = new LimitsTable();
  #recent: { tenantId: string; entityId: string; owners: Owner[] } | undefined;

  constructor(codec: LedgerCodec, standing: Standing) {
    this.#codec = codec;
    this.#standing = standing;
    this.#named = new NamedMemories(codec, standing);
  }

  add(record: LedgerRecord): void {
    const { seq, intent, outcome, at, refused, done } = record;
    const naming = intent.kind === "eraseFact" ? "fact" : intent.kind === "purge" ? "alone" : "source";
    // A purge that did not say what it saw may have passed over held memories.
    const isSure = done && (intent.kind !== "purge" || intent.saw !== undefined);
    const terms = { seq, at, isSure, storedThrough: this.#reachOf(record) };
    this.#named.add(record);
    if (!refused) for (const target of intent.targets) this.#add(target, naming, terms);
    for (const target of outcome?.also ?? [])
      this.#add(target, "alone", {
        seq,
        at,
        isSure: isSure || refused,
        storedThrough: Date.parse(target.storedThrough),
      });
  }

  touchesTenant(tenantId: string): boolean {
    return this.#owner(this.#codec.hashTenant(tenantId)).shapes !== 0;
  }

  /** Whether an erasure in the tenant named no entity. */
  spansTenant(tenantId: string): boolean {
    return (this.#owner(this.#codec.hashTenant(tenantId)).shapes & ~TOUCHED) !== 0;
  }

  touchesEntity(tenantId: string, entityId: string): boolean {
    return this.#ownersOf(tenantId, entityId).length > 0;
  }

  coverOf(memory: MemoryInput): Cover | undefined {
    const { tenantId, entityId, domain, caseId } = memory;
    const owners = this.#ownersOf(tenantId, entityId);
    if (owners.length === 0) return undefined;
    const { cover, keptBy, triedBy = Infinity } = this.#named.lookUp(memory);
    if (cover === "sure") return cover;
    const covers: (Cover | undefined)[] = [cover];
    for (const { hash, shapes } of owners) {
      for (const [number, shape] of SHAPES.entries()) {
        if (!(shapes & (1 << number)) || (shape.byCase && caseId === undefined)) continue;
        const scope = [
          shape.byDomain ? this.#codec.hashId("domain", tenantId, domain) : undefined,
          shape.byCase ? this.#codec.hashId("case", tenantId, caseId as string) : undefined,
        ];
        for (const name of this.#namesOf(memory, shape.naming)) {
          for (const limits of this.#limits.get(digestOf(number, hash, [...scope, name]))) {
            const [, , , , , seq, isSure] = limits;
            if (seq > keptBy && isWithin(limits, memory)) covers.push(isSure ? "sure" : "unsure");
            // An erasure that was repeated and found nothing shows that the first try did delete.
            if (isSure && seq > triedBy && hasNoConditions(limits)) return "sure";
          }
        }
      }
    }
    return surest(covers);
  }

  /**
   * The last `storedAt` that an entry's targets cover. Its names cover what it saw, so this is for what it did not:
   * a memory that only a backup or an export still had.
   */
  #reachOf({ intent: { kind, saw, store, keysLost }, outcome, at }: LedgerRecord): number {
    if (saw === undefined) return at;
    const newest = saw.storedThrough === undefined ? -Infinity : Date.parse(saw.storedThrough);
    const unnamed = saw.names === undefined ? newest : -Infinity;
    if ((outcome?.erased ?? 0) > saw.count) return Math.max(unnamed, at);
    // What a purge did not see may have met its conditions once, and no longer did.
    if (kind === "purge") return unnamed;
    if (keysLost) return Math.max(unnamed, at);
    // An erasure that was made where these memories had yet to arrive could not see them.
    const isElsewhere = store !== undefined && !this.#standing.isOwn(store);
    if (isElsewhere && (saw.count === 0 || this.#standing.isOfTarget(store))) return Math.max(unnamed, at);
    const isAhead = outcome !== undefined && this.#standing.isBehind(outcome.seq);
    return Math.max(unnamed, at - MAX_SKEW_MS, isAhead ? Math.min(at, newest) : -Infinity);
  }

  /** The hashes by which a target of that naming would know the memory. */
  #namesOf(memory: MemoryInput, naming: Shape["naming"]): (string | undefined)[] {
    if (naming === "none") return [undefined];
    const { tenantId, memoryId, factId, sourceId } = memory;
    const ids = { alone: [memoryId], source: [memoryId, sourceId], fact: [factId ?? memoryId, sourceId] };
    return ids[naming].flatMap((id) =>
      id === undefined ? [] : this.#codec.hashId(naming === "fact" ? "fact" : "memory", tenantId, id),
    );
  }

  #add(target: HashedTarget, named: Shape["naming"], { seq, at, isSure, storedThrough }: Terms): void {
    const naming = target.memory === undefined ? "none" : named;
    const shape = SHAPES.findIndex(
      (each) => each.naming === naming && each.byDomain === !!target.domain && each.byCase === !!target.case,
    );
    const owner = target.entity ?? target.tenant;
    this.#mark(target.tenant, TOUCHED);
    this.#mark(owner, 1 << shape);
    this.#limits.add(digestOf(shape, owner, [target.domain, target.case, target.memory]), [
      storedThrough,
      target.expired ? Math.min(at, limitOf(target.expiredBy)) : Infinity,
      limitOf(target.createdBefore),
      limitOf(target.storedBefore),
      target.importanceBelow ?? Infinity,
      seq,
      Number(isSure),
    ]);
  }

  #mark(owner: string, bits: number): void {
    const digest = bytesOf(owner);
    this.#shapes.set(digest, this.#shapes.get(digest) | bits);
  }

  #owner(hash: string): Owner {
    return { hash, shapes: this.#shapes.get(bytesOf(hash)) };
  }

  /** Memories arrive entity by entity, so remembering one entity saves nearly all the hashing. */
  #ownersOf(tenantId: string, entityId: string): Owner[] {
    if (this.#recent?.tenantId !== tenantId || this.#recent.entityId !== entityId) {
      const owners = [
        this.#owner(this.#codec.hashTenant(tenantId)),
        this.#owner(this.#codec.hashId("entity", tenantId, entityId)),
      ];
      this.#recent = { tenantId, entityId, owners: owners.filter(({ shapes }) => shapes & ~TOUCHED) };
    }
    return this.#recent.owners;
  }
}
