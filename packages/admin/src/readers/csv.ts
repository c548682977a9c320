import { pipeline, Readable } from "node:stream";
import { CsvError, type Options, Parser } from "csv-parse";
import { parse } from "csv-parse/sync";
import { cleanCell, csvFailure, DELIMITERS, declaredDelimiter, type SheetRow } from "../files/sheet.js";
import type { TextFile } from "../files/text.js";
import { CSV_COLUMNS } from "../transfer/export.js";
import type { TableOptions } from "./headers.js";
import { findHeader, type Table, TOP_ROWS } from "./table.js";

const DIALECT = {
  record_delimiter: ["\r\n", "\n", "\r"],
  relax_column_count: true,
  relax_quotes: true,
  trim: true,
  // More than the largest valid memory takes. It also stops a quote that is never closed.
  max_record_size: 8 * 2 ** 20,
  // Empty cells do not count towards that size. No sheet has more columns than this.
  ignore_last_delimiters: 16_384,
};
// A spreadsheet drops the quotes that an export puts around every cell.
const OWN_EXPORT = new RegExp(`^${CSV_COLUMNS.join(",")}(,\\w+)*\r\n"`);
const LINE_ENDS = /\r\n?|\n/g;

const isFilled = ({ cells }: SheetRow) => cells.some((cell) => cell !== "" && cell !== "\x1a");

async function* rowsOf(file: TextFile, delimiter: string, isExact: boolean): AsyncGenerator<SheetRow> {
  let nextRow = 1;
  // Rows are numbered as they are parsed, since a failure discards those that wait to be read.
  // The parser's own count takes CR LF inside quotes for two lines.
  function numbered(record: string[]): SheetRow {
    const row = nextRow;
    nextRow += 1 + record.reduce((sum, cell) => sum + (cell.match(LINE_ENDS)?.length ?? 0), 0);
    return { row, cells: isExact ? record : record.map((cell) => cleanCell(cell).replace(LINE_ENDS, "\n")) };
  }
  const parser = new Parser({
    ...DIALECT,
    delimiter,
    on_record: numbered as unknown as Options["on_record"],
  });
  // A failure to read the file reaches the loop through the parser.
  pipeline(Readable.from(file.read()), parser, () => {});
  try {
    for await (const row of parser) {
      const isDeclaration = row.row === 1 && /^sep=.?$/i.test(row.cells.join(""));
      if (isFilled(row) && !isDeclaration) yield row;
    }
  } catch (error) {
    throw error instanceof CsvError ? csvFailure(error, `${file.name}, row ${nextRow}`) : error;
  }
}

/** `head` is the start of the text. The separator is the one at which a header shows in it. */
export function csvTable(file: TextFile, head: string, options: TableOptions): Table {
  const declared = declaredDelimiter(head.split(LINE_ENDS, 1)[0] ?? "").delimiter;
  const delimiters = declared === undefined ? DELIMITERS : [declared];
  const lines = head.split(LINE_ENDS, TOP_ROWS);
  const readings = delimiters.map((delimiter) =>
    lines
      .map((line, i) => {
        const [cells = []] = parse(line, { ...DIALECT, delimiter, skip_records_with_error: true });
        return { row: i + 1, cells: cells.map(cleanCell) };
      })
      .filter((row) => isFilled(row) && (declared === undefined || row.row > 1)),
  );
  const { reading, header } = findHeader(readings, file.name, options);
  const isExact = OWN_EXPORT.test(head);
  const rows = () => rowsOf(file, delimiters[reading] as string, isExact);
  return { name: file.name, headerAt: header.row, isExact, rows };
}
