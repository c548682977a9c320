import type { FileHandle } from "node:fs/promises";
import { badFile } from "../files/errors.js";
import { openText, type TextFile, type TextOptions } from "../files/text.js";
import { type SheetChoice, workbookRows } from "../files/workbook.js";
import { contentOf } from "../transfer/exchange.js";
import type { FileRecord, RecordFile } from "../transfer/import-source.js";
import { csvTable } from "./csv.js";
import { jsonRecords } from "./json.js";
import { Remarks } from "./reader.js";
import { findHeader, type Table, TOP_ROWS, tableRecords } from "./table.js";

const JSON_START = /^[\s\cZ]*([{[]|$)/;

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

function tableSource(table: Table): RecordFile {
  return sourceOf(table.name, "row", (remarks) => tableRecords(table, remarks));
}

async function headOf(file: TextFile): Promise<string> {
  for await (const piece of file.read()) return piece;
  return "";
}

/** Tells the format by the content, since piped input has no name and an export's name says little. */
export async function openSource(
  file: FileHandle,
  name: string,
  options: TextOptions & SheetChoice,
): Promise<RecordFile> {
  const rows = await workbookRows(file, name, options);
  if (rows) {
    const { header } = findHeader([rows.slice(0, TOP_ROWS)], name);
    return tableSource({ name, headerAt: header.row, rows: () => rows });
  }
  const text = await openText(file, name, options);
  const head = await headOf(text);
  if (head.startsWith("```"))
    throw badFile(name, "the text is in a code fence. Remove the lines of ``` around it.");
  if (JSON_START.test(head)) return sourceOf(name, "line", (remarks) => jsonRecords(text, remarks));
  return tableSource(csvTable(text, head));
}
