import type { FileHandle } from "node:fs/promises";
import type { ListedEntity } from "../erasure/batch.js";
import { badFile } from "./errors.js";
import { forThisHeap } from "./heap.js";
import { type ColumnChoice, type ListLayout, layoutOf, splitText } from "./list-layout.js";
import { checkShape } from "./list-shape.js";
import { problemWith, SCIENTIFIC } from "./mangled-id.js";
import type { SheetRow } from "./sheet.js";
import { withFile } from "./source.js";
import { openText, type TextOptions, wholeText } from "./text.js";
import { type SheetChoice, workbookRows } from "./workbook.js";

export interface ErasureListOptions extends ColumnChoice, SheetChoice, TextOptions {
  /** The tenant of rows that name none. A row that names another is an error. */
  tenantId?: string;
}

type ListRow = ListedEntity & { row: number };

const LIST_LIMITS = { lines: forThisHeap(100_000), megabytes: forThisHeap(8) };

const CODE_FENCE = /^[ \t]*```\w*[ \t]*$/gm;

function checkFormat(text: string, name: string): void {
  if (/^\s*(\[\s*(["{\d]|\n)|\{\s*"[^"\n]*"\s*:)/.test(text)) {
    throw badFile(name, "this is JSON. Give CSV, TSV or one id a line.");
  }
  if (text.startsWith("{\\rtf")) throw badFile(name, "this is rich text. Save it as plain text.");
  if (/^\s*<(\?xml|!doctype|html|table)/i.test(text)) {
    throw badFile(name, "this is XML or a web page. Save the sheet as .xlsx or CSV.");
  }
}

async function readRows(
  file: FileHandle,
  name: string,
  options: ErasureListOptions,
): Promise<{ rows: SheetRow[]; guessedEncoding?: string }> {
  const rows = await workbookRows(file, name, options);
  if (rows) return { rows };
  const source = await openText(file, name, options);
  const text = (await wholeText(source, LIST_LIMITS)).replace(CODE_FENCE, "");
  checkFormat(text, name);
  // Named here, since a decimal comma would otherwise be reported as a second column.
  for (const [i, line] of text.split("\n").entries()) {
    if (SCIENTIFIC.test(line.trim()))
      throw badFile(`${name}, row ${i + 1}`, problemWith(line.trim()) as string);
  }
  return { rows: splitText(text, name, options), guessedEncoding: source.guessedEncoding };
}

function checkCells({ rows, entityColumn, tenantColumn = -1 }: ListLayout, name: string): void {
  for (const { row, cells, doubts } of rows) {
    const [entityId = "", tenantId = ""] = [cells[entityColumn], cells[tenantColumn]];
    // An unquoted decimal comma splits a number over two cells.
    const rejoined = `${entityId},${cells[entityColumn + 1]}`;
    const problem =
      doubts?.[entityColumn] ??
      doubts?.[tenantColumn] ??
      problemWith(SCIENTIFIC.test(rejoined) ? rejoined : entityId) ??
      problemWith(tenantId);
    if (problem) throw badFile(`${name}, row ${row}`, problem);
  }
}

function readRow(
  { row, cells }: SheetRow,
  { entityColumn, tenantColumn = -1 }: ListLayout,
  name: string,
  tenant?: string,
): ListRow {
  const fail = (problem: string) => badFile(`${name}, row ${row}`, problem);
  const [entityId, named] = [cells[entityColumn], cells[tenantColumn]];
  if (!entityId) throw fail("the row has no id. Fill it in or remove the row.");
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
 * Reads a list of entities from an `.xlsx` workbook, CSV, TSV or one id a line.
 * Rejects, naming the row, at anything but one plain table of ids.
 */
export function readErasureList(
  source: string | AsyncIterable<Uint8Array>,
  options: ErasureListOptions = {},
): Promise<ListRow[]> {
  return withFile(source, async (file, name) => {
    const { rows, guessedEncoding } = await readRows(file, name, options);
    const layout = layoutOf(rows, name, options);
    checkCells(layout, name);
    checkShape(layout, name);
    if (layout.titles.length > 0)
      options.onNotice?.(
        `${name}: what stands above the header in row ${layout.header?.row} was read as a title.`,
      );

    const entities = new Map<string, ListRow>();
    for (const row of layout.rows) {
      const entity = readRow(row, layout, name, options.tenantId);
      const key = `${entity.tenantId}\0${entity.entityId}`;
      if (guessedEncoding && /\P{ASCII}/u.test(key)) entity.guessedEncoding = guessedEncoding;
      if (!entities.has(key)) entities.set(key, entity);
    }
    if (entities.size === 0) throw badFile(name, "the list holds no ids.");
    const repeats = layout.rows.length - entities.size;
    if (repeats > 0) options.onNotice?.(`${name}: ids that are repeated count once (repeats: ${repeats}).`);
    return [...entities.values()];
  });
}
