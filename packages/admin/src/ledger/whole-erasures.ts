import type { EntityKey } from "@casemem/core";
import { isWhole, type LedgerCodec } from "./format.js";
import type { Ledger } from "./ledger.js";
import { type LedgerRecord, type ReadOptions, readLedgers } from "./records.js";

export type EntityTest = (entity: EntityKey) => boolean;

/** The entities that some of a ledger's records erased whole, alone or with their tenant. A sealed store destroys their keys. */
export class WholeErasures {
  readonly #codec: LedgerCodec;
  readonly #hashes = new Set<string>();

  constructor(codec: LedgerCodec) {
    this.#codec = codec;
  }

  add({ intent, outcome, refused }: LedgerRecord): void {
    if (!isWhole(intent.kind)) return;
    // A hold may have stopped the call after it had erased some of its entities.
    for (const { tenant, entity } of refused ? (outcome?.also ?? []) : intent.targets)
      this.#hashes.add(entity ?? tenant);
  }

  has({ tenantId, entityId }: EntityKey): boolean {
    return (
      this.#hashes.has(this.#codec.hashTenant(tenantId)) ||
      this.#hashes.has(this.#codec.hashId("entity", tenantId, entityId))
    );
  }
}

/** Resolves to a test of whether the ledgers record an erasure of a whole entity, or of its tenant, that was not refused. */
export function wholeErasuresIn(
  ledgers: Ledger | readonly Ledger[],
  options: ReadOptions = {},
): Promise<(entity: EntityKey) => boolean> {
  return wholeErasuresAmong(ledgers, options, () => true);
}

/** The same for those that were cut off or failed, and so may have left a key. */
export function unconfirmedErasuresIn(
  ledgers: Ledger | readonly Ledger[],
  options: ReadOptions,
): Promise<EntityTest> {
  return wholeErasuresAmong(ledgers, options, ({ done, refused }) => !done && !refused);
}

async function wholeErasuresAmong(
  ledgers: Ledger | readonly Ledger[],
  options: ReadOptions,
  counts: (record: LedgerRecord) => boolean,
): Promise<EntityTest> {
  const all: WholeErasures[] = [];
  await readLedgers(ledgers, options, ({ codec }) => {
    const erasures = new WholeErasures(codec);
    all.push(erasures);
    return { record: (record) => void (counts(record) && erasures.add(record)) };
  });
  return (entity) => all.some((erasures) => erasures.has(entity));
}
