import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { type CaseMemoryStore, type Memory, MemoryError } from "@casemem/core";
import { stringify } from "csv-stringify/sync";
import { heldPages, type JobOptions } from "../job.js";
import { toExchangeLine } from "./exchange.js";

export interface ExportOptions extends JobOptions {
  tenantId: string;
  /** Without it, the whole tenant. */
  entityId?: string;
  /** Without it, every domain. A backend that cannot scan needs both this and `entityId`. */
  domain?: string;
  /** Defaults to `"jsonl"`, which `importMemories` reads back exactly. CSV is for people. */
  format?: "jsonl" | "csv";
  /** Whether JSON Lines carry vectors. Defaults to `true`. */
  embeddings?: boolean;
}

const CSV_COLUMNS = [
  "tenantId",
  "entityId",
  "domain",
  "caseId",
  "memoryId",
  "createdAt",
  "storedAt",
  "expiresAt",
  "importance",
  "text",
  "attributes",
] as const;

// Spreadsheets skip blanks and control characters before they look for a formula.
const FORMULA = /^[\t\r\n]|^[\s\p{Cc}\p{Cf}]*[=+\-@＝＋－＠]/u;

function csvCell(value: Memory[(typeof CSV_COLUMNS)[number]]): string {
  if (value instanceof Date) return value.toISOString();
  const text = typeof value === "object" ? JSON.stringify(value) : String(value ?? "");
  return FORMULA.test(text) ? `'${text}` : text;
}

function csvRows(memories: Memory[]): string {
  const rows = memories.map((memory) => CSV_COLUMNS.map((column) => csvCell(memory[column])));
  return stringify(rows, { quoted: true, record_delimiter: "windows" });
}

/** Writes every memory of an entity or tenant, expired ones included, and resolves to their number. `output` stays open. */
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
    // Excel reads a file without the byte order mark in the local code page.
    let lead = format === "csv" ? `\ufeff${CSV_COLUMNS.join(",")}\r\n` : "";
    for await (const page of heldPages(store, {
      tenantId,
      entityId,
      domain: options.domain,
      includeEmbeddings: embeddings && format === "jsonl",
    })) {
      yield lead +
        (format === "csv" ? csvRows(page) : page.map((memory) => `${toExchangeLine(memory)}\n`).join(""));
      lead = "";
      done += page.length;
      options.onProgress?.({ phase: "exporting", done });
    }
  }
  await pipeline(Readable.from(chunks(), { highWaterMark: 1 }), output, { end: false });
  return done;
}
