import { setTimeout as sleep } from "node:timers/promises";
import { type CaseMemoryStore, MemoryError, runAs } from "@casemem/core";
import { z } from "zod";
import { SERVER_TENANT } from "./key.js";

/** How long a replica goes on trusting what the store said of a key. */
export const RECHECK_MS = 1000;

const SERVER = { tenantId: SERVER_TENANT };
const domain = "revoked";

export function checkReachesRevocations(store: CaseMemoryStore): void {
  if (runAs(SERVER, () => store.principal()) !== undefined) return;
  throw new MemoryError(
    "BAD_CONFIG",
    "The store's principal keeps the server from its list of revoked keys. Open the store with none: each key brings its own.",
  );
}

export async function isRevoked(store: CaseMemoryStore, id: string): Promise<boolean> {
  const found = await runAs(SERVER, () => store.query({ ...SERVER, entityIds: [id], domain, limit: 1 }));
  return found.length > 0;
}

/** Records in the store that the key is revoked. Once this resolves, every server on that store refuses it. */
export async function revokeKey(store: CaseMemoryStore, id: string): Promise<void> {
  if (!z.uuid().safeParse(id).success)
    throw new MemoryError("INVALID_INPUT", "A key's id is the UUID that was given when it was made.");
  const entityId = id.toLowerCase();
  if (!(await isRevoked(store, entityId)))
    await runAs(SERVER, () => store.store({ ...SERVER, entityId, domain, text: "This key is revoked." }));
  // Without it, a purge of every tenant would bring the key back.
  const hold = { ...SERVER, entityId, holdId: domain, reference: "a revoked key" };
  if (store.capabilities.has("holds")) await runAs(SERVER, () => store.hold(hold));
  await sleep(RECHECK_MS);
}
