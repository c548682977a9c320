import {
  hasSearchableTerms,
  type Memory,
  type MemoryStore,
  type QueryOrder,
  type SearchRequest,
} from "@casemem/core";
import { embedderOptions } from "../embedder.js";
import { type GlobalFlags, type Scalar, type ScopeFlags, UsageError } from "../flags.js";
import { withStore } from "../stores.js";
import { note, printResult, table } from "../terminal.js";

interface RememberFlags extends GlobalFlags, ScopeFlags {
  case?: string;
  attr?: Record<string, Scalar>;
  id?: string;
  fact?: string;
  ttl?: number;
  importance?: number;
}

/** What `recall` and `search` share. */
export interface AskingFlags extends GlobalFlags {
  tenant: string;
  case?: string;
  attr?: Record<string, Scalar>;
  since?: string;
  until?: string;
  fact?: string;
  asOf?: string;
  history?: boolean;
  timeZone?: string;
  limit?: number;
  explain?: boolean;
  language?: string;
}

interface RecallFlags extends AskingFlags {
  entity: string[];
  domain: string;
  order?: QueryOrder;
}

type Asked = Omit<SearchRequest, "entityIds" | "domains" | "where" | "order" | "cursor">;

export async function remember(flags: RememberFlags, text: string): Promise<void> {
  const { tenant: tenantId, entity: entityId, domain, importance, ttl } = flags;
  const options = { principal: { tenantId }, ...(await embedderOptions(flags)) };
  const settings = process.env.CASEMEM_LEDGER ? await import("../settings.js") : undefined;
  const memoryId = await withStore(flags, "write", options, async (store) =>
    ((await settings?.following(store)) ?? store).store({
      tenantId,
      entityId,
      domain,
      text,
      importance,
      caseId: flags.case,
      attributes: flags.attr,
      memoryId: flags.id,
      factId: flags.fact,
      expiresAt: ttl === undefined ? undefined : new Date(Date.now() + ttl),
    }),
  );
  printResult(flags, { memoryId }, [memoryId]);
}

export function foundLines(
  memories: Memory[],
  {
    withEntity,
    withDomain,
    timeZone = "UTC",
  }: { withEntity: boolean; withDomain?: boolean; timeZone?: string },
): string[] {
  if (memories.length === 0) return ["No memories found."];
  // Swedish writes a time as ISO 8601 does.
  const minutes = new Intl.DateTimeFormat("sv", { timeZone, dateStyle: "short", timeStyle: "short" });
  const columns: [string, (memory: Memory) => string | undefined][] = [
    ["SCORE", ({ score }) => score?.toFixed(2)],
    [`CREATED (${timeZone})`, ({ createdAt }) => minutes.format(createdAt)],
    ["SUPERSEDED", ({ supersededAt }) => supersededAt && minutes.format(supersededAt)],
    ["ENTITY", ({ entityId }) => (withEntity ? entityId : undefined)],
    ["DOMAIN", ({ domain }) => (withDomain ? domain : undefined)],
    ["CASE", ({ caseId }) => caseId],
    ["FACT", ({ factId }) => factId],
    ["ID", ({ memoryId }) => memoryId],
    [
      "ATTRIBUTES",
      ({ attributes }) =>
        Object.keys(attributes).length > 0 ? shortened(JSON.stringify(attributes)) : undefined,
    ],
    ["TEXT", ({ text }) => text],
  ];
  const shown = columns.filter(([, cell]) => memories.some((memory) => cell(memory) !== undefined));
  const [header = "", ...rows] = table([
    shown.map(([name]) => name),
    ...memories.map((memory) => shown.map(([, cell]) => cell(memory) ?? "")),
  ]);
  return [header, ...rows.flatMap((row, i) => [row, ...explanationLines(memories[i] as Memory)])];
}

function shortened(text: string): string {
  return text.length > 32 ? `${text.slice(0, 31).toWellFormed()}…` : text;
}

function explanationLines({ explanation }: Memory): string[] {
  if (explanation === undefined) return [];
  const parts = Object.entries(explanation.parts).map(([signal, value]) => `${signal} ${value.toFixed(2)}`);
  return [
    `    matched: ${explanation.matchedTerms.join(", ") || "no term"}`,
    `    score:   ${parts.join(", ")}`,
  ];
}

/** Opens the store for a question, and gives `read` the part of its request that the shared flags make. */
export async function ask<Found>(
  flags: AskingFlags,
  question: string | undefined,
  read: (store: MemoryStore, asked: Asked) => Promise<Found>,
): Promise<Found> {
  const { tenant: tenantId, limit, explain, language } = flags;
  if (explain && question === undefined) throw new UsageError("--explain needs a question.");
  // A plain recall has no use for the admin package.
  const needsAdmin = flags.since ?? flags.until ?? flags.asOf ?? process.env.CASEMEM_LEDGER;
  const settings = needsAdmin ? await import("../settings.js") : undefined;
  const [since, until, asOf] = [
    settings?.timeFlag("--since", flags.since),
    settings?.timeFlag("--until", flags.until),
    settings?.timeFlag("--as-of", flags.asOf),
  ];
  const embedding = question === undefined ? {} : await embedderOptions(flags);
  const found = await withStore(
    flags,
    "read",
    { principal: { tenantId }, language, ...embedding },
    async (store) =>
      read((await settings?.following(store)) ?? store, {
        tenantId,
        question,
        caseId: flags.case,
        since,
        until,
        match: store.capabilities.has("loose-match") ? "loose" : undefined,
        timeZone: flags.timeZone,
        factId: flags.fact,
        asOf,
        includeSuperseded: flags.history,
        limit,
        explain,
      }),
  );
  const unsearchable = question !== undefined && !hasSearchableTerms(question);
  if (unsearchable) note("The question has no searchable terms: it needs a letter or a digit.");
  return found;
}

export async function recall(flags: RecallFlags, question: string | undefined): Promise<void> {
  const { entity: entityIds, domain, attr: attributes, order, timeZone } = flags;
  const memories = await ask(flags, question, (store, asked) =>
    store.query({ ...asked, entityIds, domain, attributes, order }),
  );
  printResult(flags, memories, foundLines(memories, { withEntity: entityIds.length > 1, timeZone }));
}
