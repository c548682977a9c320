import { setTimeout as sleep } from "node:timers/promises";
import { type CaseMemoryStore, isMemoryError, LIMITS, type Memory, runAs } from "@casemem/core";
import { entityDigest, SERVER_TENANT } from "@casemem/core/internal";
import { refusalOf } from "./erasure/held.js";
import { heldPages, type JobOptions } from "./job.js";

// The server's revoked keys. They are kept here, since copies and replays must carry them. Each is a memory in a
// tenant of the server's own, so every backend can keep them and every replica reads the same ones.

/** How long a replica goes on trusting what the store said of a key. */
export const RECHECK_MS = 1000;

const SERVER = { tenantId: SERVER_TENANT };
const domain = "revoked";

/** It holds no readable id of a tenant or an entity. */
export interface Revocation {
  /** One key's id, or what `keysOf` gives for a group of keys. */
  subject: string;
  /** Of a group, it ends the keys that were issued up to this time. */
  at: Date;
}

/** What decides whether a key is revoked. */
export interface IssuedKey {
  id: string;
  tenantId: string;
  entityId?: string;
  isAdmin: boolean;
  /** A key without one counts as older than every revocation. */
  issuedAt?: Date;
}

const GROUP = "keys:";
const ERASED = ":erased";

/** The subject for all the keys of a tenant, or for those that are confined to one of its entities. */
export function keysOf({ tenantId, entityId }: { tenantId: string; entityId?: string }): string {
  const ofTenant = GROUP + entityDigest({ tenantId, entityId: "" });
  return entityId === undefined ? ofTenant : `${ofTenant}:${entityDigest({ tenantId, entityId })}`;
}

/** An admin key spans tenants and is the operator's, so it outlasts the tenant that it names. */
const keysOfErased = (tenantId: string): string => keysOf({ tenantId }) + ERASED;

/** Not a revocation, but kept and copied like one. Its time is that of the closing which it lifts. */
const reopened = (tenantId: string): string => `${keysOf({ tenantId })}:reopened`;

export const isOfErasedTenant = ({ subject }: Revocation): boolean => subject.endsWith(ERASED);

function revocationIn({ entityId, attributes, createdAt }: Memory): Revocation {
  return { subject: entityId, at: typeof attributes.at === "string" ? new Date(attributes.at) : createdAt };
}

async function revocationsOf(store: CaseMemoryStore, subjects: string[]): Promise<Revocation[]> {
  const query = { ...SERVER, entityIds: subjects, domain, limit: LIMITS.limit };
  return (await runAs(SERVER, () => store.query(query))).map(revocationIn);
}

/** Whether `stored` ends every key that `wanted` would. */
function covers(stored: Revocation, wanted: Revocation): boolean {
  return stored.subject === wanted.subject && (!stored.subject.startsWith(GROUP) || stored.at >= wanted.at);
}

/** Whether the store's principal lets the server's tenant be read. */
export function reachesRevocations(store: CaseMemoryStore): boolean {
  return runAs(SERVER, () => store.principal()) !== undefined;
}

export async function isRevoked(store: CaseMemoryStore, key: IssuedKey): Promise<boolean> {
  const { id, tenantId, entityId, isAdmin, issuedAt: at = new Date(0) } = key;
  const subjects = [id, keysOf({ tenantId })];
  if (entityId !== undefined) subjects.push(keysOf({ tenantId, entityId }));
  if (!isAdmin) subjects.push(keysOfErased(tenantId));
  return (await revocationsOf(store, subjects)).some((each) => covers(each, { subject: each.subject, at }));
}

/** Whether the tenant has been closed for its erasure, and not reopened since. */
export async function isClosed(store: CaseMemoryStore, tenantId: string): Promise<boolean> {
  const closing = await latestRevocation(store, keysOfErased(tenantId));
  return closing !== undefined && !(await hasRevocation(store, { ...closing, subject: reopened(tenantId) }));
}

export function close(store: CaseMemoryStore, tenantId: string): Promise<void> {
  return revoke(store, keysOfErased(tenantId));
}

/** Resolves to whether the tenant was closed. What was issued before its closing stays revoked. */
export async function reopen(store: CaseMemoryStore, tenantId: string): Promise<boolean> {
  const closing = await latestRevocation(store, keysOfErased(tenantId));
  if (!closing || !(await isClosed(store, tenantId))) return false;
  await storeRevocation(store, { ...closing, subject: reopened(tenantId) });
  return true;
}

export async function latestRevocation(
  store: CaseMemoryStore,
  subject: string,
): Promise<Revocation | undefined> {
  return (await revocationsOf(store, [subject])).toSorted((a, b) => +b.at - +a.at)[0];
}

export async function hasRevocation(store: CaseMemoryStore, wanted: Revocation): Promise<boolean> {
  return (await revocationsOf(store, [wanted.subject])).some((stored) => covers(stored, wanted));
}

/** Stores a revocation, unless it is there already. This is all that a copy or a replay needs to do. */
export async function storeRevocation(store: CaseMemoryStore, revocation: Revocation): Promise<void> {
  const place = { ...SERVER, entityId: revocation.subject };
  const attributes = { at: revocation.at.toISOString() };
  await runAs(SERVER, async () => {
    if (!(await hasRevocation(store, revocation)))
      await store.store({ ...place, domain, text: "This key is revoked.", attributes });
    // Without it, a purge of every tenant would bring the keys back.
    if (store.capabilities.has("holds"))
      await store.hold({ ...place, holdId: domain, reference: "a revoked key" });
  });
}

/** Every new revocation is made here. Once this resolves, every server on the store refuses those keys. */
export async function revoke(store: CaseMemoryStore, subject: string): Promise<void> {
  await storeRevocation(store, { subject, at: new Date() });
  await sleep(RECHECK_MS);
}

/**
 * Call it before `eraseTenant`, so that no key writes the tenant back. It ends no key if the guard or a hold is
 * about to refuse the erasure. Behind a `remote` store, the server does this itself.
 */
export async function revokeBeforeErasing(store: CaseMemoryStore, tenantId: string): Promise<void> {
  if (store.backend === "remote") return;
  const erasure = await store.checkErasure({ kind: "eraseTenant", tenantId });
  if (!(await refusalOf(store, erasure, Date.now()))) await close(store, tenantId);
}

/** Copies the revocations that may bear on `tenantIds`, or else all. One of a single key does not say whose key it was. */
export async function copyRevocations(
  from: CaseMemoryStore,
  to: CaseMemoryStore,
  { tenantIds, onNotice }: JobOptions & { tenantIds?: readonly string[] },
): Promise<void> {
  const groups = tenantIds?.map((tenantId) => keysOf({ tenantId })) ?? [GROUP];
  const bears = ({ subject }: Revocation): boolean =>
    !subject.startsWith(GROUP) || groups.some((group) => subject.startsWith(group));
  const revocations: Revocation[] = [];
  try {
    await runAs(SERVER, async () => {
      for await (const page of heldPages(from, { ...SERVER, domain }))
        revocations.push(...page.map(revocationIn).filter(bears));
    });
  } catch (error) {
    if (!isMemoryError(error, "PERMISSION_DENIED")) throw error;
    onNotice?.("Revoked keys were not copied, since only a cross-tenant admin can read them in the source.");
  }
  for (const revocation of revocations) await storeRevocation(to, revocation);
}
