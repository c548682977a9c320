import { type Backend, callBackend, type MemoryWrite } from "../spi/backend.js";
import { isWipedSince } from "../spi/erased-since.js";
import { type ErasureTarget, hasConditions, isTargeted } from "../spi/erasure.js";
import { isMemoryError } from "../spi/errors.js";
import { holdOn } from "../spi/holds.js";
import type { StoreHook } from "../spi/options.js";
import { erasedSinceTicket } from "../spi/tickets.js";
import { domainConflict } from "../spi/writes.js";
import type { Guard } from "../tenancy/guard.js";
import { holdsUnder, refuseIfHeld, rethrowAsHeld } from "./holds.js";
import type { Lines, Seat } from "./lines.js";

/** What one store's calls work with. */
export interface Parts {
  backend: Backend;
  guard: Guard;
  lines: Lines;
  now(): number;
  /** Those of its hooks that have `beforeWrite`. */
  writeHooks: readonly StoreHook[];
  /** The dispatcher under which this process's erasures are noted for the fence. */
  root: object;
}

const MAX_SHARED_WRITES = 1_000;
const MAX_SHARED_CHARACTERS = 4_000_000;

/** The last of each identity, in the position of the first. */
function dropDuplicates(writes: MemoryWrite[]): MemoryWrite[] {
  if (writes.length < 2 || !writes.some((write) => write.idGiven)) return writes;
  const byIdentity = new Map<string, MemoryWrite>();
  for (const write of writes) {
    const identity = `${write.tenantId}\0${write.entityId}\0${write.memoryId}`;
    if ((byIdentity.get(identity) ?? write).domain !== write.domain) throw domainConflict(write.memoryId);
    byIdentity.set(identity, write);
  }
  return [...byIdentity.values()];
}

/** Whether the purge leaves the write alone whichever comes first. A replacement may keep an older `createdAt`. */
function isSparedBy(purge: ErasureTarget, write: MemoryWrite, now: number): boolean {
  const createdAt = write.idGiven && !write.createdAtGiven ? -Infinity : write.createdAt;
  return !isTargeted(purge, { ...write, createdAt }, now);
}

/** The stored memories that the writes would have replaced. Targets that go by content may miss those. */
function replacedBy(writes: MemoryWrite[], targets: ErasureTarget[]): ErasureTarget[] {
  if (!targets.some((target) => (target.caseId ?? target.factId) !== undefined || hasConditions(target)))
    return [];
  return writes
    .filter(({ idGiven }) => idGiven)
    .map(({ tenantId, entityId, domain, memoryId }) => ({ tenantId, entityId, domain, memoryId }));
}

/** The first seats of the line that `first` leads, as far as their writes can go in one commit. */
function sharersOf(first: Seat): Seat[] {
  const [line] = first.lines;
  // A purge that it has passed may hold up the others.
  if (line?.seats[0] !== first) return [];
  const ids = new Set<string>();
  let characters = 0;
  // An update never shares, since it may have to try again.
  function fits({ memoryId, text, attributes, replaces }: MemoryWrite): boolean {
    characters += text.length + attributes.length;
    if (replaces || ids.has(memoryId)) return false;
    return ids.add(memoryId).size <= MAX_SHARED_WRITES && characters <= MAX_SHARED_CHARACTERS;
  }
  const end = line.seats.findIndex(
    (seat) => !seat.canShare || seat.lines.size > 1 || !seat.writes.every(fits),
  );
  return line.seats.slice(0, end === -1 ? undefined : end);
}

async function commit(seats: Seat[], { backend, now, root }: Parts): Promise<void> {
  for (const { began, writes } of seats)
    if (began && writes.some((write) => isWipedSince(began, root, write))) throw erasedSinceTicket();
  const writes = seats.flatMap((seat) => seat.writes);
  // A ledger covers what was stored up to its erasure, so a write that waited for one must bear a later time.
  const storedAt = now();
  for (const write of writes) if (!write.storedAtGiven) write.storedAt = storedAt;
  const assigned = writes.length > 0 ? await callBackend(backend, "write", writes) : [];
  // A service may assign ids of its own.
  if (!backend.atomicWrites)
    for (const [i, write] of writes.entries()) write.memoryId = assigned[i] ?? write.memoryId;
}

/** Commits the writes that are ready behind the seat along with its own. After a refusal, each call goes alone. */
async function commitAtFront(seat: Seat, parts: Parts): Promise<void> {
  const sharers = parts.backend.atomicWrites ? sharersOf(seat) : [];
  if (sharers.length > 1) {
    const shared = commit(sharers, parts).then(
      () => true,
      (error) => (isMemoryError(error, "UNAVAILABLE") ? Promise.reject(error) : false),
    );
    for (const sharer of sharers) Object.assign(sharer, { sharedCommit: shared, canShare: false });
    if (await shared) parts.lines.dropBehind(seat, sharers.length - 1);
  }
  if (!(await seat.sharedCommit)) await commit([seat], parts);
}

/** Embeds the writes, and stores them once the seat is at the front. Resolves to an id per write. */
export async function sendWrites(writes: MemoryWrite[], parts: Parts, seat: Seat): Promise<string[]> {
  const { backend, lines, now } = parts;
  seat.writes = dropDuplicates(writes);
  if (backend.purgesBesideWrites)
    seat.isApartFrom = (purge) => writes.every((write) => isSparedBy(purge, write, now()));
  if (backend.prepare && writes.length > 0) {
    // Calls embed side by side, without waiting for the front. One that an erasure empties waits no longer.
    seat.becomes("embedding");
    await Promise.race([callBackend(backend, "prepare", seat.writes), seat.changed()]);
  }
  seat.canShare = true;
  try {
    if (seat.writes.length > 0) await lines.atFront(seat, () => commitAtFront(seat, parts));
  } catch (error) {
    seat.canShare = false;
    // If an earlier call has sent these writes with its own, that commit decides.
    if (!(await seat.sharedCommit)) throw error;
  }
  return writes.map((write) => write.memoryId);
}

/** Erases the targets from the backend, and from the writes that the seat has overtaken. Call it at the front. */
export async function sendErasure(
  targets: ErasureTarget[],
  parts: Parts,
  { overtaken }: Seat,
): Promise<number> {
  const { backend, lines } = parts;
  const now = parts.now();
  await refuseIfHeld(backend, targets);
  const holds = overtaken.length > 0 ? await holdsUnder(backend, targets) : [];
  const takes = (write: MemoryWrite): boolean =>
    targets.some((target) => isTargeted(target, write, now)) && !holdOn(holds, write);
  const taken = overtaken.flatMap(({ writes }) => writes.filter(takes));
  let count = 0;
  for (const target of [...targets, ...replacedBy(taken, targets)])
    count += await callBackend(backend, "erase", target).catch((error) => rethrowAsHeld(backend, error));
  for (const seat of overtaken) {
    seat.writes = seat.writes.filter((write) => !takes(write));
    if (seat.writes.length === 0) lines.leave(seat);
  }
  return count;
}
