import type { MemoryInput } from "@casemem/core";
import { DigestTable } from "../transfer/digest-table.js";
import type { HashedTarget, LedgerCodec } from "./format.js";
import { type Limits, LimitsTable } from "./limits-table.js";
import type { LedgerRecord } from "./records.js";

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

/** The target that covers a memory. */
export interface Rule extends Shape {
  byEntity: boolean;
  limits: Limits;
}

/** A tenant or an entity, with a bit for each shape that its targets have. */
interface Owner {
  byEntity: boolean;
  hash: string;
  shapes: number;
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

/** What one ledger's erasures cover. A memory is looked up once for each shape, however many erasures there are. */
export class Rules {
  readonly #codec: LedgerCodec;
  readonly #shapes = new DigestTable();
  readonly #limits = new LimitsTable();
  #recent: { tenantId: string; entityId: string; owners: Owner[] } | undefined;

  constructor(codec: LedgerCodec) {
    this.#codec = codec;
  }

  add({ intent, outcome, at, refused }: LedgerRecord): void {
    const naming = intent.kind === "eraseFact" ? "fact" : intent.kind === "purge" ? "alone" : "source";
    if (!refused) for (const target of intent.targets) this.#add(target, naming, at, at);
    for (const target of outcome?.also ?? [])
      this.#add(target, "alone", at, Date.parse(target.storedThrough));
  }

  touchesTenant(tenantId: string): boolean {
    return this.#owner(false, this.#codec.hashTenant(tenantId)).shapes !== 0;
  }

  /** Whether an erasure in the tenant named no entity. */
  spansTenant(tenantId: string): boolean {
    return (this.#owner(false, this.#codec.hashTenant(tenantId)).shapes & ~TOUCHED) !== 0;
  }

  touchesEntity(tenantId: string, entityId: string): boolean {
    return this.#ownersOf(tenantId, entityId).length > 0;
  }

  match(memory: MemoryInput): Rule | undefined {
    const { tenantId, entityId, domain, caseId } = memory;
    for (const { byEntity, hash, shapes } of this.#ownersOf(tenantId, entityId)) {
      for (const [number, shape] of SHAPES.entries()) {
        if (!(shapes & (1 << number)) || (shape.byCase && caseId === undefined)) continue;
        const scope = [
          shape.byDomain ? this.#codec.hashId("domain", tenantId, domain) : undefined,
          shape.byCase ? this.#codec.hashId("case", tenantId, caseId as string) : undefined,
        ];
        for (const name of this.#namesOf(memory, shape.naming)) {
          const digest = digestOf(number, hash, [...scope, name]);
          const limits = this.#limits.find(digest, (each) => isWithin(each, memory));
          if (limits) return { ...shape, byEntity, limits };
        }
      }
    }
    return undefined;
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

  #add(target: HashedTarget, named: Shape["naming"], at: number, storedThrough: number): void {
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
    ]);
  }

  #mark(owner: string, bits: number): void {
    const digest = bytesOf(owner);
    this.#shapes.set(digest, this.#shapes.get(digest) | bits);
  }

  #owner(byEntity: boolean, hash: string): Owner {
    return { byEntity, hash, shapes: this.#shapes.get(bytesOf(hash)) };
  }

  /** Memories arrive entity by entity, so remembering one entity saves nearly all the hashing. */
  #ownersOf(tenantId: string, entityId: string): Owner[] {
    if (this.#recent?.tenantId !== tenantId || this.#recent.entityId !== entityId) {
      // The tenant's come first, since one call repeats such a rule for every entity.
      const owners = [
        this.#owner(false, this.#codec.hashTenant(tenantId)),
        this.#owner(true, this.#codec.hashId("entity", tenantId, entityId)),
      ];
      this.#recent = { tenantId, entityId, owners: owners.filter(({ shapes }) => shapes & ~TOUCHED) };
    }
    return this.#recent.owners;
  }
}
