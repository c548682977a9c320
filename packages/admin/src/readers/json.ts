import { MemoryError } from "@casemem/core";
import { readJsonRecords } from "../files/json-records.js";
import type { TextFile } from "../files/text.js";
import { located } from "../job.js";
import type { FileRecord } from "../transfer/import-source.js";
import { chatGpt } from "./chatgpt.js";
import { claude } from "./claude.js";
import { claudeCode } from "./claude-code.js";
import { letta } from "./letta.js";
import { mcpMemory } from "./mcp-memory.js";
import { mem0 } from "./mem0.js";
import { openAi } from "./openai.js";
import { type JsonReader, type Remarks, UNKNOWN_FORMAT } from "./reader.js";

const exchange: JsonReader = {
  knows: (fields) => ["text", "tenantId", "entityId", "attributes"].some((field) => field in fields),
  read({ line, fields, hasLongNumber }) {
    if (!hasLongNumber) return [{ line, fields }];
    throw new MemoryError("INVALID_INPUT", "a number is too long to be kept exactly. Put it in quotes.");
  },
};

/** Each record is read by the first reader that knows its fields. */
export async function* jsonRecords(file: TextFile, remarks: Remarks): AsyncGenerator<FileRecord> {
  const readers = [letta, openAi, exchange, claude(), mem0, mcpMemory, chatGpt, claudeCode()];
  for await (const record of readJsonRecords(file)) {
    const { line } = record;
    try {
      const reader = readers.find(({ knows }) => knows(record.fields));
      if (reader === undefined && record.hasList) continue;
      if (reader === undefined)
        throw new MemoryError("INVALID_INPUT", `the record has no text. ${UNKNOWN_FORMAT}`);
      yield* reader.read(record, remarks);
    } catch (error) {
      throw located(error, `${file.name}, line ${line}`);
    }
  }
  for (const reader of readers) yield* reader.end?.(remarks) ?? [];
}
