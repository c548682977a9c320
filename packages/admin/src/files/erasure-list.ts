import { isIPv4 } from "node:net";
import { LIMITS } from "@casemem/core";
import type { EntityRef } from "../erasure/batch.js";
import type { JobOptions } from "../job.js";
import { type ColumnChoice, findLayout, type ListLayout } from "./list-layout.js";
import type { SheetRow } from "./sheet.js";
import { withFile } from "./source.js";
import { badFile, FOREIGN_ENCODING, FOREIGN_RUN, readText } from "./text.js";

export interface ErasureListOptions extends ColumnChoice, Pick<JobOptions, "onNotice"> {
  /** The tenant of rows that name none. A row that names another is an error. */
  tenantId?: string;
}

// A sign or a decimal mark is required, so that hexadecimal ids such as 12e45 pass.
const SCIENTIFIC =
  /^[+-]?\p{Nd}+(?:[.,٫]\p{Nd}+ ?[eе][+\-−]?|[eе][+\-−]|[.,٫]\p{Nd}+ ?[×x·]10\^[+-]?)\p{Nd}+$/iu;
// Zero decimals, or digits grouped as some locale does. Plain spaces pass: people type them into phone numbers.
const FORMATTED_NUMBER =
  /^\d+[.,]0+$|^(\d{1,3}([,.'’\u00a0\u2009\u202f])\d{3}(\2\d{3})*|\d{1,2}(,\d\d)+,\d{3})([.,]0+)?$/;
const TEXT_MARK = /^'[=+\-@\d][^']*$/;
const CODE_FENCE = /^[ \t]*```\w*[ \t]*$/gm;
// Spreadsheets translate their errors, but nearly all keep the shape of #REF!, #NAME? or #N/A.
const SPREADSHEET_ERROR =
  /^(#{3,}|Err:\d{3}|#([¡¿]?\p{Lu}[\p{Lu}\d/._ ]*[!?]|\p{Lu}{1,3}\/\p{Lu}{1,3}|NV|YOK|HIÁNYZIK|NENÍ_K_DISPOZICI))$/u;
const TOTAL_LABEL =
  /^((grand |sub)?totals?|totale|totaal|sum|summe|summa|suma|gesamt(ergebnis)?|итого?|合計|合计):?$/i;
const EXTRA_CELLS =
  "the row has more cells than the header or the other rows. Put quotes around a cell that holds the separator.";
const EXPORT_AGAIN = "Format the column as text and export it again from its source.";

function problemWith(id: string): string | undefined {
  if (SCIENTIFIC.test(id)) {
    return `a spreadsheet has turned an id into scientific notation (${id}), and its digits are lost. ${EXPORT_AGAIN}`;
  }
  if (FORMATTED_NUMBER.test(id) && !isIPv4(id)) {
    return `the id ${id} looks like a number that a program has reformatted. ${EXPORT_AGAIN} If the id really is so, erase it on its own.`;
  }
  if (TEXT_MARK.test(id)) {
    return `the id ${id} starts with the apostrophe that marks text in a spreadsheet. Remove it, or if the id really is so, erase it on its own.`;
  }
  if (SPREADSHEET_ERROR.test(id))
    return `the cell holds the spreadsheet error ${id} in place of an id. Correct it.`;
  if (id.includes("\n")) return "the cell spans several lines. Put one id in each row, and check the quotes.";
  if (id.includes("\ufeff"))
    return "two files were joined in the middle of this row. Put a line end between them.";
  if (id.includes("\ufffd"))
    return `an earlier change of encoding has destroyed a character of the id. ${EXPORT_AGAIN}`;
  if (Buffer.byteLength(id) > LIMITS.idBytes)
    return `the cell is longer than an id can be (${LIMITS.idBytes} bytes).`;
  return undefined;
}

function checkFormat(text: string, name: string): void {
  if (/^\s*(\[\s*(["{\d]|\n)|\{\s*"[^"\n]*"\s*:)/.test(text)) {
    throw badFile(name, "this is JSON. Give CSV, TSV or one id a line.");
  }
  if (/^\s*<(\?xml|!doctype|html|table)/i.test(text)) {
    throw badFile(name, "this is a workbook or a web page. Save the sheet as CSV.");
  }
}

/** A row that a separator without quotes has lengthened, which may have pushed another cell into the id's column. */
function findShiftedRow({ header, rows, entityColumn, tenantColumn = 0 }: ListLayout): SheetRow | undefined {
  const column = Math.max(entityColumn, tenantColumn);
  if (column === 0) return undefined;
  // Some programs end every row but the header with a separator.
  const shortest =
    rows.length > 1 || header === undefined
      ? rows.reduce((least, { cells }) => Math.min(least, cells.length), Infinity)
      : 0;
  return rows.find(
    ({ cells }) => cells.length > Math.max(header?.cells.length ?? 0, shortest) && cells[column + 1],
  );
}

/** A count or a sum under the id column would erase whoever has that number. */
function isTotalRow({ cells }: SheetRow, entityId: string): boolean {
  const words = cells.filter((cell) => !/^[\d.,\s]*$/.test(cell));
  return /^\d+$/.test(entityId) && words.length === 1 && TOTAL_LABEL.test(words[0] as string);
}

function readRow(
  { row, cells }: SheetRow,
  layout: ListLayout,
  name: string,
  tenant?: string,
): Required<EntityRef> {
  const fail = (problem: string) => badFile(`${name}, row ${row}`, problem);
  const { header, entityColumn, tenantColumn } = layout;
  const entityId = cells[entityColumn] ?? "";
  const named = tenantColumn === undefined ? "" : (cells[tenantColumn] ?? "");
  // An unquoted decimal comma splits a number over two cells.
  const rejoined = `${entityId},${cells[entityColumn + 1]}`;
  const problem = problemWith(SCIENTIFIC.test(rejoined) ? rejoined : entityId) ?? problemWith(named);
  if (problem) throw fail(problem);
  if (header && cells.slice(header.cells.length).some(Boolean)) throw fail(EXTRA_CELLS);
  if (cells.length === 1 && (header?.cells.filter(Boolean).length ?? 0) > 1 && /[,;\t]/.test(entityId))
    throw fail(
      "the row is not split into cells as the header is. Give it the same separator, and check its quotes.",
    );
  if (entityId === "") throw fail("the row has no id. Fill it in or remove the row.");
  if (named && tenant !== undefined && named !== tenant) {
    throw fail(
      `the row is for the tenant ${JSON.stringify(named)}, not ${JSON.stringify(tenant)}. Give no tenant, to let the list span tenants.`,
    );
  }
  const tenantId = named || tenant;
  if (tenantId === undefined)
    throw fail("the row has no tenant. Give a tenant for the whole list, or a column headed tenantId.");
  return { tenantId, entityId, row };
}

/**
 * Reads a list of entities from CSV, TSV or one id a line, in the encodings that spreadsheets save.
 * Rejects, naming the row, wherever it would have to guess.
 */
export function readErasureList(
  source: string | AsyncIterable<Uint8Array>,
  options: ErasureListOptions = {},
): Promise<Required<EntityRef>[]> {
  return withFile(source, async (file, name) => {
    const { text: whole, isWindows1252 } = await readText(file, name, options.onNotice);
    const text = whole.replace(CODE_FENCE, "");
    checkFormat(text, name);
    // Named here, since a decimal comma would otherwise be reported as a second column.
    for (const [i, line] of text.split("\n").entries()) {
      if (SCIENTIFIC.test(line.trim()))
        throw badFile(`${name}, row ${i + 1}`, problemWith(line.trim()) as string);
    }
    const layout = findLayout(text, name, options);
    const { header, titles, entityColumn } = layout;
    if (titles.length > 0)
      options.onNotice?.(`${name}: what stands above the header in row ${header?.row} was read as a title.`);

    const entities = new Map<string, Required<EntityRef>>();
    const shifted = findShiftedRow(layout);
    let repeats = 0;
    for (const row of layout.rows) {
      // Lists that were joined repeat their header.
      if (header && row.cells.join("\0") === header.cells.join("\0") && header.cells[entityColumn]) continue;
      const entity = readRow(row, layout, name, options.tenantId);
      const place = `${name}, row ${row.row}`;
      if (row === shifted) throw badFile(place, EXTRA_CELLS);
      if (isTotalRow(row, entity.entityId))
        throw badFile(place, "this looks like a row of totals. Remove it.");
      // Other columns may be in any code page, since nothing is taken from them.
      if (
        isWindows1252 &&
        [entity.entityId, row.cells[layout.tenantColumn ?? -1] ?? ""].some((id) => FOREIGN_RUN.test(id))
      )
        throw badFile(place, FOREIGN_ENCODING);
      const key = `${entity.tenantId}\0${entity.entityId}`;
      if (entities.has(key)) repeats++;
      else entities.set(key, entity);
    }
    if (entities.size === 0) throw badFile(name, "the list holds no ids.");
    if (repeats > 0) options.onNotice?.(`${name}: ids that are repeated count once (repeats: ${repeats}).`);
    return [...entities.values()];
  });
}
