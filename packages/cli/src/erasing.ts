import { createInterface } from "node:readline";
import type { Receipt, ReceiptOptions } from "@casemem/admin";
import { type CaseMemoryStore, MemoryError, type ScrubReport, toMemoryError } from "@casemem/core";
import { type ErasingFlags, UsageError } from "./flags.js";
import { actorOf, checkLedger, ledgerSettings, ledgerToWrite } from "./settings.js";
import { ADMIN, nameOf, refuseResidue, withStore } from "./stores.js";
import {
  clearProgress,
  fail,
  memoriesCounted,
  note,
  printable,
  printResult,
  table,
  warn,
} from "./terminal.js";

export interface Outcome {
  /** What --json prints. */
  result: { erased: number; receipt?: Receipt };
  /** Shown above the summary. */
  details?: string[];
  /** Of a dry run: what else the job will do, for the question to name. */
  besides?: string;
  /** Why the command must exit 1. */
  failure?: string;
  /** Said on standard error, after the result. */
  warning?: string;
}

export interface ErasingJob {
  /** Completes "Erase 3 memories of …". */
  subject: string;
  /** Set when the job stays in one tenant, so that the guard holds it there. */
  tenantId?: string;
  /** Set when the job opens the ledger itself. */
  readsLedger?: boolean;
  dryRun(store: CaseMemoryStore): Promise<Outcome>;
  run(store: CaseMemoryStore, options: ReceiptOptions): Promise<Outcome>;
}

export function ask(question: string): Promise<boolean> {
  clearProgress();
  const prompt = createInterface({ input: process.stdin, output: process.stderr });
  return new Promise((resolve) => {
    const cancel = () => {
      process.stderr.write("\n");
      resolve(false);
    };
    prompt.on("close", cancel).on("SIGINT", () => prompt.close());
    prompt.question(`${printable(question)} [y/N] `, (answer) => {
      resolve(/^y(es)?$/i.test(answer.trim()));
      prompt.off("close", cancel).close();
    });
  });
}

const CHANGES: Partial<Record<Receipt["kind"], string>> = { redact: "redacted", rectify: "rectified" };

export function receiptLines(receipt: Receipt | undefined): string[] {
  if (receipt === undefined) return [];
  const fields = {
    time: receipt.at.toISOString(),
    actor: receipt.actor,
    reference: receipt.reference,
    backend: receipt.backend,
    kind: receipt.kind,
    [CHANGES[receipt.kind] ?? "erased"]: String(receipt.erased),
    residue: receipt.residue ? "the backend may keep a readable copy" : undefined,
    "ledger head": receipt.ledgerHead,
  };
  return [
    "Receipt",
    ...table(Object.entries(fields).flatMap(([name, value]) => (value ? [[`  ${name}`, value]] : []))),
  ];
}

export function scrubLines({ status, reason, locks, beyondReach }: ScrubReport): string[] {
  return [
    status === "done" ? "Scrub done." : `Scrub blocked: ${reason}`,
    ...(locks ? [`Locks: ${locks}`] : []),
    ...(beyondReach.length > 0 ? ["Beyond its reach:", ...beyondReach.map((place) => `  - ${place}`)] : []),
  ];
}

/** The erasure has happened by now, so a failed scrub must not cost the user its receipt. */
function scrubAfterwards(store: CaseMemoryStore): Promise<ScrubReport> {
  return store.scrub().catch((error) => ({
    status: "blocked",
    reason: toMemoryError(error, "The scrub").message,
    beyondReach: [],
  }));
}

/** What every erasing command does: name the store, count, ask, erase, scrub and report. */
export async function runErasing(flags: ErasingFlags, job: ErasingJob): Promise<void> {
  const { dryRun = false, yes, acceptResidue, reference } = flags;
  // A list read from standard input has used it up.
  if (!dryRun && !yes && (!process.stdin.isTTY || process.stdin.readableEnded)) {
    throw new UsageError("There is no terminal to ask on. Add --yes to erase, or --dry-run to count.");
  }
  ledgerSettings(flags);
  // A real erasure checks it on opening, which is too late for whoever has counted or been asked.
  if ((dryRun || !yes) && !job.readsLedger) await checkLedger(flags);
  const actorId = actorOf(flags);
  const principal =
    job.tenantId === undefined || flags.scrub ? { ...ADMIN, actorId } : { tenantId: job.tenantId, actorId };

  await withStore(flags, "erase", { principal, acceptResidue }, async (store) => {
    const name = nameOf(store);
    refuseResidue(store, flags);
    if (flags.scrub && !store.capabilities.has("scrub")) {
      throw new MemoryError(
        "UNSUPPORTED",
        `The ${store.backend} backend has no scrub. Nothing was erased: leave out --scrub.`,
      );
    }
    note(`Store: ${name}`);
    if (!dryRun && !yes) {
      const counted = store.capabilities.has("scan") ? await job.dryRun(store) : undefined;
      const count = counted ? memoriesCounted(counted.result.erased) : "the memories";
      const besides = counted?.besides ? `, and ${counted.besides}` : "";
      if (!(await ask(`Erase ${count} of ${job.subject}${besides}? This cannot be undone.`)))
        return fail("Cancelled. Nothing was erased.");
    }
    const {
      result,
      details = [],
      failure,
      warning,
    } = dryRun
      ? await job.dryRun(store)
      : await job.run(store, {
          reference,
          ledger: job.readsLedger ? undefined : await ledgerToWrite(store, flags),
        });
    const scrub = flags.scrub && !dryRun ? await scrubAfterwards(store) : undefined;
    printResult(flags, { ...result, dryRun, backend: store.backend, location: store.location, scrub }, [
      ...details,
      `${dryRun ? "Dry run: would erase" : "Erased"} ${memoriesCounted(result.erased)} of ${job.subject} from ${name}.`,
      ...receiptLines(result.receipt),
      ...(scrub ? scrubLines(scrub) : []),
    ]);
    if (warning) warn(warning);
    if (failure) fail(failure);
    if (scrub?.status === "blocked")
      fail("The erasure stands, but the scrub was blocked. Remove the cause and run `casemem scrub`.");
  });
}
