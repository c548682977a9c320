import { type JobOptions, optionNamed } from "../job.js";
import { badFile } from "./errors.js";
import {
  BARE_ENTITY_HEADER,
  columnsNamed,
  ENTITY_HEADER,
  OTHER_ID_HEADER,
  PERSON_ID_HEADER,
  TENANT_HEADER,
} from "./list-headers.js";
import { DELIMITERS, declaredDelimiter, parseSheet, type SheetRow } from "./sheet.js";

export interface ColumnChoice extends Pick<JobOptions, "nameOption"> {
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

/** The first row that names a column which is read. */
function headerOf(rows: SheetRow[], { column, tenantColumn = "" }: ColumnChoice): SheetRow | undefined {
  const names =
    column === undefined
      ? [ENTITY_HEADER, OTHER_ID_HEADER]
      : columnNumber(column) === undefined
        ? [column]
        : [ENTITY_HEADER, OTHER_ID_HEADER, TENANT_HEADER, ...(/\D/.test(tenantColumn) ? [tenantColumn] : [])];
  return rows.find((row) => names.some((name) => columnsNamed(row, name).length > 0));
}

/** Splits at the separator that the file declares, or that splits its header, or else that splits the most rows. */
export function splitText(text: string, name: string, choice: ColumnChoice): SheetRow[] {
  const { delimiter, body } = declaredDelimiter(text);
  if (delimiter !== undefined) return parseSheet(body, delimiter, name);
  const readings: { rows: SheetRow[]; headed: number; split: number }[] = [];
  let failure: unknown;
  for (const each of DELIMITERS.filter((candidate) => body.includes(candidate))) {
    try {
      const rows = parseSheet(body, each, name);
      const headed = headerOf(rows, choice)?.cells.length ?? 0;
      // Ids such as auth0|123 are common, so a bar separates only where it does so in the header.
      if (each !== "|" || headed > 1)
        readings.push({ rows, headed, split: rows.filter(({ cells }) => cells.length > 1).length });
    } catch (error) {
      failure ??= error;
    }
  }
  const [best, rival] = readings.sort((a, b) => b.headed - a.headed || b.split - a.split);
  if (best === undefined && failure) throw failure;
  if (best?.headed === 0 && best.split > 0 && best.split === rival?.split) {
    throw badFile(
      `${name}, row ${best.rows[0]?.row}`,
      "the separator is ambiguous: the rows split at more than one. Add a header, or a first line such as sep=; that names it.",
    );
  }
  return best?.rows ?? parseSheet(body, ",", name);
}

const filledColumns = (rows: SheetRow[]): number[] => [
  ...new Set(rows.flatMap(({ cells }) => cells.flatMap((cell, i) => (cell ? [i] : [])))),
];

/** Finds the header and the columns of a list, or says why they are unclear. */
export function layoutOf(all: SheetRow[], name: string, choice: ColumnChoice): ListLayout {
  const header = headerOf(all, choice);
  const at = header ? all.indexOf(header) : -1;
  // Lists that were joined repeat their header.
  const rows = all.slice(at + 1).filter(({ cells }) => cells.join("\0") !== header?.cells.join("\0"));
  const top = header ?? all.find((row) => filledColumns([row]).length > 1) ?? all[0];
  if (top === undefined) return { titles: [], rows, entityColumn: 0 };
  const shown = top.cells
    .filter(Boolean)
    .slice(0, 12)
    .map((cell) => JSON.stringify(cell.slice(0, 40)))
    .join(", ");
  const fail = (problem: string) => badFile(`${name}, row ${top.row}`, problem);
  const headed = (wanted: string | RegExp): number[] => (header ? columnsNamed(header, wanted) : []);

  function columnOf(option: "column" | "tenantColumn", byDefault: number[]): number | undefined {
    const given = choice[option];
    const numbered = columnNumber(given);
    if (numbered !== undefined) {
      if (all.some(({ cells }) => cells[numbered])) return numbered;
      throw fail(`there is no column ${given}, or it is empty. Check ${optionNamed(option, choice)}.`);
    }
    const columns = given === undefined ? byDefault : headed(given);
    if (given !== undefined && columns.length === 0)
      throw fail(`no column is headed ${JSON.stringify(given)}. This row has ${shown}.`);
    if (columns.length <= 1) return columns[0];
    throw fail(
      `the ${option === "column" ? "id" : "tenant"} column is ambiguous: columns ${columns.map((i) => i + 1).join(" and ")} could each be it (${shown}). Choose one by header or number with ${optionNamed(option, choice)}, or put quotes around an id that holds a separator.`,
    );
  }

  const tenantColumn = columnOf("tenantColumn", headed(TENANT_HEADER));
  const rivals = headed(BARE_ENTITY_HEADER).length > 0 ? headed(PERSON_ID_HEADER) : [];
  const named = [...headed(ENTITY_HEADER), ...rivals];
  const others = filledColumns(header ? [header] : rows).filter((i) => i !== tenantColumn);
  const entityColumn = columnOf("column", named.length > 0 ? named : others);
  if (entityColumn === undefined || entityColumn === tenantColumn)
    throw fail("the ids and the tenants cannot be in the same column.");
  return { titles: all.slice(0, Math.max(at, 0)), header, rows, entityColumn, tenantColumn };
}
