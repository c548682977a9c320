import type { AccessEvent } from "@casemem/core";
import { accessHook, OPERATIONS } from "@casemem/core/internal";
import { type Key, signingKey } from "../keys/key.js";
import { keyedHash } from "../keys/keyed-hash.js";

/** One call that a key made of the store. Each of its `entityIds` is what `accessId` gives. */
export interface AccessLog extends AccessEvent {
  keyId: string;
}

export interface AuditOptions {
  secret: string;
  onAccess?: (log: AccessLog) => void;
}

export type Audit = ReturnType<typeof accessHook>;

/** What stands for an entity in the access log of the servers that have this secret. */
export function accessId(
  { tenantId, entityId }: { tenantId: string; entityId: string },
  { secret }: { secret: string },
): string {
  signingKey(secret);
  return keyedHash(secret, "access", [tenantId, entityId]);
}

export function withAccessIds(event: AccessEvent, secret: string): AccessEvent {
  const entityIds = event.entityIds.map((entityId) =>
    keyedHash(secret, "access", [event.tenantId, entityId]),
  );
  return { ...event, entityIds };
}

/** For a store whose reads the key never sees. */
export function changesOnly(audit: Audit | undefined): Audit | undefined {
  if (!audit) return undefined;
  return {
    ...audit,
    around: (call, next) => (OPERATIONS[call.method].kind === "read" ? next() : audit.around(call, next)),
  };
}

export function auditOf(
  key: Key,
  { secret, onAccess }: AuditOptions,
  // A key for one entity may well bear that person's name.
  actorId: string = (key.entityId === undefined && key.name) || key.id,
): Audit | undefined {
  if (!onAccess) return undefined;
  return accessHook(
    { onAccess: (event) => onAccess({ ...withAccessIds(event, secret), actorId, keyId: key.id }) },
    OPERATIONS,
  );
}
