import { isMemoryError, MemoryError } from "./errors.js";

/** Covers the entity's memories, present and future, that have the `domain` and the `caseId`, where those are given. */
export interface HoldRequest {
  tenantId: string;
  entityId: string;
  domain?: string;
  caseId?: string;
  /** The matter or order. A refusal quotes it, so put no personal data in it. */
  reference: string;
  /** Also stops the use of what it covers: no query or search returns that, and new writes there are `RESTRICTED`. */
  restrict?: boolean;
  /** Defaults to a UUIDv7. If the entity has a hold with this id, that one stays as it is. */
  holdId?: string;
  /** Set by the store; given only by copy. */
  createdAt?: Date;
}

export interface Hold extends HoldRequest {
  holdId: string;
  createdAt: Date;
}

/** A hold as backends keep it. `createdAt` is in UTC milliseconds; an absent field is `undefined`, never `null`. */
export interface HoldRecord extends Omit<Hold, "createdAt"> {
  createdAt: number;
}

type Located = { tenantId: string; entityId: string; domain: string; caseId?: string };

/** The first of the holds that covers the memory. */
export function holdOn<T extends Omit<HoldRequest, "createdAt">>(
  holds: readonly T[],
  memory: Located,
): T | undefined {
  return holds.find(
    ({ tenantId, entityId, domain = memory.domain, caseId = memory.caseId }) =>
      tenantId === memory.tenantId &&
      entityId === memory.entityId &&
      domain === memory.domain &&
      caseId === memory.caseId,
  );
}

/** Those of the holds that restrict the memory. A port that applies this rule in its engine must agree with it. */
export function restrictionsOn<T extends Omit<HoldRequest, "createdAt">>(
  holds: readonly T[],
  memory: Located,
): T[] {
  return holds.filter((hold) => hold.restrict && holdOn([hold], memory));
}

/** It names no hold, since an agent may pass it on to the person. */
export function restrictedWrite(): MemoryError {
  return new MemoryError(
    "RESTRICTED",
    "A restriction covers this entity, domain or case, so nothing new is stored there until it is released.",
  );
}

/** The refusal of a change that would remove held text. */
export function heldConflict({ reference, holdId }: Pick<Hold, "reference" | "holdId">): MemoryError {
  return new MemoryError(
    "CONFLICT",
    `The legal hold ${JSON.stringify(reference)} covers memories that this would remove or rewrite. Release the hold ${JSON.stringify(holdId)} first.`,
    { held: true },
  );
}

/** The refusal of an erasure of a whole entity or tenant while keys are lost, when nothing can tell what a hold covers. */
export function heldUnseenConflict({ reference, holdId }: Pick<Hold, "reference" | "holdId">): MemoryError {
  return new MemoryError(
    "CONFLICT",
    `The legal hold ${JSON.stringify(reference)} may cover memories whose keys are lost. Run "casemem seal recover", or release the hold ${JSON.stringify(holdId)} first.`,
    { held: true },
  );
}

export function isHeldConflict(error: unknown): boolean {
  return isMemoryError(error, "CONFLICT") && error.held === true;
}
