import type { FileHandle } from "node:fs/promises";
import { badFile } from "../files/errors.js";
import { unquoted } from "../files/json-records.js";
import { openText, type TextFile, type TextOptions } from "../files/text.js";
import { type SheetChoice, workbookRows } from "../files/workbook.js";
import { optionNamed } from "../job.js";
import { contentOf } from "../transfer/exchange.js";
import type { FileRecord, RecordFile } from "../transfer/import-source.js";
import { csvTable } from "./csv.js";
import { COLUMN_OPTIONS, type TableOptions } from "./headers.js";
import { jsonRecords } from "./json.js";
import { Remarks } from "./reader.js";
import { findHeader, type Table, TOP_ROWS, tableRecords } from "./table.js";

type SourceOptions = TextOptions & SheetChoice & TableOptions & { entityId?: string };

const JSON_START = /^[\s\cZ]*([{[]|$)/;
const QUOTED_JSON_START = /^\s*"\{(\\n| )*\\"/;

function sourceOf(
  name: string,
  unit: string,
  records: (remarks: Remarks) => AsyncIterable<FileRecord>,
): RecordFile {
  return {
    place: (line) => `${name}, ${unit} ${line}`,
    async *read(onNotice) {
      const remarks = new Remarks();
      yield* records(remarks);
      for (const message of remarks.messages()) onNotice?.(`${name}: ${message}`);
    },
    identify: (input) => [...contentOf(input), input.createdAt?.getTime()],
  };
}

function tableSource(table: Table, options: SourceOptions): RecordFile {
  if (![undefined, "dmy", "mdy"].includes(options.dateOrder))
    throw badFile(table.name, `${optionNamed("dateOrder", options)} must be dmy or mdy.`);
  return sourceOf(table.name, "row", (remarks) => tableRecords(table, options, remarks));
}

function jsonSource(file: TextFile, options: SourceOptions): RecordFile {
  const misplaced = [...Object.values(COLUMN_OPTIONS), "dateOrder" as const].find(
    (option) => options[option],
  );
  if (misplaced)
    throw badFile(file.name, `this is JSON, and ${optionNamed(misplaced, options)} is for a table.`);
  return sourceOf(file.name, "line", (remarks) => jsonRecords(file, remarks));
}

async function headOf(file: TextFile): Promise<string> {
  for await (const piece of file.read()) return piece;
  return "";
}

/** Tells the format by the content, since piped input has no name and an export's name says little. */
export async function openSource(
  file: FileHandle,
  name: string,
  options: SourceOptions,
): Promise<RecordFile> {
  const rows = await workbookRows(file, name, options);
  if (rows) {
    const { header } = findHeader([rows.slice(0, TOP_ROWS)], name, options);
    return tableSource({ name, headerAt: header.row, rows: () => rows }, options);
  }
  const text = await openText(file, name, options);
  const head = await headOf(text);
  if (head.startsWith("```"))
    throw badFile(name, "the text is in a code fence. Remove the lines of ``` around it.");
  if (JSON_START.test(head)) return jsonSource(text, options);
  if (QUOTED_JSON_START.test(head)) return jsonSource(unquoted(text), options);
  return tableSource(csvTable(text, head, options), options);
}
