import { existsSync, realpathSync } from "node:fs";
import { dirname } from "node:path";
import type { Diagnosis, Finding, ScrubReport } from "@casemem/core";
import { entitiesOf } from "@casemem/core/internal";
import { type InnerPort, sweep } from "./inner.js";
import type { Keyring } from "./keyring.js";

const HANDLES_AT_ONCE = 5_000;

/** The tenants that have rows or holds, in order. */
export async function storedTenants(port: InnerPort): Promise<string[]> {
  return [...new Set([...(await port.listTenants()), ...((await port.listHeldTenants?.()) ?? [])])].sort();
}

/** The handles that a tenant's rows and holds are stored under, where no key opens them. */
export async function strayHandles(
  port: InnerPort,
  keyring: Keyring,
  tenantId: string,
): Promise<{ destroyed: string[]; unknown: string[] }> {
  const stored = new Set((await port.readHolds({ tenantId })).map(({ entityId }) => entityId));
  for await (const handle of entitiesOf(port, { tenantId })) stored.add(handle);
  const mark = await keyring.marks.current();
  const strays = { destroyed: [] as string[], unknown: [] as string[] };
  for (let all = [...stored], from = 0; from < all.length; from += HANDLES_AT_ONCE) {
    const handles = all.slice(from, from + HANDLES_AT_ONCE);
    const { records, destroyed } = await keyring.look({ handles }, mark);
    const known = new Set([...destroyed, ...records.map(({ handle }) => handle)]);
    strays.destroyed.push(...destroyed);
    strays.unknown.push(...handles.filter((handle) => !known.has(handle)));
  }
  return strays;
}

/** Deletes the rows of keys that the key store says it has destroyed, as a restore brings back. It spares all others. */
export async function sweepTenant(port: InnerPort, keyring: Keyring, tenantId: string): Promise<void> {
  for (const entityId of (await strayHandles(port, keyring, tenantId)).destroyed)
    await sweep(port, { tenantId, entityId });
}

export async function scrub(port: InnerPort, keyring: Keyring): Promise<ScrubReport> {
  for (const tenantId of await storedTenants(port)) await sweepTenant(port, keyring, tenantId);
  const report = (await port.scrub?.()) ?? { status: "done", beyondReach: [] };
  return {
    ...report,
    beyondReach: [...report.beyondReach, "older copies of the key store, until the master key is rotated"],
  };
}

/** What one backup of the data would take, named as the key store names its own. */
async function homeOf(port: InnerPort): Promise<string | undefined> {
  const path = port.location.slice(port.location.indexOf(":") + 1);
  return port.serverId?.() ?? (existsSync(path) ? dirname(realpathSync(path)) : undefined);
}

export async function diagnose(port: InnerPort, keyring: Keyring): Promise<Diagnosis> {
  const diagnosis = (await port.diagnose?.()) ?? { findings: [] };
  const { database } = keyring.store;
  await keyring.store.checkWhole();
  const findings: Finding[] = [...diagnosis.findings];
  if ((await database.home()) === (await homeOf(port)))
    findings.push({
      severity: "error",
      problem: `The key store ${database.location} is kept with the data, so a backup of the data has the keys, and erased people stay readable in it.`,
      remedy: "Move the key store to another server or folder, and back it up apart.",
    });
  let unknown = 0;
  for (const tenantId of await storedTenants(port))
    unknown += (await strayHandles(port, keyring, tenantId)).unknown.length;
  if (unknown > 0)
    findings.push({
      severity: "error",
      problem: `The key store has no key for ${unknown} of the store's entities, whose memories cannot be read.`,
      remedy:
        "Restore a newer backup of the key store. If there is none, casemem seal recover --discard-lost deletes their rows.",
    });
  return { ...diagnosis, findings };
}
