import { close, keysOf, reachesRevocations, reopen, revoke } from "@casemem/admin/internal";
import { type CaseMemoryStore, MemoryError } from "@casemem/core";
import { z } from "zod";
import { refusal } from "../refusal.js";
import { id } from "./key.js";

/** An entity's id that went missing must not end the keys of its whole tenant. */
const groupSchema = z.strictObject({ tenantId: id, entityId: id.exactOptional() });

export function checkReachesRevocations(store: CaseMemoryStore): void {
  if (reachesRevocations(store)) return;
  throw new MemoryError(
    "BAD_CONFIG",
    "The store's principal keeps the server from its list of revoked keys. Open the store with none: each key brings its own.",
  );
}

/** Records in the store that the key is revoked. Once this resolves, every server on that store refuses it. */
export async function revokeKey(store: CaseMemoryStore, id: string): Promise<void> {
  if (!z.uuid().safeParse(id).success)
    throw new MemoryError("INVALID_INPUT", "A key's id is the UUID that was given when it was made.");
  await revoke(store, id.toLowerCase());
}

function checked(group: unknown, what: string): z.infer<typeof groupSchema> {
  const { data, error } = groupSchema.safeParse(group);
  if (error) throw refusal(what, error);
  return data;
}

/** As `revokeKey`, for every key issued so far for a tenant, or for one entity of it. Later keys work. */
export async function revokeKeys(
  store: CaseMemoryStore,
  group: { tenantId: string; entityId?: string },
): Promise<void> {
  await revoke(store, keysOf(checked(group, "The keys cannot be revoked")));
}

/**
 * Call it before erasing a tenant on the database itself. It ends the tenant's keys, apart from an admin's, and has
 * every server refuse the tenant's OIDC tokens, later ones too, until `reopenTenant`.
 */
export async function closeTenant(store: CaseMemoryStore, tenantId: string): Promise<void> {
  await close(store, checked({ tenantId }, "The tenant cannot be closed").tenantId);
}

/** Accepts the tenant's new OIDC tokens again. Resolves to whether it was closed. */
export async function reopenTenant(store: CaseMemoryStore, tenantId: string): Promise<boolean> {
  return reopen(store, checked({ tenantId }, "The tenant cannot be reopened").tenantId);
}
