import type { EntityKey } from "@casemem/core";
import { isWhole, type LedgerCodec } from "./format.js";
import type { Ledger } from "./ledger.js";
import { type LedgerRecord, type ReadOptions, readLedgers } from "./records.js";

export type EntityTest = (entity: EntityKey) => boolean;

/** The entities that some of a ledger's records erased whole, alone or with their tenant. A sealed store destroys their keys. */
export class WholeErasures {
  readonly #codec: LedgerCodec;
  /** By the hash of an entity or a tenant. */
  readonly #keyEntries = new Map<string, number>();

  constructor(codec: LedgerCodec) {
    this.#codec = codec;
  }

  add({ intent, outcome, refused }: LedgerRecord): void {
    if (!isWhole(intent.kind)) return;
    // A hold may have stopped the call after it had erased some of its entities.
    for (const { tenant, entity } of refused ? (outcome?.also ?? []) : intent.targets) {
      const hash = entity ?? tenant;
      this.#keyEntries.set(hash, Math.max(this.#keyEntries.get(hash) ?? 0, intent.keyEntry ?? 0));
    }
  }

  has(entity: EntityKey): boolean {
    return this.keyEntryOf(entity) >= 0;
  }

  /** The highest `keyEntry` of the entity's erasures, or -1 if it has had none. */
  keyEntryOf({ tenantId, entityId }: EntityKey): number {
    return Math.max(
      this.#keyEntries.get(this.#codec.hashTenant(tenantId)) ?? -1,
      this.#keyEntries.get(this.#codec.hashId("entity", tenantId, entityId)) ?? -1,
    );
  }
}

/** Resolves to a test of whether the ledgers record an erasure of a whole entity, or of its tenant, that was not refused. */
export async function wholeErasuresIn(
  ledgers: Ledger | readonly Ledger[],
  options: ReadOptions = {},
): Promise<(entity: EntityKey) => boolean> {
  const all = await wholeErasuresAmong(ledgers, options, () => true);
  return (entity) => all.some((erasures) => erasures.has(entity));
}

/** Resolves to a test of whether a key is older than an erasure in this store that should have destroyed it. */
export async function outlivedKeysIn(
  ledgers: Ledger | readonly Ledger[],
  options: ReadOptions,
  storeId: string | undefined,
): Promise<(entity: EntityKey, madeAt: number) => boolean> {
  const all = await wholeErasuresAmong(ledgers, options, ({ intent }) => intent.store === storeId);
  return (entity, madeAt) => all.some((erasures) => erasures.keyEntryOf(entity) > madeAt);
}

async function wholeErasuresAmong(
  ledgers: Ledger | readonly Ledger[],
  options: ReadOptions,
  counts: (record: LedgerRecord) => boolean,
): Promise<WholeErasures[]> {
  const all: WholeErasures[] = [];
  await readLedgers(ledgers, options, ({ codec }) => {
    const erasures = new WholeErasures(codec);
    all.push(erasures);
    return { record: (record) => void (counts(record) && erasures.add(record)) };
  });
  return all;
}
