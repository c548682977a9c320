import { findMentions, type Mention, type RedactedRow, redactMentions } from "@casemem/admin";
import { isExpired, type Memory, type MemoryStore } from "@casemem/core";
import { embedderOptions } from "../embedder.js";
import { ask, receiptLines } from "../erasing.js";
import { type ErasingFlags, UsageError } from "../flags.js";
import { actorOf, checkLedger, following, ledgerToWrite } from "../settings.js";
import { nameOf, withStore } from "../stores.js";
import { fail, jobOutput, memoriesCounted, note, printResult, table, warn } from "../terminal.js";

interface MentionFlags extends ErasingFlags {
  tenant: string;
  except?: string;
  redact?: boolean;
}

const keyOf = ({ entityId, memoryId }: Pick<Memory, "entityId" | "memoryId">): string =>
  `${entityId}\0${memoryId}`;

function wordingOf({ text = "", attributes = {} }: Pick<RedactedRow, "text" | "attributes">): string {
  return Object.keys(attributes).length > 0 ? `${text}  ${JSON.stringify(attributes)}` : text;
}

const idsOf = (mention?: Mention): string =>
  (mention?.inIds ?? []).map((field) => `${field} ${JSON.stringify(mention?.[field])}`).join(", ");

function mentionLines(mentions: Mention[]): string[] {
  if (mentions.length === 0) return ["No mentions found."];
  const rows = mentions.map((memory) => [
    memory.entityId,
    memory.domain,
    memory.memoryId,
    `${isExpired(memory, Date.now()) ? "(expired) " : ""}${memory.inIds ? `(in its ${idsOf(memory)}) ` : ""}${wordingOf(memory)}`,
  ]);
  return [
    ...table([["ENTITY", "DOMAIN", "ID", "TEXT"], ...rows]),
    `Found in ${memoriesCounted(mentions.length)}.`,
  ];
}

function changeLines(mentions: Mention[], rows: RedactedRow[]): string[] {
  const before = new Map(mentions.map((memory) => [keyOf(memory), memory]));
  return rows.flatMap((row) => [
    `${row.entityId}  ${row.memoryId}`,
    `  - ${wordingOf(before.get(keyOf(row)) ?? {})}`,
    {
      redacted: `  + ${wordingOf(row)}`,
      held: `  kept under the legal hold ${JSON.stringify(row.reason)}`,
      gone: "  gone in the meantime",
      failed: `  failed: ${row.reason}`,
      "in-id": "  its text and attributes do not have the words",
    }[row.status],
    ...(row.inIds ? [`  they stay in its ${idsOf(before.get(keyOf(row)))}`] : []),
  ]);
}

async function redact(store: MemoryStore, flags: MentionFlags, terms: string[]): Promise<void> {
  const { tenant: tenantId, except, reference, dryRun = false } = flags;
  note(`Store: ${nameOf(store)}`);
  const options = { ...jobOutput, tenantId, terms, except, reference };
  const mentions = await findMentions(await following(store), options);
  // What is changed is what was shown, and no memory that arrives in between.
  let report = await redactMentions(store, { ...options, only: mentions, dryRun: true });
  const asks = !dryRun && !flags.yes && report.redacted > 0;
  if (asks) {
    for (const line of changeLines(mentions, report.rows)) note(line);
    if (!(await ask(`Redact ${memoriesCounted(report.redacted)}? This cannot be undone.`)))
      return fail("Cancelled. Nothing was changed.");
  }
  // Even if all are held, since the ledger must know that their words remain.
  if (!dryRun && mentions.length > 0) {
    const ledger = await ledgerToWrite(store, flags);
    report = await redactMentions(store, { ...options, only: mentions, ledger });
    if (!report.receipt?.ledgerHead)
      warn("No ledger is set, so a restore would bring these words back unseen.");
  }
  const { rows, redacted, receipt } = report;
  printResult(flags, { mentions, ...report, dryRun }, [
    ...changeLines(mentions, asks ? rows.filter(({ status }) => status !== "redacted") : rows),
    mentions.length === 0
      ? "No mentions found."
      : `${dryRun ? "Dry run: would redact" : "Redacted"} ${memoriesCounted(redacted)} in ${nameOf(store)}.`,
    ...receiptLines(receipt),
  ]);
  const countOf = (status: RedactedRow["status"]) => rows.filter((row) => row.status === status).length;
  if (countOf("failed") > 0)
    fail(`${memoriesCounted(countOf("failed"))} failed. Run the same command again.`);
  const inIds = rows.filter((row) => row.inIds).length;
  if (inIds > 0)
    fail(
      `The words stay in an id of ${memoriesCounted(inIds)}, since no redaction changes an id. Erase each, or store it anew under other ids and then erase it.`,
    );
  if (countOf("held") > 0)
    fail(
      `The words stay in ${memoriesCounted(countOf("held"))} under a legal hold. Run this again after its release.`,
    );
}

export async function mentions(flags: MentionFlags, terms: string[]): Promise<void> {
  const { tenant: tenantId, except, dryRun, yes } = flags;
  if (!flags.redact) {
    if (dryRun ?? yes ?? flags.reference)
      throw new UsageError("--dry-run, --yes and --reference go with --redact.");
    const found = await withStore(flags, "read", { principal: { tenantId } }, async (store) =>
      findMentions(await following(store), { ...jobOutput, tenantId, terms, except }),
    );
    return printResult(flags, { mentions: found, redacted: 0 }, mentionLines(found));
  }
  if (!dryRun && !yes && !process.stdin.isTTY)
    throw new UsageError(
      "There is no terminal to ask on. Add --yes to redact, or --dry-run to see the changes.",
    );
  await checkLedger(flags);
  const options = {
    principal: { tenantId, actorId: actorOf(flags) },
    ...(!dryRun && (await embedderOptions(flags))),
  };
  await withStore(flags, dryRun ? "read" : "erase", options, (store) => redact(store, flags, terms));
}
