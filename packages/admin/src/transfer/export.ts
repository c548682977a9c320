import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import {
  type CaseMemoryStore,
  type Memory,
  MemoryError,
  type MemoryInput,
  type ScanRequest,
} from "@casemem/core";
import { giveWay, jsonLengthOf } from "@casemem/core/internal";
import { stringify } from "csv-stringify/sync";
import { escapeFormula } from "../files/formula.js";
import { heldPages, type JobOptions } from "../job.js";
import { toExchangeLine } from "./exchange.js";
import { OutgoingRestrictions, type Restricted } from "./restrictions.js";

export interface ExportOptions extends JobOptions {
  tenantId: string;
  /** Without it, the whole tenant. */
  entityId?: string;
  /** Without it, every domain. A backend that cannot scan needs both this and `entityId`. */
  domain?: string;
  /** Defaults to `"jsonl"`, which `importMemories` reads back exactly. CSV has no vectors. */
  format?: "jsonl" | "csv";
  /** Whether JSON Lines carry vectors. Defaults to `true`. */
  embeddings?: boolean;
}

type Row = Partial<Memory> & Restricted;
type Column = Exclude<keyof (MemoryInput & Restricted), "embedding" | "ticket" | "underHold">;

/** Other work runs after about this much has been written. */
const STEP_CHARACTERS = 500_000;
const FACT_COLUMNS = ["factId", "sourceId"] as const;
export const CSV_COLUMNS: Column[] = Object.keys({
  tenantId: true,
  entityId: true,
  domain: true,
  caseId: true,
  memoryId: true,
  createdAt: true,
  storedAt: true,
  expiresAt: true,
  importance: true,
  text: true,
  attributes: true,
} satisfies Record<Exclude<Column, (typeof FACT_COLUMNS)[number] | "restrictedBy">, true>) as Column[];

function csvCell(value: Row[Column]): string {
  if (value instanceof Date) return value.toISOString();
  const text = typeof value === "object" ? JSON.stringify(value) : String(value ?? "");
  return escapeFormula(text);
}

/** The columns of facts are added only where they are used, so that a program which reads the others keeps working. */
async function csvColumns(store: CaseMemoryStore, request: ScanRequest): Promise<Column[]> {
  if (!store.capabilities.has("history")) return CSV_COLUMNS;
  for await (const page of heldPages(store, request)) {
    if (page.some((memory) => FACT_COLUMNS.some((column) => column in memory)))
      return [...CSV_COLUMNS, ...FACT_COLUMNS];
  }
  return CSV_COLUMNS;
}

function csvRows(memories: Row[], columns: Column[]): string {
  const rows = memories.map((memory) => columns.map((column) => csvCell(memory[column])));
  return stringify(rows, { quoted: true, record_delimiter: "windows" });
}

/**
 * Writes every memory of an entity or tenant, expired ones included, with the restrictions on them. Resolves to the
 * number of memories. `output` stays open.
 */
export async function exportMemories(
  store: CaseMemoryStore,
  output: NodeJS.WritableStream,
  options: ExportOptions,
): Promise<number> {
  const { tenantId, entityId, format = "jsonl", embeddings = true } = options;
  if (format !== "jsonl" && format !== "csv")
    throw new MemoryError("INVALID_INPUT", 'format must be "jsonl" or "csv".');
  // An access request whose id went missing must not hand over everyone's memories.
  if ("entityId" in options && entityId === undefined) {
    throw new MemoryError("INVALID_INPUT", "entityId is undefined. Leave it out to export the whole tenant.");
  }
  if (!store.capabilities.has("scan"))
    options.onNotice?.(
      `The ${store.backend} backend does not return expired memories, so any that it holds are left out.`,
    );
  let done = 0;
  async function* chunks(): AsyncGenerator<string> {
    const request = { tenantId, entityId, domain: options.domain };
    const restrictions = await OutgoingRestrictions.read(store, request);
    const last: Column[] = restrictions.rest().length > 0 ? ["restrictedBy"] : [];
    const columns = format === "csv" ? [...(await csvColumns(store, request)), ...last] : undefined;
    const linesOf = (rows: Row[]): string =>
      columns ? csvRows(rows, columns) : rows.map((row) => `${toExchangeLine(row)}\n`).join("");
    // Excel reads a file without the byte order mark in the local code page.
    let lead = columns ? `\ufeff${columns.join(",")}\r\n` : "";
    for await (const page of heldPages(store, { ...request, includeEmbeddings: embeddings && !columns })) {
      let [rows, characters] = [[] as Row[], 0];
      for (const memory of page) {
        if (characters > STEP_CHARACTERS) {
          yield lead + linesOf(rows);
          [lead, rows, characters] = ["", [], 0];
          await giveWay();
        }
        rows.push(restrictions.mark(memory));
        characters += jsonLengthOf(memory.attributes) + memory.text.length;
      }
      yield lead + linesOf(rows);
      lead = "";
      done += page.length;
      options.onProgress?.({ phase: "exporting", done });
    }
    if (last.length > 0) yield linesOf(restrictions.rest());
  }
  await pipeline(Readable.from(chunks(), { highWaterMark: 1 }), output, { end: false });
  return done;
}
