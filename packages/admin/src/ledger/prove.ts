import { type CaseMemoryStore, type Hold, isMemoryError, MemoryError } from "@casemem/core";
import { hasLostKeys, holdOn, internalsOf, storeRecordOf } from "@casemem/core/internal";
import type { Receipt } from "../erasure/receipts.js";
import { entityIds, heldPages, holdsOf } from "../job.js";
import { ErasedSet, LOST_END } from "./erased-set.js";
import { pastRefusal } from "./follower.js";
import { type HashedTarget, isWhole } from "./format.js";
import type { Ledger } from "./ledger.js";
import type { CheckedLedger, LedgerRecord, ReadOptions } from "./records.js";
import { sourcesOf } from "./standing.js";
import { holdFinder, pagesToCheck } from "./survivors.js";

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
  /**
   * - `"erased"`: recorded erasures removed the entity's memories, one of them named it whole, and nothing is left.
   * - `"nothing-found"`: nothing is stored under this id, and no recorded erasure removed anything under it.
   * - `"not-proved"`: something is left, the whole entity was never erased, or the ledger has lost its end.
   */
  verdict: "erased" | "nothing-found" | "not-proved";
  /** Whether the verdict is `"erased"`. */
  ok: boolean;
  /** Why not, each with its remedy. */
  problems: string[];
  /** The tenant's entities that have memories, and whose ids differ from this one only in case or spaces. */
  similarIds: string[];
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
    /** Anyone's that have words which a redaction took out or has yet to: free, and under a hold. */
    unredacted: number;
    unredactedHeld: number;
  };
  holds: Hold[];
  /**
   * For an erasure that was made in this sealed store, what its key store says of the entity's key. `"replaced"` means
   * that it was destroyed, and that a new one has been made since, as for a hold or a ticket.
   */
  key?: "destroyed" | "replaced" | "kept";
  beyondReach: string[];
}

const COPIES_OF_THE_STORE = [
  "Backups and replicas of the store. After a restore or a failover, the ledger must be replayed.",
  "Erased bytes in the engine's files until a scrub, and in its logs and their archives.",
];
const ROWS_WITHOUT_A_KEY =
  "Rows whose keys are lost, which may include this entity's. A newer backup of the key store would open them, and the ledger must then be replayed.";
const COPIES_WITHOUT_A_KEY = [
  "Older copies of the key store, with its logs, until they are deleted or the master key is rotated and destroyed.",
  "What sealing leaves readable in copies of the store, under no name: the tenant, times, importance and lengths.",
  "What a redaction took out of other entities' memories, in backups and replicas, and in the engine's files until a scrub.",
];
const BEYOND_REACH = [
  "Mentions in other entities' memories, apart from those that a redaction was given, and any in an id.",
  "The same person under another id or tenant.",
  "Copies outside the store: exports, logs, and what was sent to a model or an embedder.",
];

function outcomeOf({ outcome, refused }: LedgerRecord): ProofEntry["outcome"] {
  if (refused) return outcome?.held ? "held" : "refused";
  return outcome?.erased === undefined ? "unconfirmed" : "done";
}

/** Whether an erasure that is about the entity removed any of its memories, or saw some and was not refused. */
function removedFrom(entity: string, { intent: { saw }, outcome, done, refused }: LedgerRecord): boolean {
  if (refused) return outcome?.also?.some((target) => target.entity === entity) ?? false;
  if (saw?.entities !== undefined) return saw.entities.includes(entity) && outcome?.erased !== 0;
  return done ? outcome?.erased !== 0 : (saw?.count ?? 0) > 0;
}

/** What the ledgers say of one entity. */
interface Past {
  entries: ProofEntry[];
  removedAny: boolean;
  /** The latest erasure of the whole entity that was not refused. */
  whole?: LedgerRecord;
}

/** Notes the entity's entries, and selects the records that bear on it. */
function selector(ledger: Ledger, options: ProofOptions, past: Past): (record: LedgerRecord) => boolean {
  const tenant = ledger.codec.hashTenant(options.tenantId);
  const entity = ledger.codec.hashId("entity", options.tenantId, options.entityId);
  const reaches = (target: HashedTarget) => target.tenant === tenant && (target.entity ?? entity) === entity;
  return (record) => {
    const { kind, reference, targets, redaction, rectification, saw } = record.intent;
    const isRectified = rectification?.entity === entity;
    const alsoNamed = record.outcome?.also?.some((target) => target.entity === entity);
    const isListed = redaction
      ? redaction.about === entity
      : targets.some(
          (target) =>
            reaches(target) &&
            (target.entity !== undefined || kind === "eraseTenant" || saw?.entities?.includes(entity)),
        );
    if (isListed && !redaction) past.removedAny ||= removedFrom(entity, record);
    if (isListed && isWhole(kind) && (!record.refused || alsoNamed) && record.at >= (past.whole?.at ?? 0))
      past.whole = record;
    if (isListed || isRectified) {
      past.entries.push({
        ...{ ledger: ledger.path, seq: record.seq, at: new Date(record.at), kind, reference },
        whole: isWhole(kind),
        // A hold on another entity may have stopped the call after it had erased this one.
        outcome: alsoNamed && record.refused ? "done" : outcomeOf(record),
        memories: record.outcome?.erased,
      });
    }
    // Words that were not said to be anyone's may be this person's.
    return redaction
      ? redaction.tenant === tenant && (redaction.about ?? entity) === entity
      : isRectified || targets.some(reaches);
  };
}

const looseForm = (id: string): string =>
  id
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s\p{Cf}]/gu, "");

async function idsLike(store: CaseMemoryStore, { tenantId, entityId }: ProofOptions): Promise<string[]> {
  const similar: string[] = [];
  if (!store.capabilities.has("list")) return similar;
  const sought = looseForm(entityId);
  try {
    for await (const id of entityIds(store, tenantId))
      if (id !== entityId && looseForm(id) === sought) similar.push(id);
  } catch (error) {
    // A key that may not list the tenant is not told who else is in it.
    if (!isMemoryError(error, "PERMISSION_DENIED")) throw error;
  }
  return similar;
}

/** `unfinished` counts those of `present.unredacted` that a redaction left, and that no replay touches. */
function leftovers(present: Proof["present"], unfinished: number): string[] {
  const problems: [number, string][] = [
    [present.covered, "Erased memories are in the store again (#). Replay the ledger."],
    [present.held, "Memories are kept under a legal hold (#). Erase the entity once it is released."],
    [present.other, "The store has memories of the entity that no entry covers (#). Erase the entity."],
    [present.unredacted - unfinished, "Memories have words that were to be redacted (#). Replay the ledger."],
    [unfinished, "A redaction was not finished, and memories still have its words (#). Run it again."],
    [
      present.unredactedHeld,
      "Held memories have words that were to be redacted (#). Run the redaction again after their release.",
    ],
  ];
  return problems.flatMap(([count, problem]) => (count > 0 ? problem.replace("#", String(count)) : []));
}

/** An erasure deletes the rows first, so one that was cut off may leave the key and no memory. */
async function keyAfter(
  erasure: LedgerRecord | undefined,
  store: CaseMemoryStore,
  { tenantId, entityId }: ProofOptions,
): Promise<Proof["key"]> {
  const { keyMadeAt } = internalsOf(store).dispatcher.backend;
  if (!keyMadeAt || !erasure || erasure.intent.store !== (await storeRecordOf(store)?.read())?.id)
    return undefined;
  const madeAt = await keyMadeAt({ tenantId, entityId });
  if (madeAt === undefined) return "destroyed";
  return madeAt >= (erasure.intent.keyEntry ?? Infinity) ? "replaced" : "kept";
}

function judge(
  { entries, removedAny }: Past,
  left: string[],
  similarIds: string[],
): Pick<Proof, "verdict" | "problems"> {
  const isRecorded = entries.some(
    ({ whole, outcome }) => whole && (outcome === "done" || outcome === "unconfirmed"),
  );
  const problems = isRecorded
    ? left
    : [
        "The ledger records no erasure of the whole entity. Check the ids, or erase it with the ledger set.",
        ...left,
      ];
  if (removedAny || left.length > 0)
    return { verdict: problems.length > 0 ? "not-proved" : "erased", problems };
  const advice = similarIds.map(
    (id) =>
      `The id ${JSON.stringify(id)} differs only in case or spaces, and has memories. If it was meant, erase it.`,
  );
  if (isRecorded) advice.push("No erasure found a memory under this id. Check that it is the right one.");
  return { verdict: "nothing-found", problems: [...advice, ...problems] };
}

async function prove(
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
  const past: Past = { entries: [], removedAny: false };
  const selectorFor = (each: Ledger) => selector(each, options, past);
  const erased = await ErasedSet.read(ledger, { ...options, store, selectorFor });
  const { entries } = past;
  entries.sort((a, b) => +a.at - +b.at || a.seq - b.seq);

  const at = new Date();
  const holds = await holdsOf(store, { tenantId, entityId });
  const present = { covered: 0, held: 0, other: 0, unredacted: 0, unredactedHeld: 0 };
  for await (const page of heldPages(store, { tenantId, entityId }))
    for (const memory of page)
      present[holdOn(holds, memory) ? "held" : erased.match(memory) ? "covered" : "other"]++;
  let unfinished = 0;
  const redactions = erased.redactionsAlone();
  if (redactions.touches(tenantId)) {
    const holdOver = holdFinder(await holdsOf(store, { tenantId }));
    for await (const page of pagesToCheck(store, redactions, tenantId, options)) {
      for (const memory of page) {
        const hold = holdOver(memory);
        const isBack = redactions.wordsBackIn(memory).length > 0;
        if (!isBack && !redactions.leftWordsIn(memory)) continue;
        present[hold ? "unredactedHeld" : "unredacted"]++;
        if (!hold && !isBack) unfinished++;
      }
    }
  }
  const sources = (await sourcesOf(store)).map(
    (location) =>
      `${location}, which this store was copied from. It and its backups keep what they had, until they are deleted.`,
  );
  const unseen = hasLostKeys(await storeRecordOf(store)?.read()) ? [ROWS_WITHOUT_A_KEY] : [];
  const similarIds = await idsLike(store, options);
  const found = await keyAfter(past.whole, store, options);
  // An id that never had memories has no key either, which is not to say that one was destroyed.
  const key = past.removedAny || found === "kept" ? found : undefined;
  const left = leftovers(present, unfinished);
  if (erased.hasLostEnd)
    left.push(`The store has followed entries that the ledger no longer has. ${LOST_END}`);
  if (key === "kept")
    left.push("The entity's key has not been destroyed, so backups still open. Erase the entity.");
  const copies = key === undefined || key === "kept" ? COPIES_OF_THE_STORE : COPIES_WITHOUT_A_KEY;
  const { verdict, problems } = judge(past, left, similarIds);
  return {
    ...{ verdict, ok: verdict === "erased", problems, similarIds, tenantId, entityId, at },
    ...{ backend: store.backend, location: store.location, ledgers: erased.ledgers },
    ...{
      entries,
      present,
      holds,
      ...(key && { key }),
      beyondReach: [...unseen, ...sources, ...copies, ...BEYOND_REACH],
    },
  };
}

/** A report to file on one entity's erasure. It rejects if a chain is broken, and changes nothing. */
export function proveErasure(
  store: CaseMemoryStore,
  ledger: Ledger | readonly Ledger[],
  options: ProofOptions,
): Promise<Proof> {
  return pastRefusal(() => prove(store, ledger, options));
}
