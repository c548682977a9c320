import { type CaseMemoryStore, type Hold, MemoryError } from "@casemem/core";
import { holdOn } from "@casemem/core/internal";
import type { Receipt } from "../erasure/receipts.js";
import { heldPages, holdsOf } from "../job.js";
import { ErasedSet } from "./erased-set.js";
import type { HashedTarget } from "./format.js";
import type { Ledger } from "./ledger.js";
import type { CheckedLedger, LedgerRecord, ReadOptions } from "./records.js";
import { sightingsIn } from "./survivors.js";

export interface ProofOptions extends ReadOptions {
  tenantId: string;
  entityId: string;
}

export interface ProofEntry {
  /** The ledger's `path`, and the entry's number in it. */
  ledger: string;
  seq: number;
  at: Date;
  kind: Exclude<Receipt["kind"], "replay">;
  reference?: string;
  /** Whether it named everything of the entity, and not only a part. */
  whole: boolean;
  /** `"unconfirmed"`: the job failed or was stopped, so the entry counts, and only the store shows what came of it. */
  outcome: "done" | "unconfirmed" | "refused" | "held";
  /** The memories that the call removed or redacted, other entities' included. */
  memories?: number;
}

/** It names the entity, and holds no memory text. */
export interface Proof {
  /** Whether an erasure of the whole entity is recorded, and nothing of it is in the store. */
  ok: boolean;
  /** Why not, each with its remedy. */
  problems: string[];
  tenantId: string;
  entityId: string;
  at: Date;
  backend: string;
  location: string;
  /** Each has a whole chain. */
  ledgers: CheckedLedger[];
  entries: ProofEntry[];
  /** The memories in the store now. */
  present: {
    /** The entity's own that an entry covers, and no hold. */
    covered: number;
    /** The entity's own under a hold. */
    held: number;
    /** The rest of the entity's own. */
    other: number;
    /** Anyone's that have redacted words again: free, and under a hold. */
    unredacted: number;
    unredactedHeld: number;
  };
  holds: Hold[];
  beyondReach: string[];
}

const BEYOND_REACH = [
  "Backups and replicas of the store. After a restore or a failover, the ledger must be replayed.",
  "Erased bytes in the engine's files until a scrub, and in its logs and their archives.",
  "Mentions in other entities' memories, apart from those redacted. One that a legal hold kept is not recorded.",
  "The same person under another id or tenant.",
  "Copies outside the store: exports, logs, and what was sent to a model or an embedder.",
];

function outcomeOf({ outcome, refused }: LedgerRecord): ProofEntry["outcome"] {
  if (refused) return outcome?.held ? "held" : "refused";
  return outcome?.erased === undefined ? "unconfirmed" : "done";
}

/** Notes the entity's entries, and selects the records that bear on it. */
function selector(
  ledger: Ledger,
  options: ProofOptions,
  entries: ProofEntry[],
): (record: LedgerRecord) => boolean {
  const tenant = ledger.codec.hashTenant(options.tenantId);
  const entity = ledger.codec.hashId("entity", options.tenantId, options.entityId);
  const reaches = (target: HashedTarget) => target.tenant === tenant && (target.entity ?? entity) === entity;
  return (record) => {
    const { kind, reference, targets, redaction } = record.intent;
    const alsoNamed = record.outcome?.also?.some((target) => target.entity === entity);
    const isListed = redaction
      ? redaction.about === entity
      : targets.some((target) => reaches(target) && (target.entity !== undefined || kind === "eraseTenant"));
    if (isListed) {
      entries.push({
        ...{ ledger: ledger.path, seq: record.seq, at: new Date(record.at), kind, reference },
        whole: ["eraseEntity", "eraseEntityAcrossTenants", "eraseTenant"].includes(kind),
        // A hold on another entity may have stopped the call after it had erased this one.
        outcome: alsoNamed && record.refused ? "done" : outcomeOf(record),
        memories: record.outcome?.erased,
      });
    }
    // Words that were not said to be anyone's may be this person's.
    return redaction
      ? redaction.tenant === tenant && (redaction.about ?? entity) === entity
      : targets.some(reaches);
  };
}

function problemsOf({ entries, present }: Pick<Proof, "entries" | "present">): string[] {
  const isRecorded = entries.some(
    ({ whole, outcome }) => whole && (outcome === "done" || outcome === "unconfirmed"),
  );
  const problems: [number, string][] = [
    [present.covered, "Erased memories are in the store again (#). Replay the ledger."],
    [present.held, "Memories are kept under a legal hold (#). Erase the entity once it is released."],
    [present.other, "The store has memories of the entity that no entry covers (#). Erase the entity."],
    [present.unredacted, "Memories have redacted words again (#). Replay the ledger."],
    [
      present.unredactedHeld,
      "Held memories have redacted words again (#). Replay the ledger after their release.",
    ],
  ];
  return [
    ...(isRecorded
      ? []
      : [
          "The ledger records no erasure of the whole entity. Check the ids, or erase it with the ledger set.",
        ]),
    ...problems.flatMap(([count, problem]) => (count > 0 ? problem.replace("#", String(count)) : [])),
  ];
}

/** A report to file on one entity's erasure. It rejects if a chain is broken, and changes nothing. */
export async function proveErasure(
  store: CaseMemoryStore,
  ledger: Ledger | readonly Ledger[],
  options: ProofOptions,
): Promise<Proof> {
  const { tenantId, entityId } = options;
  if (typeof entityId !== "string") throw new MemoryError("INVALID_INPUT", "A proof needs an entityId.");
  if (!store.capabilities.has("scan")) {
    throw new MemoryError(
      "UNSUPPORTED",
      `The ${store.backend} backend cannot list an entity's memories, so it cannot show that none is left.`,
    );
  }
  // Refuses bad ids and a foreign tenant before the ledger is read.
  await store.scan({ tenantId, entityId, limit: 1 });
  const entries: ProofEntry[] = [];
  const erased = await ErasedSet.read(ledger, options, (each) => selector(each, options, entries));
  entries.sort((a, b) => +a.at - +b.at || a.seq - b.seq);

  const at = new Date();
  const holds = await holdsOf(store, { tenantId, entityId });
  const present = { covered: 0, held: 0, other: 0, unredacted: 0, unredactedHeld: 0 };
  for await (const page of heldPages(store, { tenantId, entityId }))
    for (const memory of page)
      present[holdOn(holds, memory) ? "held" : erased.match(memory) ? "covered" : "other"]++;
  if (erased.redactsIn(tenantId)) {
    for await (const sightings of sightingsIn(store, erased.redactionsAlone(), tenantId, options))
      for (const { hold } of sightings) present[hold ? "unredactedHeld" : "unredacted"]++;
  }
  const problems = problemsOf({ entries, present });
  return {
    ...{ ok: problems.length === 0, problems, tenantId, entityId, at },
    ...{ backend: store.backend, location: store.location, ledgers: erased.ledgers },
    ...{ entries, present, holds, beyondReach: [...BEYOND_REACH] },
  };
}
