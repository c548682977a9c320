import { type Ledger, replayLedger, type Survivor, verifyLedger } from "@casemem/admin";
import { runErasing } from "../erasing.js";
import { type ErasingFlags, type LedgerFlags, UsageError } from "../flags.js";
import { ledgerToRead } from "../settings.js";
import { ADMIN, nameOf, withStore } from "../stores.js";
import { counted, fail, jobOutput, memoriesCounted, printResult, table } from "../terminal.js";

interface ReplayFlags extends ErasingFlags {
  head?: string;
  tenant?: string[];
}

async function existingLedger(flags: LedgerFlags): Promise<Ledger> {
  const ledger = await ledgerToRead(flags);
  if (ledger === undefined) throw new UsageError("Name the ledger with --ledger or CASEMEM_LEDGER.");
  return ledger;
}

function survivorLines(survivors: Survivor[]): string[] {
  const rows = survivors.map(({ tenantId, entityId, memories }) => [tenantId, entityId, String(memories)]);
  return rows.length > 0 ? table([["TENANT", "ENTITY", "MEMORIES"], ...rows]) : [];
}

function total(survivors: Survivor[]): number {
  return survivors.reduce((sum, { memories }) => sum + memories, 0);
}

export async function verify(flags: ReplayFlags): Promise<void> {
  const ledger = await existingLedger(flags);
  await withStore(flags, "read", { principal: ADMIN }, async (store) => {
    const report = await verifyLedger(store, ledger, {
      ...jobOutput,
      head: flags.head,
      tenantIds: flags.tenant,
    });
    printResult(flags, { ...report, backend: store.backend, location: store.location }, [
      `The ledger's chain is whole: ${counted(report.erasures, "erasure")}, head ${report.head}`,
      `Survivors in ${nameOf(store)}: ${report.ok ? "none" : memoriesCounted(total(report.survivors))}.`,
      ...survivorLines(report.survivors),
    ]);
    if (!report.ok) fail("Erased memories are in the store. Run `casemem ledger replay`.");
  });
}

export async function replay(flags: ReplayFlags): Promise<void> {
  const ledger = await existingLedger(flags);
  const options = { ...jobOutput, head: flags.head, tenantIds: flags.tenant };
  await runErasing(flags, {
    subject: "entities that the ledger names",
    readsLedger: true,
    async dryRun(store) {
      const { erasures, survivors } = await verifyLedger(store, ledger, options);
      const result = { erased: total(survivors), erasures, survivors };
      return { result, details: survivorLines(survivors) };
    },
    async run(store, { reference }) {
      const report = await replayLedger(store, ledger, { ...options, reference });
      return {
        result: { erased: report.receipt.erased, ...report },
        details: survivorLines(report.survivors),
      };
    },
  });
}
