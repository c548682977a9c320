import { MemoryError } from "@casemem/core";
import { type ZodType, z } from "zod";
import type { JsonObject, JsonRecord } from "../files/json-records.js";
import type { FileRecord } from "../transfer/import-source.js";

export const UNKNOWN_FORMAT =
  "Import reads JSON Lines or a JSON array of memories, CSV and .xlsx, the files of Mem0, ChatGPT, Claude, Claude Code, Letta and the MCP memory server, and chats as OpenAI's messages. Markdown has an import of its own, which the command uses for a .md file.";

/** Gathers what a reader assumed or left out, so that each thing is said once. */
export class Remarks {
  readonly #notes = new Set<string>();
  readonly #leftOut = new Map<string, number>();

  note(message: string): void {
    this.#notes.add(message);
  }

  /** `what` is a plural, such as "attachments". */
  leaveOut(what: string, count = 1): void {
    if (count > 0) this.#leftOut.set(what, (this.#leftOut.get(what) ?? 0) + count);
  }

  messages(): string[] {
    const counts = [...this.#leftOut].map(([what, count]) => `${what} (${count})`);
    return [...this.#notes, ...(counts.length > 0 ? [`left out: ${counts.join(", ")}.`] : [])];
  }
}

/** One program's kind of JSON record. */
export interface JsonReader {
  knows(fields: JsonObject): boolean;
  /** The exchange records that it stands for. Stored ids depend on them, so they must not change. */
  read(record: JsonRecord, remarks: Remarks): Iterable<FileRecord>;
  /** The records that it still holds when the file ends. */
  end?(remarks: Remarks): Iterable<FileRecord>;
}

export const Id: ZodType<string | null | undefined> = z
  .union([z.string(), z.int().transform(String)])
  .nullish();
export const Time: ZodType<string | null | undefined> = z
  .union([z.string(), z.number().transform(String)])
  .nullish();

/** `what` is, say, "a Mem0 memory". The error names the field, and quotes no value. */
export function shaped<T>(schema: ZodType<T>, fields: JsonObject, what: string): T {
  const { data, error } = schema.safeParse(fields);
  if (error === undefined) return data;
  throw new MemoryError(
    "INVALID_INPUT",
    `this looks like ${what}, but its field ${error.issues[0]?.path.join(".")} is missing or of another type. Correct the record or remove it.`,
  );
}

/** Without the fields that are `null` or `undefined`. */
export function present(fields: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value != null));
}
