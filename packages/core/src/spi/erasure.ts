/** Wiping every domain is a different act: see `eraseEntity`. */
export interface EraseRequest {
  tenantId: string;
  entityId: string;
  domain: string;
  caseId?: string;
}

export interface EraseFactRequest {
  tenantId: string;
  entityId: string;
  domain: string;
  factId: string;
}

/** Selects the memories that meet every field given. */
export interface ErasureTarget {
  tenantId: string;
  entityId?: string;
  domain?: string;
  caseId?: string;
  /** That memory and, except in a purge, those drawn from it. */
  memoryId?: string;
  /** Every version of that fact, and the memories drawn from the one that has it as its id. */
  factId?: string;
  expired?: true;
  /** Narrows `expired` to what had expired by then. It takes the capability `history`. */
  expiredBy?: Date;
  createdBefore?: Date;
  storedBefore?: Date;
  /** A memory without an importance is never below. */
  importanceBelow?: number;
}

/** A target with at least one of `expired`, `createdBefore`, `storedBefore` and `importanceBelow`. */
export type RetentionPolicy = Omit<ErasureTarget, "factId">;

/** One call of an erasing method: `kind` is the method's name and the rest are its arguments. */
export type Erasure =
  | ({ kind: "erase" } & EraseRequest)
  | { kind: "eraseEntity"; tenantId: string; entityId: string }
  | { kind: "eraseById"; tenantId: string; entityId: string; memoryId: string }
  | ({ kind: "eraseFact" } & EraseFactRequest)
  | { kind: "eraseEntityAcrossTenants"; tenantIds: readonly string[]; entityId: string }
  | { kind: "eraseTenant"; tenantId: string }
  | ({ kind: "purge" } & RetentionPolicy);

/** What an erasure looks at in a memory. Times are `Date`s or UTC milliseconds. */
export interface Erasable {
  tenantId: string;
  entityId: string;
  domain: string;
  caseId?: string;
  memoryId: string;
  factId?: string;
  sourceId?: string;
  importance?: number;
  createdAt: Date | number;
  storedAt: Date | number;
  expiresAt?: Date | number;
}

/** What an erasure removes, as one target per tenant. */
export function erasureTargets(erasure: Erasure): ErasureTarget[] {
  if (erasure.kind === "eraseEntityAcrossTenants") {
    return erasure.tenantIds.map((tenantId) => ({ tenantId, entityId: erasure.entityId }));
  }
  const { kind: _kind, ...target } = erasure;
  return [target];
}

/** Whether the target depends on a memory's times or importance, and not only on its ids. */
export function hasConditions(target: ErasureTarget): boolean {
  return (
    (target.expired ?? target.createdBefore ?? target.storedBefore ?? target.importanceBelow) !== undefined
  );
}

export function isExpired(memory: { expiresAt?: Date | number }, now: number): boolean {
  return memory.expiresAt !== undefined && +memory.expiresAt <= now;
}

/** The fact that a memory is a version of. */
export function factOf({ factId, memoryId }: { factId?: string; memoryId: string }): string {
  return factId ?? memoryId;
}

/** Whether erasing `target` at the time `now` removes `memory`. */
export function isTargeted(target: ErasureTarget, memory: Erasable, now: number): boolean {
  return (
    target.tenantId === memory.tenantId &&
    (target.entityId === undefined || target.entityId === memory.entityId) &&
    (target.domain === undefined || target.domain === memory.domain) &&
    (target.caseId === undefined || target.caseId === memory.caseId) &&
    (target.memoryId === undefined ||
      target.memoryId === memory.memoryId ||
      (target.memoryId === memory.sourceId && !hasConditions(target))) &&
    (target.factId === undefined || target.factId === factOf(memory) || target.factId === memory.sourceId) &&
    (target.expired === undefined || isExpired(memory, now)) &&
    (target.expiredBy === undefined || isExpired(memory, +target.expiredBy)) &&
    (target.createdBefore === undefined || +memory.createdAt < +target.createdBefore) &&
    (target.storedBefore === undefined || +memory.storedAt < +target.storedBefore) &&
    (target.importanceBelow === undefined || (memory.importance ?? Infinity) < target.importanceBelow)
  );
}
