import { proofReport, proveErasure } from "@casemem/admin";
import type { GlobalFlags } from "../flags.js";
import { existingLedgers } from "../settings.js";
import { withStore } from "../stores.js";
import { fail, jobOutput, printResult } from "../terminal.js";

interface ProveFlags extends GlobalFlags {
  tenant: string;
  ledger?: string[];
  head?: string[];
}

export async function prove(flags: ProveFlags, entityId: string): Promise<void> {
  const { tenant: tenantId, head } = flags;
  const ledgers = await existingLedgers(flags);
  const proof = await withStore(flags, "read", { principal: { tenantId } }, (store) =>
    proveErasure(store, ledgers, { ...jobOutput, tenantId, entityId, head }),
  );
  printResult(flags, proof, proofReport(proof).trimEnd().split("\n"));
  if (!proof.ok)
    fail(`${proof.verdict === "nothing-found" ? "Nothing found" : "Not proved"}. ${proof.problems[0]}`);
}
