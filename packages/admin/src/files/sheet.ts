import type { MemoryError } from "@casemem/core";
import { CsvError, parse } from "csv-parse/sync";
import { badFile } from "./errors.js";

export interface SheetRow {
  /** The line of the file on which the row starts. */
  row: number;
  cells: string[];
  /** A workbook's cells without their formats. A memory's id is made from these. */
  values?: string[];
  /** By column, why a workbook's cell may not mean what it seems to. */
  doubts?: (string | undefined)[];
}

export const DELIMITERS: readonly string[] = [",", ";", "\t", "|"];

// Spaces of every kind, and the invisible marks that come along with pasted text.
const PADDING = /[\s\u180e\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069]/;

// The parser trims only ASCII spaces after a closing quote.
const WIDE_SPACE_AFTER_QUOTE =
  /" *[\u00a0\u1680\u2000-\u200b\u202f\u205f\u3000\ufeff][\p{Zs}\u200b\ufeff]*(?=[,;|\t\n]|$)/gu;

function unpad(cell: string): string {
  let [start, end] = [0, cell.length];
  while (start < end && PADDING.test(cell.charAt(start))) start++;
  while (end > start && PADDING.test(cell.charAt(end - 1))) end--;
  return cell.slice(start, end);
}

export function cleanCell(cell: string): string {
  const text = unpad(cell);
  // ="007" is how exports stop a spreadsheet from reading an id as a number.
  return /^="([^"]*)"$/.exec(text)?.[1] ?? text;
}

/** Takes off Excel's `sep=` line, keeping the line numbers. */
export function declaredDelimiter(text: string): { delimiter?: string; body: string } {
  const match = /^"?sep=(.)"?[,;\t ]*(?=\n|$)/i.exec(text);
  return { delimiter: match?.[1], body: text.slice(match?.[0].length ?? 0) };
}

export function csvFailure({ code }: CsvError, place: string): MemoryError {
  if (code === "CSV_QUOTE_NOT_CLOSED")
    return badFile(place, "a quote is opened and never closed. Close it or remove it.");
  if (code === "CSV_MAX_RECORD_SIZE")
    return badFile(place, "the row is past the limit of 8 MB, or a quote in it is never closed.");
  return badFile(place, "text follows a closing quote. Put the quotes around the whole cell.");
}

/** The rows that are not blank, with their cells trimmed. `text` has `\n` line ends. */
export function parseSheet(text: string, delimiter: string, name: string): SheetRow[] {
  const rows: SheetRow[] = [];
  let row = 1;
  try {
    parse(text.replace(WIDE_SPACE_AFTER_QUOTE, '"'), {
      delimiter,
      record_delimiter: "\n",
      relax_column_count: true,
      relax_quotes: true,
      trim: true,
      on_record(record: string[], { lines }) {
        const cells = record.map(cleanCell);
        if (cells.some(Boolean)) rows.push({ row, cells });
        row = lines + 1;
        return null;
      },
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw csvFailure(error, `${name}, row ${row}`);
  }
  return rows;
}
