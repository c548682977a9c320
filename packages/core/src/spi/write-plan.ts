import type { MemoryWrite } from "./backend.js";
import type { Edit } from "./edit-log.js";
import { MemoryError } from "./errors.js";
import { type HoldRecord, heldConflict, holdOn, restrictedWrite, restrictionsOn } from "./holds.js";
import type { EntityVersion, StoredRecord, WriteResult } from "./port.js";
import { recordOf } from "./records.js";
import { ticketsCarried } from "./ticket-keys.js";
import { erasedSinceTicket } from "./tickets.js";
import { nextVersion, resolveWrite } from "./writes.js";

/** What a port has read of an entity, under the lock that it keeps until the plan is stored. */
export interface EntityState {
  /** Absent if the entity has no memories. */
  version?: EntityVersion;
  /** The highest `seq` that the entity has given out, or 0. */
  lastSeq: number;
  /** By memory id, in any domain: at least those that `readsForWrite` names. They need no vectors. */
  rows: Pick<ReadonlyMap<string, StoredRecord>, "get">;
  /** The entity's holds. Unless one restricts, they matter only if one of those rows exists. */
  holds?: readonly HoldRecord[];
  /** By key: at least those that `readsForWrite` names. */
  tickets?: Pick<ReadonlyMap<string, string>, "get">;
}

/** All that one entity's writes change. If `rows` is empty, there is nothing to store. */
export interface WritePlan {
  /** The rows to store. Each takes the place of any row with its `seq`, vector and terms included. */
  rows: (StoredRecord & Pick<MemoryWrite, "terms">)[];
  /** The entity's version and highest `seq` afterwards. */
  version: EntityVersion;
  lastSeq: number;
  /** What to add to the entity's edit log, if any row is replaced. */
  edit?: Edit;
  /** What the port's `write` answers. */
  result: WriteResult;
}

/** The rows and tickets that `planWrite` looks at, so that a port can read just those. An id may come twice. */
export function readsForWrite(writes: readonly MemoryWrite[]): { memoryIds: string[]; ticketKeys: string[] } {
  const memoryIds: string[] = [];
  for (const { idGiven, memoryId, requiresSource, sourceId = "" } of writes) {
    if (idGiven) memoryIds.push(memoryId);
    if (requiresSource) memoryIds.push(sourceId);
  }
  return { memoryIds, ticketKeys: ticketsCarried(writes).map(([key]) => key) };
}

/**
 * Decides what one entity's writes do, and changes nothing. It throws `ERASED` for a ticket that has gone,
 * `RESTRICTED` for a place that a hold restricts, and `CONFLICT` for a missing source, a held memory, an id in another
 * domain, or an update of a row that has changed.
 */
export function planWrite(writes: readonly MemoryWrite[], state: EntityState, stamp: number): WritePlan {
  for (const [key, ticket] of ticketsCarried(writes))
    if (state.tickets?.get(key) !== ticket) throw erasedSinceTicket();

  const rows: StoredRecord[] = [];
  const changed: number[] = [];
  const { holds = [] } = state;
  let { lastSeq } = state;
  const outcomes = writes.map((write) => {
    const { sourceId = "" } = write;
    if (write.requiresSource && state.rows.get(sourceId)?.domain !== write.domain)
      throw missingSource(sourceId);
    const stored = state.rows.get(write.memoryId);
    const { change, createdAt } = resolveWrite(stored, write);
    if (change !== "unchanged" && isRestricted(write, holds)) throw restrictedWrite();
    const hold = stored && holdOn(holds, stored);
    if (hold && !isAllowedUnderHold(stored, write)) throw heldConflict(hold);

    const seq = stored?.seq ?? ++lastSeq;
    if (change === "replaced") changed.push(seq);
    const terms = write.terms && { terms: write.terms };
    if (change !== "unchanged") rows.push(Object.assign(recordOf(write), { createdAt, seq, stamp }, terms));
    return { change, seq, createdAt };
  });

  const before = state.version;
  const version = nextVersion(before, outcomes, stamp);
  const edit = before && changed.length > 0 ? { from: before.epoch, to: stamp, changed } : undefined;
  return { rows, version, lastSeq, edit, result: { before, after: version, outcomes } };
}

/** An update of a memory that is held already is left to the rule for holds. */
function isRestricted(write: MemoryWrite, holds: readonly HoldRecord[]): boolean {
  if (write.replaces && holdOn(holds, write.replaces)) return false;
  const restrictions = restrictionsOn(holds, write);
  return restrictions.length > 0 && !restrictions.some(({ holdId }) => holdId === write.underHold);
}

/** A held memory may only have its importance changed and its expiry put off. */
function isAllowedUnderHold(stored: StoredRecord, write: MemoryWrite): boolean {
  const { importance, expiresAt } = stored;
  return (
    (write.expiresAt ?? Infinity) >= (expiresAt ?? Infinity) &&
    resolveWrite(stored, { ...write, importance, expiresAt }).change === "unchanged"
  );
}

function missingSource(sourceId: string): MemoryError {
  return new MemoryError(
    "CONFLICT",
    `The source ${JSON.stringify(sourceId)} is not in this scope, and may have been erased. Store it first, or leave sourceId out.`,
  );
}
