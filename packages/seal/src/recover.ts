import type { CaseMemoryStore, EntityKey, Sealing } from "@casemem/core";
import { LOST_KEYS, storeRecordOf } from "@casemem/core/internal";
import { EntitySeal } from "./entity-seal.js";
import { type InnerPort, sweep } from "./inner.js";
import type { Keyring } from "./keyring.js";
import { openKeyring, type SealingOptions, settingsOf } from "./open.js";
import { sealedPort } from "./port.js";
import { storedTenants, strayHandles } from "./upkeep.js";

export interface RecoveryOptions extends SealingOptions {
  /** Opens the store with this as its option `sealing`. It is closed afterwards. */
  open(sealing: Sealing): Promise<CaseMemoryStore>;
  /** Whether the ledger has an erasure of the whole entity, or of its tenant. */
  wasErased(entity: EntityKey): boolean;
  /** Deletes the rows whose keys are lost. A newer backup of the key store could then not bring them back. */
  discardLost?: boolean;
}

export interface Recovery {
  /** How many entities got their keys after the backup was made. Their rows cannot be read. */
  lost: { tenantId: string; entities: number }[];
  /** How many keys of erased entities the backup had brought back. */
  destroyed: number;
}

/**
 * A key that a ticket made has no entity's id, though it may have been given one after the backup. If anything is stored
 * under it, that has the id. Otherwise it may be an erased person's, which no ledger can tell, so it is destroyed.
 */
async function resolveUnnamedKeys(port: InnerPort, keyring: Keyring, tenantId: string): Promise<void> {
  const { records, root } = await keyring.look({ tenantId });
  const handles: string[] = [];
  for (const record of records) {
    const seal = new EntitySeal(record, root.open(record));
    if (seal.entityId !== undefined) continue;
    const [row] = await port.page({ ...seal.stored, afterSeq: 0, limit: 1, includeEmbeddings: false });
    const stored = row ?? (await port.readHolds(seal.stored))[0];
    const entityId = stored && seal.entityIdIn(stored);
    if (entityId) await keyring.name({ tenantId, entityId }, seal);
    else if (!stored) handles.push(seal.handle);
  }
  if (handles.length === 0) return;
  await keyring.change(async (mark, current) => {
    const closed = await keyring.store.close(mark, current.generation, { handles });
    // A process that was not stopped may have named one, and written under it.
    const unused = closed.filter((record) => current.open(record).entityId === undefined);
    await keyring.store.destroy(mark, unused, new Map());
    await keyring.store.reopen(closed);
  });
}

async function recover(
  port: InnerPort,
  keyring: Keyring,
  { wasErased, discardLost }: RecoveryOptions,
): Promise<Recovery> {
  const lost: Recovery["lost"] = [];
  for (const tenantId of await storedTenants(port)) {
    const { unknown } = await strayHandles(port, keyring, tenantId);
    if (unknown.length > 0) lost.push({ tenantId, entities: unknown.length });
    if (discardLost) for (const entityId of unknown) await sweep(port, { tenantId, entityId });
  }
  for (const tenantId of await keyring.store.tenants()) await resolveUnnamedKeys(port, keyring, tenantId);
  const destroyed = (await sealedPort(port, keyring).destroyUnusedKeys?.(wasErased)) as number;
  return { lost, destroyed };
}

/**
 * Makes a store usable with a key store that was restored from a backup, and destroys again the keys that had been
 * destroyed since. Stop every other process first. It is safe to repeat, and by default deletes no memory.
 */
export async function recoverKeys(options: RecoveryOptions): Promise<Recovery> {
  const settings = settingsOf(options);
  let recovering: (() => Promise<Recovery>) | undefined;
  await using store = await options.open({
    async wrap(given, storeOptions) {
      const { port, keyring } = await openKeyring(given, settings, storeOptions, true);
      recovering = () => recover(port, keyring, options);
      return sealedPort(port, keyring);
    },
  });
  const recovery = await (recovering as () => Promise<Recovery>)();
  const kept = options.discardLost ? 0 : recovery.lost.reduce((sum, { entities }) => sum + entities, 0);
  await storeRecordOf(store)?.change(LOST_KEYS, () => String(kept));
  return recovery;
}
