import { factKey } from "../recall/index/facts.js";
import type { Hit } from "../recall/ranker.js";
import type { StoredRecord } from "../spi/port.js";
import type { Member } from "./pooled-rows.js";
import { Reading } from "./reading.js";
import type { SyncedPool } from "./synced-pool.js";

/** No one version tells whether a pool is current, so each hit is checked against its own row and entity. */
export class PoolReading extends Reading<SyncedPool> {
  readonly #fetched = new Map<Hit, StoredRecord>();

  view(): ReturnType<Reading["view"]> {
    const { index, members } = this.synced.rows;
    return {
      index,
      entityOf: (slot) => (members[slot] as Member).entity.entityId,
      seqOf: (slot) => (members[slot] as Member).seq,
    };
  }

  /** A test of slots for a case or a fact, which the pool's index knows by other names. */
  slotsOf({ caseId, factId }: { caseId?: string; factId?: string }): ((slot: number) => boolean) | undefined {
    if ((caseId ?? factId) === undefined) return undefined;
    const [wantedCase, wantedFact] = [caseId, factId].map((id) => (id === undefined ? id : factKey(id)));
    const { members } = this.synced.rows;
    return (slot) => {
      const member = members[slot] as Member;
      return (
        (wantedCase ?? member.caseKey) === member.caseKey && (wantedFact ?? member.factKey) === member.factKey
      );
    };
  }

  async fetch(hits: Hit[], _now: number, needsEveryHit: boolean): Promise<boolean> {
    const byScope = new Map<string, [Hit, Member][]>();
    for (const hit of hits) {
      const member = this.synced.rows.members[hit.seq - 1] as Member;
      const key = `${member.entity.number}\0${member.domain}`;
      if (!byScope.get(key)?.push([hit, member])) byScope.set(key, [[hit, member]]);
    }
    const verdicts = await Promise.all([...byScope.values()].map((ofScope) => this.#fetchScope(ofScope)));
    if (!needsEveryHit || !verdicts.includes(false)) return true;
    this.refute(this.synced.mark());
    return false;
  }

  recordOf(hit: Hit): StoredRecord | undefined {
    return this.#fetched.get(hit);
  }

  async #fetchScope(hits: [Hit, Member][]): Promise<boolean> {
    const [, { entity, domain }] = hits[0] as [Hit, Member];
    const { entityId } = entity;
    const rankedEpoch = entity.sync.version?.epoch;
    const { isSynced } = this;
    const { version, records } = await this.port.fetch(
      { tenantId: this.synced.pool.tenantId, entityId, domain },
      hits.map(([, { seq }]) => seq),
    );
    const bySeq = new Map(records.map((record) => [record.seq, record]));
    for (const [hit, { seq }] of hits) {
      const record = bySeq.get(seq);
      if (record && this.accepts(record)) this.#fetched.set(hit, record);
    }
    // A hit may owe its rank to a row that has been erased, such as an earlier version of its fact.
    const knowsErasures = isSynced || version?.epoch === rankedEpoch;
    if (knowsErasures && hits.every(([, { seq, stamp }]) => bySeq.get(seq)?.stamp === stamp)) return true;
    this.synced.noteChange(entityId);
    return false;
  }
}
