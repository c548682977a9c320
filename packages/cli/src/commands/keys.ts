import { createKey, type Permission, reopenTenant, revokeKey, revokeKeys } from "@casemem/server";
import { type GlobalFlags, type LedgerFlags, UsageError } from "../flags.js";
import { serverSecret } from "../secret.js";
import { recording } from "../settings.js";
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

interface RevokeFlags extends GlobalFlags, LedgerFlags {
  tenant?: string;
  entity?: string;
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

export async function revoke(flags: RevokeFlags, id: string | undefined): Promise<void> {
  const { tenant: tenantId, entity: entityId } = flags;
  if (id !== undefined && (tenantId ?? entityId) === undefined) {
    return withStore(flags, "erase", {}, async (store) => {
      await revokeKey(await recording(store, flags), id);
      printResult(flags, { id, revoked: true }, [
        `Key ${id} is revoked for every server on ${nameOf(store)}.`,
      ]);
    });
  }
  if (id !== undefined || tenantId === undefined)
    throw new UsageError("Give either a key's id, or --tenant and perhaps --entity.");
  const group = { tenantId, ...(entityId !== undefined && { entityId }) };
  const whose = `${entityId === undefined ? "" : `entity ${JSON.stringify(entityId)} in `}tenant ${JSON.stringify(tenantId)}`;
  return withStore(flags, "erase", {}, async (store) => {
    await revokeKeys(await recording(store, flags), group);
    printResult(flags, { ...group, revoked: true }, [
      `Every key issued so far for ${whose} is revoked for every server on ${nameOf(store)}.`,
    ]);
  });
}

/** It is not recorded in the ledger: a restore that undoes it only closes the tenant again. */
export function reopen(flags: GlobalFlags & { tenant: string }): Promise<void> {
  const { tenant: tenantId } = flags;
  return withStore(flags, "erase", {}, async (store) => {
    const reopened = await reopenTenant(store, tenantId);
    const tenant = `Tenant ${JSON.stringify(tenantId)}`;
    printResult(flags, { tenantId, reopened }, [
      reopened ? `${tenant} takes new OIDC tokens again.` : `${tenant} was not closed.`,
    ]);
  });
}
