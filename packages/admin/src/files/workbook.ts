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

/** What a number format has beside its letters: quoted and escaped text, a colour, a locale. */
const LITERALS = /"[^"]*"|\\.|\[(?![hms]+\])[^\]]*\]/gi;
/** A zip file lists its parts at its end. */
const LISTING_BYTES = 2 ** 20;

type Format = (value: number | Date, format: string) => string;

const plainText = (value: CellValue): string =>
  value instanceof Date ? value.toISOString() : String(value ?? "");

/** A duration or a time of day is held as a date at the start of the calendar, so it is given as it is shown. */
function textOf(value: CellValue, cell: Cell | undefined, format: Format): string {
  if (!(value instanceof Date)) return plainText(value);
  const pattern = cell?.style?.numFmt ?? "";
  const letters = pattern.replace(LITERALS, "");
  const isEarly = value.getUTCFullYear() <= 1904;
  const isClock = letters.includes("[") || (isEarly && /[hs]/i.test(letters) && !/y/i.test(letters));
  return isClock ? format(value, pattern) : plainText(value);
}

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
    const cells = values.map((value, column) =>
      cleanCell(textOf(value, sheet.cells?.get(`${at},${column}`), format)),
    );
    const doubts = values.map((value, column) =>
      sheet.rowDefs?.get(at)?.hidden
        ? "the row is hidden or filtered out. Show it, or remove it."
        : doubtAbout(value, sheet.cells?.get(`${at},${column}`), format),
    );
    const isUsed = values.some(
      (value, column) => cells[column] || (value === null && sheet.cells?.get(`${at},${column}`)?.formula),
    );
    return isUsed
      ? [{ row: at + 1, cells, values: values.map((value) => cleanCell(plainText(value))), doubts }]
      : [];
  });
}

/** A workbook is a zip file, whatever its name, and piped input has no name. */
async function isWorkbook(file: FileHandle, name: string): Promise<boolean> {
  const { buffer: head } = await file.read(Buffer.alloc(4), 0, 4, 0);
  if (head.toString("latin1") !== "PK\x03\x04") return false;
  const from = Math.max(0, (await file.stat()).size - LISTING_BYTES);
  const { buffer: listing } = await file.read(Buffer.alloc(LISTING_BYTES), 0, LISTING_BYTES, from);
  if (listing.includes("xl/work")) return true;
  throw badFile(
    name,
    "this is a zip archive. Unpack it and give the files in it, such as an export's conversations*.json. If it is a spreadsheet, save it as .xlsx or CSV.",
  );
}

async function readSheets(file: FileHandle, name: string): Promise<{ title: string; rows: SheetRow[] }[]> {
  const [{ readXlsx, formatValue }, { boundedWorkbook }] = await Promise.all([
    import("hucre"),
    import("./workbook-limits.js"),
  ]);
  try {
    const { sheets, dateSystem } = await readXlsx(await boundedWorkbook(file, name), { readStyles: true });
    const format: Format = (value, pattern) => formatValue(value, pattern, { is1904: dateSystem === "1904" });
    return sheets.map((sheet) => ({ title: sheet.name, rows: rowsOf(sheet, format) }));
  } catch (error) {
    if (isMemoryError(error)) throw error;
    throw badFile(
      name,
      `the workbook cannot be read (${(error as Error).message}). Save it again as .xlsx or CSV. If this is an archive, unpack it.`,
    );
  }
}

/** The rows of the chosen sheet, or else of the only one that holds anything. A file that is no workbook has none. */
export async function workbookRows(
  file: FileHandle,
  name: string,
  { sheet: wanted, nameOption }: SheetChoice,
): Promise<SheetRow[] | undefined> {
  if (!(await isWorkbook(file, name))) {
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
