import { badFile } from "./errors.js";
import {
  BARE_ENTITY_HEADER,
  columnsNamed,
  ENTITY_HEADER,
  filledColumns,
  OTHER_ID_HEADER,
  PERSON_ID_HEADER,
  TENANT_HEADER,
} from "./list-headers.js";
import { DELIMITERS, declaredDelimiter, parseSheet, type SheetRow } from "./sheet.js";

export interface ColumnChoice {
  /** The header of the id column, or its number from 1 in a list that has no header. */
  column?: string;
  /** Likewise for the tenant column. One headed `tenant` or `tenantId` is found without it. */
  tenantColumn?: string;
}

export interface ListLayout {
  /** The rows above the header. */
  titles: SheetRow[];
  header?: SheetRow;
  rows: SheetRow[];
  entityColumn: number;
  tenantColumn?: number;
}

function columnNumber(choice: string | undefined): number | undefined {
  return choice !== undefined && /^[1-9]\d{0,3}$/.test(choice) ? Number(choice) - 1 : undefined;
}

function splitRows(rows: SheetRow[]): number {
  return rows.filter(({ cells }) => cells.length > 1).length / (rows.length || 1);
}

/** One reading of the text per delimiter that occurs in it, the most even table first. */
export function readings(text: string, name: string, column: string | undefined): SheetRow[][] {
  const { delimiter, body } = declaredDelimiter(text);
  const occurring = delimiter === undefined ? DELIMITERS.filter((each) => body.includes(each)) : [delimiter];
  const sheets: SheetRow[][] = [];
  let failure: unknown;
  for (const each of occurring.length > 0 ? occurring : [","]) {
    try {
      const rows = parseSheet(body, each, name);
      // Ids such as auth0|123 are common, so a bar separates only the cells of a header that is known.
      const known = rows.some(
        (row) => row.cells.length > 1 && columnsNamed(row, column ?? ENTITY_HEADER).length > 0,
      );
      if (each !== "|" || delimiter === "|" || known) sheets.push(rows);
    } catch (error) {
      failure ??= error;
    }
  }
  if (sheets.length === 0 && failure) throw failure;
  if (sheets.length === 0) return [parseSheet(body, ",", name)];
  return sheets.sort((a, b) => splitRows(b) - splitRows(a));
}

function findHeader(
  sheets: SheetRow[][],
  wanted: string | RegExp,
): { rows: SheetRow[]; at: number } | undefined {
  return sheets
    .map((rows) => ({ rows, at: rows.findIndex((row) => columnsNamed(row, wanted).length > 0) }))
    .filter(({ at }) => at >= 0)
    .sort((a, b) => (a.rows[a.at] as SheetRow).row - (b.rows[b.at] as SheetRow).row)[0];
}

/** With the id column chosen by number, the tenant column may be all that shows a header. */
function findTenantHeader(sheets: SheetRow[][], choice: string | undefined): ReturnType<typeof findHeader> {
  if (columnNumber(choice) !== undefined) return undefined;
  const found = findHeader(sheets, choice ?? TENANT_HEADER);
  return found && filledColumns(found.rows.slice(found.at, found.at + 1)).length > 1 ? found : undefined;
}

/** With no header to show it, `17;Doe, Jane` splits as well at the comma as at the semicolon. */
function checkSeparator([best = [], rival]: SheetRow[][], name: string): void {
  if (rival === undefined || splitRows(rival) === 0 || splitRows(rival) < splitRows(best)) return;
  throw badFile(
    `${name}, row ${best[0]?.row}`,
    "the separator is ambiguous: the rows split at more than one. Add a header, or a first line such as sep=; that names it.",
  );
}

/** Finds the header and the columns of a list, or says why they are unclear. */
export function findLayout(sheets: SheetRow[][], name: string, choice: ColumnChoice): ListLayout {
  const numbered = columnNumber(choice.column);
  const named = numbered === undefined ? choice.column : undefined;
  const found =
    named !== undefined
      ? findHeader(sheets, named)
      : (findHeader(sheets, ENTITY_HEADER) ??
        findHeader(sheets, OTHER_ID_HEADER) ??
        (numbered === undefined ? undefined : findTenantHeader(sheets, choice.tenantColumn)));
  if (found === undefined && numbered !== undefined) checkSeparator(sheets, name);
  const all = found?.rows ?? sheets[0] ?? [];
  const header = found?.rows[found.at];
  // Lists that were joined repeat their header.
  const headerText = header?.cells.join("\0");
  const rows = all.slice((found?.at ?? -1) + 1).filter(({ cells }) => cells.join("\0") !== headerText);
  const top = header ?? all[0];
  if (top === undefined) return { titles: [], rows, entityColumn: 0 };
  const place = `${name}, row ${top.row}`;
  const shown = top.cells
    .filter(Boolean)
    .slice(0, 12)
    .map((cell) => JSON.stringify(cell.slice(0, 40)))
    .join(", ");

  const only = (wanted: string | RegExp, role: string): number | undefined => {
    const columns = header ? columnsNamed(header, wanted) : [];
    if (header && wanted === ENTITY_HEADER && columnsNamed(header, BARE_ENTITY_HEADER).length > 0)
      columns.push(...columnsNamed(header, PERSON_ID_HEADER));
    if (columns.length > 1) {
      const numbers = columns.map((i) => i + 1).join(" and ");
      throw badFile(
        place,
        `the ${role} column is ambiguous: columns ${numbers} both fit (${shown}). Choose one with --${role === "id" ? "" : "tenant-"}column.`,
      );
    }
    if (columns.length === 0 && typeof wanted === "string") {
      throw badFile(place, `no column is headed ${JSON.stringify(wanted)}. This row has ${shown}.`);
    }
    return columns[0];
  };
  const tenantColumn =
    columnNumber(choice.tenantColumn) ?? only(choice.tenantColumn ?? TENANT_HEADER, "tenant");
  if (tenantColumn !== undefined && !all.some(({ cells }) => cells[tenantColumn]))
    throw badFile(
      place,
      `there is no column ${tenantColumn + 1}, or it is empty. Check the tenant column that you gave.`,
    );
  const candidates = filledColumns(header ? [header] : rows).filter((i) => i !== tenantColumn);
  const entityColumn =
    numbered ?? only(named ?? ENTITY_HEADER, "id") ?? (candidates.length === 1 ? candidates[0] : undefined);
  if (entityColumn === undefined) {
    const wide = header ?? rows.find((row) => filledColumns([row]).length > 1) ?? top;
    throw badFile(
      `${name}, row ${wide.row}`,
      `the id column is ambiguous: there are ${candidates.length} columns and none is headed entityId (row ${top.row} has ${shown}). Choose one by header or number with the column option, or put quotes around an id that holds a separator.`,
    );
  }
  if (entityColumn === tenantColumn)
    throw badFile(place, "the ids and the tenants cannot be in the same column. Check the column option.");
  return { titles: all.slice(0, found?.at ?? 0), header, rows, entityColumn, tenantColumn };
}
