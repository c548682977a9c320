import type { FileHandle } from "node:fs/promises";
import { isMemoryError } from "@casemem/core";
import type { Cell, CellValue, Sheet } from "hucre";
import { type JobOptions, optionNamed } from "../job.js";
import { badFile } from "./errors.js";
import { cleanCell, type SheetRow } from "./sheet.js";

export interface SheetChoice extends Pick<JobOptions, "nameOption"> {
  /** The sheet to read, in a workbook where several hold data. */
  sheet?: string;
}

const EXACT_DIGITS = 15;
const AS_TEXT = "Format the column as text, and enter its values again.";
const TOTALLING = /^\s*(SUM|COUNT|SUBTOTAL|AGGREGATE|ROWS|AVERAGE|MAX|MIN)\w*\(/i;

type Format = (value: number, format: string) => string;

function doubtAbout(value: CellValue, cell: Cell | undefined, format: Format): string | undefined {
  if (cell?.type === "error") return `the cell holds the spreadsheet error ${value}. Correct it.`;
  if (cell?.formula !== undefined && value === null)
    return "the cell holds a formula with no result. Open the workbook in a spreadsheet program and save it.";
  if (TOTALLING.test(cell?.formula ?? "")) return "the cell counts or totals others. Remove the row.";
  if (cell?.style?.font?.strikethrough)
    return "the cell is struck through. Remove the row, or the line through it.";
  if (value instanceof Date) return `the cell holds a date. ${AS_TEXT}`;
  if (typeof value === "boolean") return `the cell holds a truth value. ${AS_TEXT}`;
  if (typeof value !== "number") return undefined;
  if (!Number.isInteger(value) || Math.abs(value) >= 10 ** EXACT_DIGITS)
    return `the cell holds the number ${value}, and a spreadsheet keeps only whole ones of up to ${EXACT_DIGITS} digits as they were typed. ${AS_TEXT}`;
  const shown = format(value, cell?.style?.numFmt ?? "0").trim();
  return shown === String(value) ? undefined : `the cell shows ${shown} but holds ${value}. ${AS_TEXT}`;
}

function rowsOf(sheet: Sheet, format: Format): SheetRow[] {
  return sheet.rows.flatMap((values, at) => {
    const cells = values.map((value) =>
      cleanCell(value instanceof Date ? value.toISOString() : String(value ?? "")),
    );
    const doubts = values.map((value, column) =>
      sheet.rowDefs?.get(at)?.hidden
        ? "the row is hidden or filtered out. Show it, or remove it."
        : doubtAbout(value, sheet.cells?.get(`${at},${column}`), format),
    );
    const isUsed = values.some(
      (value, column) => cells[column] || (value === null && sheet.cells?.get(`${at},${column}`)?.formula),
    );
    return isUsed ? [{ row: at + 1, cells, doubts }] : [];
  });
}

/** A workbook is a zip file, whatever its name, and piped input has no name. */
async function isWorkbook(file: FileHandle): Promise<boolean> {
  const { buffer: head } = await file.read(Buffer.alloc(4), 0, 4, 0);
  return head.toString("latin1") === "PK\x03\x04";
}

async function readSheets(file: FileHandle, name: string): Promise<{ title: string; rows: SheetRow[] }[]> {
  const [{ readXlsx, formatValue }, { boundedWorkbook }] = await Promise.all([
    import("hucre"),
    import("./workbook-limits.js"),
  ]);
  try {
    const { sheets } = await readXlsx(await boundedWorkbook(file, name), { readStyles: true });
    return sheets.map((sheet) => ({ title: sheet.name, rows: rowsOf(sheet, formatValue) }));
  } catch (error) {
    if (isMemoryError(error)) throw error;
    throw badFile(
      name,
      `this is a zip file but no .xlsx workbook that can be read (${(error as Error).message}). Unpack an archive, and save a sheet as .xlsx or CSV.`,
    );
  }
}

/** The rows of the chosen sheet, or else of the only one that holds anything. A file that is no workbook has none. */
export async function workbookRows(
  file: FileHandle,
  name: string,
  { sheet: wanted, nameOption }: SheetChoice,
): Promise<SheetRow[] | undefined> {
  if (!(await isWorkbook(file))) {
    if (wanted === undefined) return undefined;
    throw badFile(name, "this is no .xlsx workbook, so it has no sheet to choose.");
  }
  const filled = (await readSheets(file, name)).filter(({ rows }) => rows.length > 0);
  const chosen = filled.filter(({ title }) => wanted === undefined || title === wanted);
  if (chosen.length > 1 || (wanted !== undefined && chosen.length === 0)) {
    const titles = filled.map(({ title }) => JSON.stringify(title)).join(", ");
    throw badFile(
      name,
      `the sheets that hold data are ${titles}. Choose one with ${optionNamed("sheet", { nameOption })}.`,
    );
  }
  return chosen[0]?.rows ?? [];
}
