import { badFile } from "../files/errors.js";
import type { SheetRow } from "../files/sheet.js";
import { located } from "../job.js";
import type { FileRecord } from "../transfer/import-source.js";
import { type Columns, findColumns, namesText, recordOf } from "./columns.js";
import { type Remarks, UNKNOWN_FORMAT } from "./reader.js";

export interface Table {
  name: string;
  /** The row of the header. */
  headerAt: number;
  /** It is an export of ours that no spreadsheet has saved since, so each cell is as it was stored. */
  isExact?: boolean;
  rows(): AsyncIterable<SheetRow> | Iterable<SheetRow>;
}

/** How far down a header is looked for. */
export const TOP_ROWS = 20;

/**
 * Each reading is the top of the same table, split at another separator. A header is wider than any title
 * above it, or else a cell of data that reads "note" would make one. A title can be "Notes" too, so a header
 * of one cell is the last choice.
 */
export function findHeader(readings: SheetRow[][], name: string): { reading: number; header: SheetRow } {
  const widthOf = ({ cells }: SheetRow) => cells.filter(Boolean).length;
  const candidates = readings.flatMap((rows, reading) =>
    rows
      .filter((row, i) => namesText(row) && rows.slice(0, i).every((title) => widthOf(title) < widthOf(row)))
      .map((header) => ({ reading, header })),
  );
  candidates.sort((a, b) => a.header.row - b.header.row || b.header.cells.length - a.header.cells.length);
  const found = candidates.find(({ header }) => widthOf(header) > 1) ?? candidates[0];
  if (found === undefined) throw badFile(name, `this is in no format that is known. ${UNKNOWN_FORMAT}`);
  return found;
}

/** A cell too many or too few would put a note under another person's id. */
function widthProblem({ cells }: SheetRow, { cells: header }: SheetRow): string | undefined {
  if (cells.slice(header.length).some(Boolean))
    return "the row has more cells than the header. Put quotes around a cell that holds the separator.";
  if (cells.length <= header.findLastIndex(Boolean))
    return "the row has fewer cells than the header. Give each empty cell its separator, and put quotes around a cell of several lines.";
  return undefined;
}

/** A memory a row, from CSV or a workbook. */
export async function* tableRecords(table: Table, remarks: Remarks): AsyncGenerator<FileRecord> {
  let columns: Columns | undefined;
  for await (const row of table.rows()) {
    const place = `${table.name}, row ${row.row}`;
    if (row.row < table.headerAt) {
      remarks.leaveOut("rows above the header");
      continue;
    }
    const problem = columns && widthProblem(row, columns.header);
    if (problem) throw badFile(place, problem);
    try {
      if (columns === undefined) columns = findColumns(row, remarks);
      else if (columns.header.cells.every((cell, i) => cell === (row.cells[i] ?? "")))
        remarks.leaveOut("repeats of the header");
      else {
        const fields = recordOf(row, columns, table.isExact ?? false, remarks);
        if ((fields.text ?? fields.restrictedBy) === undefined) remarks.leaveOut("rows with no text");
        else yield { line: row.row, fields };
      }
    } catch (error) {
      throw located(error, place);
    }
  }
}
