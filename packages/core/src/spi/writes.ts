import { randomInt } from "node:crypto";
import type { MemoryRecord, MemoryWrite } from "./backend.js";
import { isMemoryError, MemoryError } from "./errors.js";
import type { EntityVersion, WriteResult } from "./port.js";

/** What a write must repeat to leave a memory unchanged. A new field belongs here unless it is left out by name. */
type Content = Omit<MemoryRecord, "tenantId" | "entityId" | "memoryId" | "storedAt" | "embedding">;

/** Below 10^14, the most that Lua prints exactly. */
export function newStamp(): number {
  return randomInt(1, 2 ** 46);
}

export function domainConflict(memoryId: string): MemoryError {
  return new MemoryError(
    "CONFLICT",
    `The memory id ${JSON.stringify(memoryId)} is used in another domain of this entity. Erase it there first, or use another id.`,
  );
}

const STALE = "stale";

function staleUpdate(): MemoryError {
  return new MemoryError(
    "CONFLICT",
    "Other writers kept changing the memory, so it was not updated. Try again.",
    { cause: STALE },
  );
}

/** Whether an update's write was refused because the memory had changed since it was read. */
export function isStale(error: unknown): boolean {
  return isMemoryError(error, "CONFLICT") && error.cause === STALE;
}

function sortKeys(_key: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

function canonical(attributes: string): string {
  return JSON.stringify(JSON.parse(attributes), sortKeys);
}

type Said = Pick<MemoryRecord, "text" | "attributes">;

export function saysTheSame(a: Said, b: Said): boolean {
  return a.text === b.text && canonical(a.attributes) === canonical(b.attributes);
}

/**
 * What a write does to the memory that has its id, and the `createdAt` that results.
 * Throws `CONFLICT` when that memory is in another domain, or is not the one that the write `replaces`.
 */
export function resolveWrite(
  stored: (Content & { stamp?: number }) | undefined,
  write: MemoryWrite,
): { change: "added" | "replaced" | "unchanged"; createdAt: number } {
  if (write.replaces && write.replaces.stamp !== stored?.stamp) throw staleUpdate();
  if (stored === undefined) return { change: "added", createdAt: write.createdAt };
  if (stored.domain !== write.domain) throw domainConflict(write.memoryId);
  const createdAt = write.createdAtGiven ? write.createdAt : stored.createdAt;
  const same: Record<keyof Content, boolean> = {
    domain: true,
    createdAt: createdAt === stored.createdAt,
    text: write.saysTheSameAs?.(stored) ?? write.text === stored.text,
    caseId: write.caseId === stored.caseId,
    factId: write.factId === stored.factId,
    sourceId: write.sourceId === stored.sourceId,
    importance: write.importance === stored.importance,
    expiresAt: write.expiresAt === stored.expiresAt,
    attributes:
      write.attributes === stored.attributes || canonical(write.attributes) === canonical(stored.attributes),
  };
  return { change: Object.values(same).includes(false) ? "replaced" : "unchanged", createdAt };
}

/** The version after a write. A removal or `setEmbeddings` that touches a row gives `{ stamp, epoch: stamp }`. */
export function nextVersion(
  before: EntityVersion | undefined,
  outcomes: WriteResult["outcomes"],
  stamp: number,
): EntityVersion {
  if (before === undefined || outcomes.some(({ change }) => change === "replaced"))
    return { stamp, epoch: stamp };
  return outcomes.some(({ change }) => change === "added") ? { stamp, epoch: before.epoch } : before;
}
