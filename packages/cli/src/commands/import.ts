import { statSync } from "node:fs";
import { type ImportReport, importMarkdown, importMemories } from "@casemem/admin";
import type { CaseMemoryStore } from "@casemem/core";
import { embedderOptions } from "../embedder.js";
import { type GlobalFlags, type LedgerFlags, type ScopeFlags, UsageError } from "../flags.js";
import { ledgerToHonour } from "../settings.js";
import { ADMIN, nameOf, openFor } from "../stores.js";
import { jobOutput, memoriesCounted, printResult, warn } from "../terminal.js";
import { skippedLines } from "./transfer.js";

type Options = NonNullable<Parameters<typeof importMemories>[2]>;

const READING_FLAGS = [
  "sheet",
  "encoding",
  "textColumn",
  "tenantColumn",
  "entityColumn",
  "caseColumn",
  "dateColumn",
  "dateOrder",
] as const;

interface ImportFlags
  extends GlobalFlags,
    LedgerFlags,
    Partial<ScopeFlags>,
    Pick<Options, (typeof READING_FLAGS)[number]> {
  override?: boolean;
  format?: "jsonl" | "csv" | "markdown";
  dryRun?: boolean;
}

const MARKDOWN = /\.(md|markdown|mdx|mdc)$/i;

const isPipe = (path: string): boolean =>
  path === "-" || !!statSync(path, { throwIfNoEntry: false })?.isFIFO();

export async function importCommand(flags: ImportFlags, paths: string[]): Promise<void> {
  const { tenant: tenantId, entity: entityId, domain, override, dryRun = false } = flags;
  const isMarkdown = (path: string) => (flags.format ? flags.format === "markdown" : MARKDOWN.test(path));
  const scope = tenantId && entityId && domain ? { tenantId, entityId, domain } : undefined;
  if (paths.some(isMarkdown) && !scope)
    throw new UsageError("A Markdown file needs --tenant, --entity and --domain.");
  if (override && !(tenantId ?? entityId ?? domain))
    throw new UsageError("--override goes with --tenant, --entity or --domain.");
  if (paths.length > 1 && paths.some(isPipe))
    throw new UsageError("Standard input or a pipe must be imported on its own.");

  const reading = Object.fromEntries(READING_FLAGS.map((flag) => [flag, flags[flag]]));
  let store: CaseMemoryStore | undefined;
  async function open(): Promise<CaseMemoryStore> {
    const principal = tenantId === undefined ? ADMIN : { tenantId };
    store ??= await openFor(flags, "write", { principal, ...(await embedderOptions(flags)) });
    return store;
  }
  function importOne(path: string, more: Options): Promise<ImportReport> {
    const file = path === "-" ? process.stdin : path;
    const options = { ...jobOutput, ...reading, tenantId, entityId, domain, override, ...more };
    return isMarkdown(path) && scope
      ? importMarkdown(open, file, { ...options, ...scope })
      : importMemories(open, file, options);
  }

  const ledger = await ledgerToHonour(flags);
  // Each import checks its own file first. The later files must pass too before the first is written.
  if (!dryRun)
    for (const path of paths.slice(1)) await importOne(path, { dryRun: true, onNotice: undefined });
  const total = { imported: 0, skipped: 0, dryRun };
  try {
    for (const path of paths) {
      const { imported, skipped } = await importOne(path, { dryRun, ledger });
      total.imported += imported;
      total.skipped += skipped;
      if (imported + skipped === 0) warn(`${paths.length > 1 ? path : "The file"} holds no memories.`);
    }
  } finally {
    await store?.close();
  }
  const count = memoriesCounted(total.imported);
  const summary = store ? `Imported ${count} into ${nameOf(store)}.` : `Dry run: would import ${count}.`;
  printResult(flags, total, [summary, ...skippedLines(total.skipped)]);
}
