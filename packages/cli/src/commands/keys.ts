import { createKey, type Permission, revokeKey } from "@casemem/server";
import type { GlobalFlags } from "../flags.js";
import { serverSecret } from "../secret.js";
import { nameOf, withStore } from "../stores.js";
import { note, printResult } from "../terminal.js";

interface CreateFlags extends GlobalFlags {
  tenant: string;
  entity?: string;
  domain?: string[];
  can: Permission[];
  expires?: number;
  name?: string;
}

export async function create(flags: CreateFlags): Promise<void> {
  const { tenant: tenantId, entity: entityId, domain: domains, can, name } = flags;
  const grant = { tenantId, ...(entityId && { entityId }), ...(domains && { domains }), can, name };
  const made = await createKey(grant, { secret: serverSecret(), expiresInMs: flags.expires });
  printResult(flags, made, [made.key]);
  if (!flags.json)
    note(
      `Key ${made.id} expires at ${made.expiresAt.toISOString()}. Keep the id: it is what revokes the key.`,
    );
}

export function revoke(flags: GlobalFlags, id: string): Promise<void> {
  return withStore(flags, "erase", {}, async (store) => {
    await revokeKey(store, id);
    printResult(flags, { id, revoked: true }, [`Key ${id} is revoked for every server on ${nameOf(store)}.`]);
  });
}
