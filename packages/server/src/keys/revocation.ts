import { keysOf, reachesRevocations, revoke } from "@casemem/admin/internal";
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

/** As `revokeKey`, for every key issued so far for a tenant, or for one entity of it. Later keys work. */
export async function revokeKeys(
  store: CaseMemoryStore,
  group: { tenantId: string; entityId?: string },
): Promise<void> {
  const { data, error } = groupSchema.safeParse(group);
  if (error) throw refusal("The keys cannot be revoked", error);
  await revoke(store, keysOf(data));
}
