import { factKey } from "../recall/index/facts.js";
import type { ScopeIndex } from "../recall/index/scope-index.js";
import { factOf } from "../spi/erasure.js";
import type { RowRef, StoredRecord } from "../spi/port.js";
import { EntitySync } from "./entity-sync.js";
import type { IndexedRows } from "./index-reads.js";

const MEMBER_BYTES = 170;
const ENTITY_BYTES = 500;

/** One entity's part of a pool. */
export class PooledEntity implements IndexedRows<StoredRecord> {
  readonly entityId: string;
  /** Stands for it in the index, which then has no entity's id. */
  readonly number: number;
  /** By seq, in write order. */
  readonly members: Map<number, Member> = new Map();
  readonly sync: EntitySync<StoredRecord> = new EntitySync(this);
  lastSeq = 0;
  readonly #pool: PooledRows;

  constructor(pool: PooledRows, entityId: string, number: number) {
    this.#pool = pool;
    this.entityId = entityId;
    this.number = number;
  }

  membersAt(seqs: number[]): Member[] {
    return seqs.flatMap((seq) => this.members.get(seq) ?? []);
  }

  /** Those of one domain, or else all. */
  seqsIn(domain: string | undefined): number[] {
    return [...this.members.values()]
      .filter((member) => (domain ?? member.domain) === member.domain)
      .map(({ seq }) => seq);
  }

  holds(seq: number): boolean {
    return this.members.has(seq);
  }

  newestExcept(seqs: ReadonlySet<number>): RowRef | undefined {
    const last = seqs.has(this.lastSeq) ? undefined : this.members.get(this.lastSeq);
    return last ?? [...this.members.values()].findLast(({ seq }) => !seqs.has(seq));
  }

  readingAhead(text: string, add: () => void): Generator<void> {
    return this.#pool.index.readingAhead(text, add);
  }

  append(row: StoredRecord): void {
    this.#pool.put(row);
  }

  replace(rows: StoredRecord[]): void {
    for (const row of rows) this.#pool.put(row);
  }

  remove(seqs: number[]): void {
    this.#pool.remove(this.membersAt(seqs));
  }
}

/** The row that a slot stands for. Its case and fact are hashes, since a substring could pin its whole text. */
export interface Member {
  readonly entity: PooledEntity;
  readonly slot: number;
  readonly seq: number;
  readonly stamp: number;
  readonly domain: string;
  readonly caseKey: number | undefined;
  readonly factKey: number;
  /** Shows that the row was given a new vector, which does not change its stamp. */
  readonly vectorSum: number | undefined;
}

/** The rows of many scopes in one index, which is far quicker to rank than an index for each. */
export class PooledRows {
  readonly index: ScopeIndex;
  readonly entities: Map<string, PooledEntity> = new Map();
  /** By slot. */
  readonly members: (Member | undefined)[] = [];
  readonly #domains = new Map<string, string>();
  #entitiesSeen = 0;

  constructor(index: ScopeIndex) {
    this.index = index;
    index.isInWriteOrder = false;
  }

  get bytes(): number {
    return this.index.bytes + this.members.length * MEMBER_BYTES + this.entities.size * ENTITY_BYTES;
  }

  entity(entityId: string): PooledEntity {
    const entity = this.entities.get(entityId) ?? new PooledEntity(this, entityId, this.#entitiesSeen++);
    this.entities.set(entityId, entity);
    return entity;
  }

  /** Adds or replaces the row, unless it is there as it is. An entity's rows must come in write order. */
  put(row: StoredRecord): void {
    const entity = this.entity(row.entityId);
    const known = entity.members.get(row.seq);
    const vectorSum = row.embedding?.vector.reduce((sum, value) => sum + value, 0);
    if (known?.stamp === row.stamp && known.vectorSum === vectorSum) return;
    // Only a restore puts a row before others. They are taken out, and come back after it.
    if (!known && row.seq < entity.lastSeq)
      this.remove([...entity.members.values()].filter(({ seq }) => seq > row.seq));

    const slot = known?.slot ?? this.members.length;
    const domain = this.#domains.get(row.domain) ?? Buffer.from(row.domain).toString();
    this.#domains.set(domain, domain);
    const member = {
      entity,
      slot,
      seq: row.seq,
      stamp: row.stamp,
      domain,
      vectorSum,
      caseKey: row.caseId === undefined ? undefined : factKey(row.caseId),
      factKey: factKey(factOf(row)),
    };
    this.members[slot] = member;
    entity.members.set(row.seq, member);
    if (!known) entity.lastSeq = row.seq;

    // Equal ids in two scopes are different cases, and different facts.
    const inScope = (id: string | undefined): string | undefined =>
      id && `${entity.number}\0${domain}\0${id}`;
    const pooled = {
      ...row,
      seq: slot + 1,
      memoryId: inScope(row.memoryId),
      factId: inScope(row.factId),
      caseId: inScope(row.caseId),
    };
    if (known) this.index.replace([pooled]);
    else this.index.append(pooled);
  }

  remove(members: Member[]): void {
    for (const { entity, seq, slot } of members) {
      entity.members.delete(seq);
      this.members[slot] = undefined;
    }
    if (members.length > 0) this.index.remove(members.map(({ slot }) => slot + 1));
  }

  removeEntities(entityIds: Iterable<string>): void {
    const gone = [...entityIds].flatMap((entityId) => this.entities.get(entityId) ?? []);
    this.remove(gone.flatMap(({ members }) => [...members.values()]));
    for (const { entityId } of gone) this.entities.delete(entityId);
  }
}
