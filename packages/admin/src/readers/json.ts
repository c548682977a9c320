import { MemoryError } from "@casemem/core";
import { readJsonRecords } from "../files/json-records.js";
import type { TextFile } from "../files/text.js";
import { located } from "../job.js";
import type { FileRecord } from "../transfer/import-source.js";
import { chatGpt } from "./chatgpt.js";
import { claude } from "./claude.js";
import { mcpMemory } from "./mcp-memory.js";
import { mem0 } from "./mem0.js";
import { type JsonReader, type Remarks, UNKNOWN_FORMAT } from "./reader.js";

const exchange: JsonReader = {
  knows: (fields) => ["text", "tenantId", "entityId", "attributes"].some((field) => field in fields),
  read({ fields, hasLongNumber }) {
    if (!hasLongNumber) return [fields];
    throw new MemoryError("INVALID_INPUT", "a number is too long to be kept exactly. Put it in quotes.");
  },
};

/** Each record is read by the first reader that knows its fields. */
export async function* jsonRecords(file: TextFile, remarks: Remarks): AsyncGenerator<FileRecord> {
  const readers = [exchange, claude(), mem0, mcpMemory, chatGpt];
  for await (const record of readJsonRecords(file)) {
    const { line } = record;
    try {
      const reader = readers.find(({ knows }) => knows(record.fields));
      if (reader === undefined && record.hasList) continue;
      if (reader === undefined)
        throw new MemoryError("INVALID_INPUT", `the record has no text. ${UNKNOWN_FORMAT}`);
      for (const fields of reader.read(record, remarks)) yield { line, fields };
    } catch (error) {
      throw located(error, `${file.name}, line ${line}`);
    }
  }
}
