import type { MemoryRecord, MemoryWrite } from "./backend.js";
import { MemoryError } from "./errors.js";
import type { EntityVersion, WriteResult } from "./port.js";

type Content = Pick<MemoryRecord, "text" | "caseId" | "attributes" | "importance" | "expiresAt">;

export function domainConflict(memoryId: string): MemoryError {
  return new MemoryError(
    "CONFLICT",
    `The memory id ${JSON.stringify(memoryId)} is used in another domain of this entity. Erase it there first, or use another id.`,
  );
}

function sortKeys(_key: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

function canonical(attributes: string): string {
  return JSON.stringify(JSON.parse(attributes), sortKeys);
}

/**
 * What a write does to the memory that has its id, and the `createdAt` that results.
 * Throws `CONFLICT` when that memory is in another domain.
 */
export function resolveWrite(
  stored: (Content & Pick<MemoryRecord, "domain" | "createdAt">) | undefined,
  write: MemoryWrite,
): { change: "added" | "replaced" | "unchanged"; createdAt: number } {
  if (stored === undefined) return { change: "added", createdAt: write.createdAt };
  if (stored.domain !== write.domain) throw domainConflict(write.memoryId);
  const createdAt = write.createdAtGiven ? write.createdAt : stored.createdAt;
  const same =
    createdAt === stored.createdAt &&
    write.text === stored.text &&
    write.caseId === stored.caseId &&
    write.importance === stored.importance &&
    write.expiresAt === stored.expiresAt &&
    (write.attributes === stored.attributes || canonical(write.attributes) === canonical(stored.attributes));
  return { change: same ? "unchanged" : "replaced", createdAt };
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
