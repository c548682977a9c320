import { setTimeout as sleep } from "node:timers/promises";
import {
  type CaseMemoryStore,
  type Erasure,
  erasureTargets,
  MemoryError,
  type MemoryStore,
  redactError,
  runErasure,
  toMemoryError,
} from "@casemem/core";
import { addErasureHook, type Errand, errands, isHeldConflict, isRefusal } from "@casemem/core/internal";
import { located } from "../job.js";
import { formatHead, type Intent, type Link, type Outcome } from "../ledger/format.js";
import type { Ledger } from "../ledger/ledger.js";
import { isRefusalCode } from "../ledger/records.js";
import { type Covered, goneSince, type Survey, survey } from "./survey.js";

/** Proof of an erasure. It holds no memory text and does not name who was erased, so it can be kept. */
export interface Receipt {
  at: Date;
  actor?: string;
  reference?: string;
  backend: string;
  location: string;
  kind: Erasure["kind"] | "replay" | "redact" | "rectify";
  /** The number of memories removed, redacted or rectified. */
  erased: number;
  /** Whether the backend may keep a readable copy. */
  residue: boolean;
  /** The ledger's last entry for this erasure. A ledger that later lacks it has been truncated. */
  ledgerHead?: string;
}

export interface ReceiptOptions {
  ledger?: Ledger;
  /** A ticket or request number. The ledger keeps it readable, so put no personal data in it. */
  reference?: string;
  /** Give the store's clock if it has one: a replay compares these times with `storedAt`. */
  clock?: () => Date;
}

export interface RecordOptions extends Omit<ReceiptOptions, "reference"> {
  reference?: string | ((erasure: Erasure) => string | undefined);
  /** Awaited after each erasure. If it fails, so does the call, which is safe to repeat. */
  onReceipt?: (receipt: Receipt, erasure: Erasure) => unknown;
}

/** What came of one erasure, and when its delete began. */
export interface Attempt {
  at: Date;
  erased: number;
  error?: MemoryError;
  /** What the caller is to get: the error as it was thrown, which may be a hook's own. */
  thrown?: unknown;
  /** Whether a legal hold refused it. */
  held?: true;
  /** What it removed that its intent does not cover. */
  also?: Covered[];
}

export function makeReceipt(
  store: CaseMemoryStore,
  facts: Pick<Receipt, "at" | "kind" | "erased" | "reference" | "ledgerHead">,
): Receipt {
  return {
    at: facts.at,
    actor: store.principal()?.actorId,
    reference: facts.reference,
    backend: store.backend,
    location: store.location,
    kind: facts.kind,
    erased: facts.erased,
    residue: !store.capabilities.has("complete-erasure"),
    ledgerHead: facts.ledgerHead,
  };
}

export function now({ clock }: Pick<ReceiptOptions, "clock">): Date {
  return clock === undefined ? new Date() : new Date(clock());
}

/** Calls `erase`, which carries out `erasure`. With a ledger, it first looks at what that will remove. */
export async function attempt(
  store: CaseMemoryStore,
  erasure: Erasure,
  erase: () => Promise<number>,
  options: ReceiptOptions,
): Promise<Attempt> {
  let at = now(options);
  let before: Survey | undefined;
  try {
    if (options.ledger) {
      before = await survey(store, erasure, +at);
      at = now(options);
    }
    return { at, erased: await erase(), also: before?.ahead };
  } catch (thrown) {
    if (isHeldConflict(thrown)) {
      const also = before && (await goneSince(store, erasure, before));
      return { at, erased: 0, error: thrown as MemoryError, thrown, held: true, also };
    }
    // Every release's replay passes over an outcome with this code.
    const error = isRefusal(thrown)
      ? new MemoryError(
          "PERMISSION_DENIED",
          `A hook refused the erasure: ${(thrown as Error)?.message ?? thrown}`,
        )
      : toMemoryError(thrown, `The ${store.backend} backend`);
    const also = isRefusalCode(error.code) ? undefined : before?.ahead;
    return { at, erased: 0, error, thrown, also };
  }
}

export function checkLedgerSuits(store: CaseMemoryStore, { ledger }: Pick<ReceiptOptions, "ledger">): void {
  if (ledger === undefined || !store.capabilities.has("in-transaction")) return;
  throw new MemoryError(
    "UNSUPPORTED",
    "A ledger cannot record an erasure that its transaction may yet roll back. Erase through the store itself, outside within().",
  );
}

/** What every intent says: when, where, by whom and why. */
export function intentOf(
  store: CaseMemoryStore,
  ledger: Ledger,
  options: ReceiptOptions,
): (kind: Intent["kind"], what: Pick<Intent, "targets" | "redaction" | "rectification">) => Intent {
  const { tenantId = "", actorId } = store.principal() ?? {};
  // People erase themselves, so the actor's id may be the very id to forget.
  const actor = actorId && ledger.codec.hashId("actor", tenantId, actorId);
  const at = now(options).toISOString();
  const { reference } = options;
  return (kind, what) => ({ type: "intent", at, kind, backend: store.backend, actor, reference, ...what });
}

function outcomeOf(ledger: Ledger, { seq }: Link, { at, erased, error, held, also = [] }: Attempt): Outcome {
  const outcome: Outcome = { type: "outcome", of: seq, at: at.toISOString() };
  if (held) Object.assign(outcome, { error: "PERMISSION_DENIED", held });
  else Object.assign(outcome, error ? { error: error.code } : { erased });
  if (also.length === 0) return outcome;
  return {
    ...outcome,
    also: also.map(([target, time]) => ({
      ...ledger.codec.hashTarget(target),
      storedThrough: new Date(time).toISOString(),
    })),
  };
}

/** Resolves to the ledger's head. */
export async function recordOutcomes(ledger: Ledger, outcomes: Outcome[]): Promise<string> {
  const links = await ledger.append(outcomes).catch((error) => {
    throw located(error, "The change was sent, but its outcome was not recorded");
  });
  return formatHead(links.at(-1) as Link);
}

/** Runs `work` between the ledger's intents and its outcomes. The erasures must have passed `checkErasure`. */
export async function recorded(
  store: CaseMemoryStore,
  erasures: Erasure[],
  options: ReceiptOptions,
  work: () => Promise<Attempt[]>,
): Promise<{ attempts: Attempt[]; ledgerHead?: string }> {
  checkLedgerSuits(store, options);
  const { ledger } = options;
  const errand: Errand = { reference: options.reference };
  const send = store.backend === "remote" ? () => errands.run(errand, work) : work;
  if (ledger === undefined) return { attempts: await send(), ledgerHead: errand.ledgerHead };
  const intent = intentOf(store, ledger, options);
  const intents = await ledger.append(
    erasures.map((erasure) =>
      intent(erasure.kind, {
        targets: erasureTargets(erasure).map((target) => ledger.codec.hashTarget(target)),
      }),
    ),
  );
  const attempts = await send();
  const finished = Date.now();
  const ledgerHead = await recordOutcomes(
    ledger,
    attempts.map((each, i) => outcomeOf(ledger, intents[i] as Link, each)),
  );
  // A replay takes what was stored up to the erasure's millisecond: keep the caller's next write out of it.
  if (Date.now() === finished) await sleep(2);
  return { attempts, ledgerHead };
}

/** The body of the ledger's hook. */
async function eraseRecorded(
  store: CaseMemoryStore,
  erasure: Erasure,
  erase: () => Promise<number>,
  options: ReceiptOptions,
): Promise<Receipt> {
  const work = async () => [await attempt(store, erasure, erase, options)];
  const { attempts, ledgerHead } = await recorded(store, [erasure], options, work);
  const { at, erased, error, thrown } = attempts[0] as Attempt;
  if (error) throw thrown;
  return makeReceipt(store, { at, kind: erasure.kind, erased, reference: options.reference, ledgerHead });
}

/** Carries out one erasure of any kind. With a ledger, the intent is on disk before the delete. */
export async function eraseWithReceipt(
  store: CaseMemoryStore,
  erasure: Erasure,
  options: ReceiptOptions = {},
): Promise<Receipt> {
  let receipt: Receipt | undefined;
  const recording = addErasureHook(store, async (checked, erase) => {
    receipt = await eraseRecorded(store, checked, erase, options);
    return receipt.erased;
  });
  await runErasure(recording, erasure);
  return receipt as Receipt;
}

/** A store whose every erasure goes to the ledger and yields a receipt. */
export function recordErasures(store: CaseMemoryStore, options: RecordOptions): MemoryStore {
  checkLedgerSuits(store, options);
  return addErasureHook(store, async (erasure, erase) => {
    const reference =
      typeof options.reference === "function" ? options.reference(erasure) : options.reference;
    const receipt = await eraseRecorded(store, erasure, erase, { ...options, reference });
    try {
      await options.onReceipt?.(receipt, erasure);
    } catch (error) {
      throw new MemoryError(
        "UNAVAILABLE",
        `The erasure removed ${receipt.erased} memories, but onReceipt failed. Repeat the call to pass it on again.`,
        { cause: redactError(error) },
      );
    }
    return receipt.erased;
  });
}
