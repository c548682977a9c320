import type { MemoryInput } from "@casemem/core";
import type { JobOptions } from "../job.js";

export interface FileRecord {
  /** The line or row on which the record starts. */
  line: number;
  /** In the exchange format, and not yet checked. */
  fields: Record<string, unknown>;
  /** What stands in for these fields when an id is derived. */
  identity?: Partial<Pick<MemoryInput, "text" | "caseId" | "createdAt" | "attributes">>;
}

/** The records of a file, whatever its format. */
export interface RecordFile {
  /** Names a record's `line` in a message. */
  place(line: number): string;
  /** Called once to check and once to write. */
  read(onNotice?: JobOptions["onNotice"]): AsyncIterable<FileRecord> | Iterable<FileRecord>;
  /** What identifies a record that has no id. Stored ids depend on it, so it must never change. */
  identify(input: MemoryInput): unknown[];
}
