import { MemoryError } from "@casemem/core";
import { badFile } from "../files/errors.js";
import type { SheetRow } from "../files/sheet.js";
import { located, optionNamed } from "../job.js";
import type { FileRecord } from "../transfer/import-source.js";
import { type DateOrder, orderShownBy } from "./dates.js";
import { type Columns, findColumns, namesField, namesText, quoted, type TableOptions } from "./headers.js";
import { type Remarks, UNKNOWN_FORMAT } from "./reader.js";
import { recordOf } from "./row.js";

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

const invalid = (problem: string) => new MemoryError("INVALID_INPUT", problem);
const widthOf = ({ cells }: SheetRow) => cells.filter(Boolean).length;

function noHeader(readings: SheetRow[][], name: string, options: TableOptions): MemoryError {
  const rows = readings.flat().sort((a, b) => a.row - b.row || widthOf(b) - widthOf(a));
  const top = rows.find((row) => widthOf(row) > 1) ?? rows[0];
  if (top === undefined) return badFile(name, `it has no rows. ${UNKNOWN_FORMAT}`);
  const [wanted] = [options.textColumn ?? []].flat();
  const headers = `The headers are ${quoted(top)}.`;
  return badFile(
    `${name}, row ${top.row}`,
    wanted === undefined
      ? `no column is known to hold the text. ${headers} Name it with ${optionNamed("textColumn", options)}. If this is no table: ${UNKNOWN_FORMAT}`
      : `no column is headed ${JSON.stringify(wanted)}. ${headers}`,
  );
}

/**
 * Each reading is the top of the same table, split at another separator. A header is wider than any title
 * above it, or else a cell of data that reads "note" would make one. A title can be "Notes" or "Subject:" too,
 * so a header that also names a field is the first choice, and one of a single cell is the last.
 */
export function findHeader(
  readings: SheetRow[][],
  name: string,
  options: TableOptions,
): { reading: number; header: SheetRow } {
  const candidates = readings.flatMap((rows, reading) =>
    rows
      .filter(
        (row, i) =>
          namesText(row, options) && rows.slice(0, i).every((title) => widthOf(title) < widthOf(row)),
      )
      .map((header) => ({ reading, header })),
  );
  candidates.sort((a, b) => a.header.row - b.header.row || b.header.cells.length - a.header.cells.length);
  const found =
    candidates.find(({ header }) => namesField(header)) ??
    candidates.find(({ header }) => widthOf(header) > 1) ??
    candidates[0];
  if (found === undefined) throw noHeader(readings, name, options);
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

/** The order of the first date in the column that can be read in only one. */
async function orderInColumn(table: Table, column: number): Promise<DateOrder | undefined> {
  for await (const { row, cells } of table.rows()) {
    const shown = row > table.headerAt ? orderShownBy(cells[column] ?? "") : undefined;
    if (shown && shown !== "either") return shown;
  }
  return undefined;
}

/** Settles a column's order at its first date that needs one, and holds every date to it. */
async function settleOrders(
  row: SheetRow,
  { fields, orders, header }: Columns,
  table: Table,
  options: TableOptions,
  remarks: Remarks,
): Promise<void> {
  for (const [field, column] of fields) {
    const shown = field.endsWith("At") ? orderShownBy(row.cells[column] ?? "") : undefined;
    if (!shown) continue;
    const [name, option] = [quoted(header, [column]), optionNamed("dateOrder", options)];
    const order = orders.get(column) ?? options.dateOrder ?? (await orderInColumn(table, column));
    if (!order) {
      throw invalid(
        `the dates in ${name} could have the day or the month first. Give ${option} as dmy for the day, or mdy for the month.`,
      );
    }
    const first = order === "dmy" ? "day" : "month";
    if (shown !== "either" && shown !== order) {
      const source = options.dateOrder ? `as ${option} says` : "as an earlier one has";
      throw invalid(`the date in ${name} cannot have the ${first} first, ${source}. Write all in one order.`);
    }
    orders.set(column, order);
    remarks.note(`the dates in ${name} were read with the ${first} first.`);
  }
}

/** A memory a row, from CSV or a workbook. */
export async function* tableRecords(
  table: Table,
  options: TableOptions & { entityId?: string },
  remarks: Remarks,
): AsyncGenerator<FileRecord> {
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
      if (columns === undefined) {
        columns = findColumns(row, options, remarks);
        if (!columns.fields.has("entityId") && options.entityId === undefined) {
          throw invalid(
            `no column says whose memories these are. Name one with ${optionNamed("entityColumn", options)}, or give the entity for the whole import. The headers are ${quoted(row)}.`,
          );
        }
      } else if (columns.header.cells.every((cell, i) => cell === (row.cells[i] ?? "")))
        remarks.leaveOut("repeats of the header");
      else {
        await settleOrders(row, columns, table, options, remarks);
        const record = recordOf(row, columns, table.isExact ?? false, remarks);
        if ((record.fields.text ?? record.fields.restrictedBy) === undefined)
          remarks.leaveOut("rows with no text");
        else yield record;
      }
    } catch (error) {
      throw located(error, place);
    }
  }
}
