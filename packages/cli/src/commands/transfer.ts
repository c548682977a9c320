import { Writable } from "node:stream";
import { copyStore, exportMemories } from "@casemem/admin";
import { type CaseMemoryStore, MemoryError } from "@casemem/core";
import { type GlobalFlags, type LedgerFlags, refuseAddress, UsageError } from "../flags.js";
import { toFile } from "../output-file.js";
import { sealingOf, sealSettings } from "../sealing.js";
import { following, ledgerToHonour } from "../settings.js";
import { ADMIN, nameOf, withStore } from "../stores.js";
import {
  counted,
  fail,
  jobOutput,
  memoriesCounted,
  note,
  printableLines,
  printResult,
  warn,
} from "../terminal.js";

interface ExportFlags extends GlobalFlags {
  tenant: string;
  entity?: string;
  domain?: string;
  format?: "jsonl" | "csv";
  output?: string;
  embeddings: boolean;
}

interface CopyFlags extends GlobalFlags, LedgerFlags {
  to: string;
  tenant?: string[];
}

type Export = (output: NodeJS.WritableStream) => Promise<number>;

/** Each chunk of an export holds whole lines. */
function toStdout(convert: (chunk: string) => string): Writable {
  return new Writable({
    decodeStrings: false,
    write: (chunk, _encoding, done) => void process.stdout.write(convert(chunk), done),
  });
}

async function toJsonArray(run: Export): Promise<number> {
  let lead = "[";
  const count = await run(
    toStdout((chunk) => {
      if (chunk === "") return "";
      const text = `${lead}\n${chunk.trimEnd().replaceAll("\n", ",\n")}`;
      lead = ",";
      return text;
    }),
  );
  process.stdout.write(count === 0 ? "[]\n" : "\n]\n");
  return count;
}

export async function exportCommand(flags: ExportFlags): Promise<void> {
  const { tenant: tenantId, entity, embeddings } = flags;
  const output = flags.output === "-" ? undefined : flags.output;
  if (output !== undefined) refuseAddress("--output", output);
  const format = flags.format ?? (/\.csv$/i.test(output ?? "") ? "csv" : "jsonl");
  if (flags.json && format === "csv" && output === undefined)
    throw new UsageError("--json and --format csv need --output.");
  const { isTTY } = process.stdout;
  // Progress would be drawn into the data.
  const progress = output === undefined && isTTY ? { onNotice: jobOutput.onNotice } : jobOutput;
  const exported = await withStore(flags, "read", { principal: { tenantId } }, async (opened) => {
    const store = await following(opened);
    const run: Export = (stream) =>
      exportMemories(store, stream, {
        ...progress,
        tenantId,
        ...(entity && { entityId: entity }),
        domain: flags.domain,
        format,
        embeddings,
      });
    if (output !== undefined) return toFile(output, run);
    return flags.json ? toJsonArray(run) : run(toStdout(isTTY ? printableLines : (chunk) => chunk));
  });
  if (output !== undefined)
    printResult(flags, { exported, output }, [`Exported ${memoriesCounted(exported)} to ${output}.`]);
  else if (exported > 0) note(`Exported ${memoriesCounted(exported)}.`);
  if (exported === 0) warn("There was nothing to export. Check the tenant and the entity.");
}

export function skippedLines(skipped: number): string[] {
  return skipped > 0
    ? [`Skipped ${memoriesCounted(skipped)} that had been erased, rectified or restricted.`]
    : [];
}

function sealingLines(from: CaseMemoryStore, to: CaseMemoryStore): string[] {
  const [wasSealed, isSealed] = [from, to].map(({ capabilities }) => capabilities.has("sealed"));
  if (wasSealed === isSealed) return [];
  return [
    isSealed
      ? "The target is sealed. The source and its backups are still plain, and stay readable until you delete them."
      : "The source is sealed, and the target is plain.",
  ];
}

export async function copy(flags: CopyFlags): Promise<void> {
  const ledger = await ledgerToHonour(flags);
  const sourceKeys = sealSettings("CASEMEM_SEAL_SOURCE_KEYS");
  // The master key alone is no slip if it is there for the source.
  const target = { principal: ADMIN, ...(sourceKeys && { sealing: await sealingOf(sealSettings()) }) };
  await withStore(flags, "read", { principal: ADMIN, sealing: await sealingOf(sourceKeys) }, (from) =>
    withStore({ ...flags, url: flags.to }, "write", target, async (to) => {
      if (!to.capabilities.has("durable")) {
        throw new MemoryError(
          "BAD_CONFIG",
          `The ${to.backend} backend would lose the copy. Give --to a durable store.`,
        );
      }
      const report = await copyStore(from, to, {
        ...jobOutput,
        tenantIds: flags.tenant,
        ledger,
      });
      const { ok, copied, missing, extra, misordered } = report;
      printResult(flags, report, [
        `Copied ${memoriesCounted(copied)} from ${nameOf(from)} to ${nameOf(to)}.`,
        ...skippedLines(report.skipped),
        ...(report.holds ? [`Copied ${counted(report.holds, "legal hold")}.`] : []),
        ok
          ? "Compared both sides: they match."
          : `Compared both sides: ${missing} missing from the target, ${extra} only in the target, ${misordered} out of order.`,
        `No erasure in the target reaches ${nameOf(from)}. Once you use the target, delete ${flags.tenant ? "these tenants there" : "it"}.`,
        ...sealingLines(from, to),
      ]);
      if (!ok)
        fail(
          "The two sides differ. Stop the source's writers and copy again; if they still differ, the target holds other data in these tenants.",
        );
    }),
  );
}
