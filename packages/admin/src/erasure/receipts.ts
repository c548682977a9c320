import { setTimeout as sleep } from "node:timers/promises";
import {
  type CaseMemoryStore,
  type Erasure,
  erasureTargets,
  MemoryError,
  runErasure,
  toMemoryError,
} from "@casemem/core";
import { addErasureHook, type Errand, errands, isHeldConflict, isRefusal } from "@casemem/core/internal";
import type { Outcome } from "../ledger/format.js";
import type { Ledger } from "../ledger/ledger.js";
import { announce, ledgerOf } from "../ledger/recording.js";
import { goneBetween, type Survey, survey } from "./survey.js";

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
  /** Give the store's clock if it has one. */
  clock?: () => Date;
}

/** An erasure that has passed `checkErasure`, with what a look at the store found of its memories. */
export interface Plan {
  erasure: Erasure;
  /** When the look began. */
  at: Date;
  survey?: Survey;
  /** What the look failed with. The erasure then fails with it, untried. */
  failure?: unknown;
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
  /** Where it did not remove just what it had seen. */
  differences?: Pick<Outcome, "also" | "kept">;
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

/** With a ledger, looks at what the erasure will remove, since that is what its entry covers. */
export async function plan(store: CaseMemoryStore, erasure: Erasure, options: ReceiptOptions): Promise<Plan> {
  const at = now(options);
  try {
    return {
      erasure,
      at,
      survey: options.ledger && (await survey(store, options.ledger.codec, erasure, +at)),
    };
  } catch (failure) {
    return { erasure, at, failure };
  }
}

/** Calls `erase`, which carries out the plan's erasure. */
export async function attempt(
  store: CaseMemoryStore,
  { erasure, survey: before, failure, at: planned }: Plan,
  erase: () => Promise<number>,
  options: ReceiptOptions,
): Promise<Attempt> {
  const at = now(options);
  const lookAgain = async () => options.ledger && survey(store, options.ledger.codec, erasure, +planned);
  try {
    if (failure) throw failure;
    const erased = await erase();
    const left =
      erasure.kind === "purge" && erased < (before?.sight.count ?? 0) && (await lookAgain())?.sight;
    return { at, erased, differences: left ? { kept: (left.names ?? "") + (left.kept ?? "") } : undefined };
  } catch (thrown) {
    if (isHeldConflict(thrown)) {
      const after = before?.sight.entities ? await lookAgain() : undefined;
      const also = before && after ? goneBetween(before, after) : [];
      return {
        at,
        erased: 0,
        error: thrown as MemoryError,
        thrown,
        held: true,
        differences: also.length > 0 ? { also } : undefined,
      };
    }
    // Every release's replay passes over an outcome with this code.
    const error = isRefusal(thrown)
      ? new MemoryError(
          "PERMISSION_DENIED",
          `A hook refused the erasure: ${(thrown as Error)?.message ?? thrown}`,
        )
      : toMemoryError(thrown, `The ${store.backend} backend`);
    return { at, erased: 0, error, thrown };
  }
}

export function checkLedgerSuits(store: CaseMemoryStore, { ledger }: Pick<ReceiptOptions, "ledger">): void {
  if (ledger === undefined || !store.capabilities.has("in-transaction")) return;
  throw new MemoryError(
    "UNSUPPORTED",
    "A ledger cannot record an erasure that its transaction may yet roll back. Erase through the store itself, outside within().",
  );
}

function outcomeOf({ at, erased, error, held, differences }: Attempt): Omit<Outcome, "type" | "of"> {
  const result = held
    ? { error: "PERMISSION_DENIED" as const, held }
    : error
      ? { error: error.code }
      : { erased };
  return { at: at.toISOString(), ...result, ...differences };
}

/** Runs `work` between the ledger's intents and its outcomes. */
export async function recorded(
  store: CaseMemoryStore,
  plans: Plan[],
  options: ReceiptOptions,
  work: () => Promise<Attempt[]>,
): Promise<{ attempts: Attempt[]; ledgerHead?: string }> {
  checkLedgerSuits(store, options);
  // A recording store would write the same entries again.
  const ledger = options.ledger === ledgerOf(store) ? undefined : options.ledger;
  const errand: Errand = { reference: options.reference };
  // A server and a recording store write entries of their own, which are to have the reference.
  const send = store.backend === "remote" || ledgerOf(store) ? () => errands.run(errand, work) : work;
  if (ledger === undefined) return { attempts: await send(), ledgerHead: errand.ledgerHead };
  const { settle } = await announce(
    store,
    ledger,
    { ...options, at: now(options) },
    plans.map(({ erasure, survey }) => ({
      kind: erasure.kind,
      targets: erasureTargets(erasure).map((target) => ledger.codec.hashTarget(target)),
      saw: survey?.sight,
    })),
  );
  const attempts = await send();
  const finished = Date.now();
  const ledgerHead = await settle(attempts.map(outcomeOf));
  // An entry that rests on its clock covers the erasure's millisecond: keep the caller's next write out of it.
  if (Date.now() === finished) await sleep(2);
  return { attempts, ledgerHead };
}

/** The body of the ledger's hook. */
export async function eraseRecorded(
  store: CaseMemoryStore,
  erasure: Erasure,
  erase: () => Promise<number>,
  options: ReceiptOptions,
): Promise<Receipt> {
  const planned = await plan(store, erasure, options);
  const work = async () => [await attempt(store, planned, erase, options)];
  const { attempts, ledgerHead } = await recorded(store, [planned], options, work);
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
