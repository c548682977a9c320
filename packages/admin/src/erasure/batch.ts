import {
  type CaseMemoryStore,
  type Erasure,
  MemoryError,
  type MemoryErrorCode,
  runErasure,
} from "@casemem/core";
import { isHeldConflict, mapConcurrently } from "@casemem/core/internal";
import { type JobOptions, located, optionNamed } from "../job.js";
import { countErasure } from "./count.js";
import {
  type Attempt,
  attempt,
  makeReceipt,
  now,
  type Plan,
  plan,
  type Receipt,
  type ReceiptOptions,
  recorded,
} from "./receipts.js";

export interface EntityRef {
  tenantId: string;
  entityId: string;
  /** Where it stands in its list, such as a line of a file, for messages and results. */
  row?: number;
}

export interface ListedEntity extends EntityRef {
  /** The encoding that its ids were only guessed to be in. Finding nothing is then a failure. */
  guessedEncoding?: string;
}

export interface EntityResult extends EntityRef {
  /** In a dry run, `"erased"` means that it would be. */
  status: "erased" | "none-found" | "failed";
  erased: number;
  error?: { code: MemoryErrorCode; message: string };
  /** Set if it failed because of a legal hold, which `error` names. */
  held?: true;
}

export interface BatchOptions extends ReceiptOptions, JobOptions {
  dryRun?: boolean;
  /** Erasures under way at once. Defaults to 8. */
  concurrency?: number;
}

export interface BatchReport {
  /** The number of memories removed. */
  erased: number;
  /** The entity ids that had none. */
  notFound: string[];
  /** The entity ids to try again. */
  failed: string[];
  /** Those of `failed` that a legal hold keeps whole. Absent if there are none. */
  held?: string[];
  /** One per distinct entity, in the order given. */
  rows: EntityResult[];
  /** Absent in a dry run. */
  receipt?: Receipt;
}

/** This many erasures share the ledger's two syncs. */
const CHUNK_SIZE = 500;
/** After this many failures in a row the store is taken to be down, and the rest is not kept waiting. */
const MAX_FAILURES_IN_A_ROW = 24;

async function checkAll(
  store: CaseMemoryStore,
  entities: Iterable<ListedEntity>,
): Promise<[ListedEntity, Erasure][]> {
  const checked = new Map<string, [ListedEntity, Erasure]>();
  let position = 0;
  for (const { tenantId, entityId, row, guessedEncoding } of entities) {
    position++;
    try {
      const erasure = await store.checkErasure({ kind: "eraseEntity", tenantId, entityId });
      const key = `${tenantId}\0${entityId}`;
      if (!checked.has(key))
        checked.set(key, [{ row, tenantId, entityId, ...(guessedEncoding && { guessedEncoding }) }, erasure]);
    } catch (error) {
      throw located(error, `Nothing was erased. Row ${row ?? position}`);
    }
  }
  return [...checked.values()];
}

function resultOf(entity: ListedEntity, { erased, error }: Attempt, options: JobOptions): EntityResult {
  if (!error && erased === 0 && entity.guessedEncoding) {
    const message = `Nothing was found, and the id may be misread: the list was taken for ${entity.guessedEncoding}. Name its encoding with ${optionNamed("encoding", options)}.`;
    return { ...entity, status: "failed", erased, error: { code: "INVALID_INPUT", message } };
  }
  if (!error) return { ...entity, status: erased > 0 ? "erased" : "none-found", erased };
  const { code, message } = error;
  return {
    ...entity,
    status: "failed",
    erased,
    error: { code, message },
    ...(isHeldConflict(error) && { held: true }),
  };
}

async function count(store: CaseMemoryStore, erasure: Erasure, at: Date): Promise<Attempt> {
  try {
    return { at, erased: await countErasure(store, erasure) };
  } catch (error) {
    if (!isHeldConflict(error)) throw error;
    return { at, erased: 0, error: error as MemoryError };
  }
}

/**
 * Erases many entities. All are validated and authorised before the first is erased; after that, a failure
 * is reported on its row. Running the same batch again is safe, and finishes an interrupted one.
 */
export async function eraseEntities(
  store: CaseMemoryStore,
  entities: Iterable<ListedEntity>,
  options: BatchOptions = {},
): Promise<BatchReport> {
  const { dryRun = false, concurrency = 8 } = options;
  if (!Number.isInteger(concurrency) || concurrency < 1) {
    throw new MemoryError("INVALID_INPUT", "concurrency must be a whole number from 1.");
  }
  const at = now(options);
  const checked = await checkAll(store, entities);
  const notTried: Attempt = {
    at,
    erased: 0,
    error: new MemoryError("UNAVAILABLE", "Not tried, because the store kept failing. Run the batch again."),
  };
  let done = 0;
  let failuresInARow = 0;
  let failedLooks = 0;

  async function look(erasure: Erasure, recording: ReceiptOptions): Promise<Plan> {
    if (failedLooks >= MAX_FAILURES_IN_A_ROW) return { erasure, at, failure: notTried.error };
    const planned = await plan(store, erasure, recording);
    failedLooks = planned.failure ? failedLooks + 1 : 0;
    return planned;
  }

  async function run(planned: Plan): Promise<Attempt> {
    const { erasure } = planned;
    if (failuresInARow >= MAX_FAILURES_IN_A_ROW) return notTried;
    const result = await (dryRun
      ? count(store, erasure, at)
      : attempt(store, planned, () => runErasure(store, erasure), options));
    // A refusal of one entity says nothing of the store's health.
    const isRefused = result.error?.code === "PERMISSION_DENIED" || isHeldConflict(result.error);
    failuresInARow = result.error && !isRefused ? failuresInARow + 1 : 0;
    options.onProgress?.({ phase: dryRun ? "counting" : "erasing", done: ++done, total: checked.length });
    return result;
  }

  const rows: EntityResult[] = [];
  let ledgerHead: string | undefined;
  for (let start = 0; start < checked.length; start += CHUNK_SIZE) {
    const chunk = checked.slice(start, start + CHUNK_SIZE);
    const recording = dryRun || failuresInARow >= MAX_FAILURES_IN_A_ROW ? {} : options;
    const plans = await mapConcurrently(chunk, ([, erasure]) => look(erasure, recording), concurrency);
    const result = await recorded(store, plans, recording, () => mapConcurrently(plans, run, concurrency));
    ledgerHead = result.ledgerHead ?? ledgerHead;
    for (const [i, [entity]] of chunk.entries())
      rows.push(resultOf(entity, result.attempts[i] as Attempt, options));
  }

  const idsOf = (status: EntityResult["status"]) =>
    rows.filter((row) => row.status === status).map((row) => row.entityId);
  const erased = rows.reduce((sum, row) => sum + row.erased, 0);
  const { reference } = options;
  const receipt = dryRun
    ? undefined
    : makeReceipt(store, { at, kind: "eraseEntity", erased, reference, ledgerHead });
  const held = rows.filter((row) => row.held).map((row) => row.entityId);
  return {
    erased,
    notFound: idsOf("none-found"),
    failed: idsOf("failed"),
    ...(held.length > 0 && { held }),
    rows,
    receipt,
  };
}
