import { rectifyMemory } from "@casemem/admin";
import { embedderOptions } from "../embedder.js";
import { receiptLines } from "../erasing.js";
import type { ErasingFlags } from "../flags.js";
import { actorOf, ledgerToWrite } from "../settings.js";
import { nameOf, withStore } from "../stores.js";
import { jobOutput, printResult, warn } from "../terminal.js";

export async function rectify(
  flags: ErasingFlags & { tenant: string; entity: string },
  memoryId: string,
  text: string,
): Promise<void> {
  const { tenant: tenantId, entity: entityId, reference } = flags;
  const options = { principal: { tenantId, actorId: actorOf(flags) }, ...(await embedderOptions(flags)) };
  await withStore(flags, "erase", options, async (store) => {
    const request = { tenantId, entityId, memoryId, text, reference };
    const report = await rectifyMemory(store, {
      ...jobOutput,
      ...request,
      ledger: await ledgerToWrite(store, flags),
    });
    printResult(flags, report, [
      `Rectified the memory ${JSON.stringify(memoryId)} in ${nameOf(store)}.`,
      ...report.drawn.map((id) => `The memory ${JSON.stringify(id)} was drawn from it. Check that one too.`),
      ...receiptLines(report.receipt),
    ]);
    if (!report.receipt.ledgerHead)
      warn("No ledger is set, so a restore would bring the wrong text back unseen.");
  });
}
