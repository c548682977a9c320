import { badFile } from "./errors.js";
import { columnsNamed, filledColumns, normal, OTHER_ID_HEADER, PERSON_ID_HEADER } from "./list-headers.js";
import type { ListLayout } from "./list-layout.js";
import type { SheetRow } from "./sheet.js";

const WHOLE_NUMBER = /^\d+$/;
const TOTAL_LABEL =
  /^((grand |sub)?totals?|count|totale|totaal|sum|summe|summa|suma|gesamt(ergebnis)?|итого?|合計|合计):?$/i;

/** Sorting or joining lists moves ids above the header, where they would be skipped as a title. */
function checkTitles({ titles, header, rows, entityColumn }: ListLayout, name: string): void {
  const last = titles.at(-1);
  if (last === undefined || header === undefined) return;
  const isFull = (row: SheetRow) => filledColumns([row]).length >= filledColumns([header]).length;
  // A cell of data can read "Entity" too, and would make a header of its row.
  const rival = titles.find(
    (row, i) =>
      header.row - row.row === titles.length - i &&
      isFull(row) &&
      columnsNamed(row, OTHER_ID_HEADER).length > 0,
  );
  if (rival) {
    throw badFile(
      `${name}, row ${rival.row}`,
      `either this row or row ${header.row} could be the header. Name the id column with the column option, or put a blank row under the title.`,
    );
  }
  const isSetApart = header.row > last.row + 1;
  // A look that any id has cannot tell a title from an id.
  const looks = [
    /\s/,
    /^#/,
    /:$/,
    /^[-=_*]{3,}$/,
    ...(titles.length === 1 ? [/^\p{Lu}\p{L}+$/u] : []),
  ].filter((look) => !rows.some(({ cells }) => look.test(cells[entityColumn] ?? "")));
  const isProse = (cell: string) => looks.some((look) => look.test(cell));
  const isData = (row: SheetRow | undefined) => {
    const cell = row?.cells[entityColumn];
    return row && cell && isFull(row) && (!isProse(cell) || (titles.length > 5 && !isSetApart));
  };
  if (isData(last) && (!isSetApart || isData(titles.at(-2)))) {
    throw badFile(
      `${name}, row ${last.row}`,
      `this looks like an id, but stands above the header in row ${header.row}. Move the header to the top, and remove any title.`,
    );
  }
}

/** A cell too many or too few moves another column's value under the id's header. */
function checkWidths({ header, rows, entityColumn, tenantColumn = 0 }: ListLayout, name: string): void {
  const top = header ?? rows[0];
  if (top === undefined) return;
  const lastRead = Math.max(entityColumn, tenantColumn);
  const width = top.cells.findLastIndex(Boolean) + 1;
  // Some programs end every row but the header with a separator.
  const shortest = rows.reduce((least, { cells }) => Math.min(least, cells.length), Infinity);
  const usual = Math.max(top.cells.length, rows.length > 1 ? shortest : 0);
  for (const { row, cells } of rows) {
    const fail = (problem: string) => badFile(`${name}, row ${row}`, problem);
    if (header && width > 1 && cells.length === 1 && /[,;\t]/.test(cells[0] as string))
      throw fail(
        "the row is not split into cells as the header is. Give it the same separator, and check its quotes.",
      );
    if (
      (header && cells.slice(header.cells.length).some(Boolean)) ||
      (lastRead > 0 && cells.length > usual && cells[lastRead + 1])
    )
      throw fail(
        "the row has more cells than the header or the other rows. Put quotes around a cell that holds the separator.",
      );
    if (lastRead > 0 && cells.length < width)
      throw fail(
        `the row has fewer cells than row ${top.row}, so its columns are unclear. Give each empty cell its separator.`,
      );
  }
  const [first] = rows;
  // A spreadsheet pads a short header with a separator.
  const isWider = shortest > top.cells.length || Boolean(first?.cells[width]);
  if (header && isWider && /^[01]$/.test(first?.cells[0] ?? "")) {
    throw badFile(
      `${name}, row ${first?.row}`,
      "the rows have more cells than the header, and seem to start with a row number. Give each column a header.",
    );
  }
}

/** The rows of a second table would be read by the first one's columns. */
function checkOneTable({ header, rows, entityColumn }: ListLayout, name: string): void {
  const ids = rows.map(({ cells }) => cells[entityColumn] ?? "");
  const idHeader = normal(header?.cells[entityColumn] ?? "");
  const otherHeaders = new Set(header?.cells.map(normal).filter((cell) => cell && cell !== idHeader));
  const firstWord = ids.findIndex((id) => !/\d/.test(id));
  const second = rows.find((row, i) => {
    const id = normal(ids[i] as string);
    if (id === idHeader || /\d/.test(id)) return false;
    if (
      otherHeaders.has(id) ||
      columnsNamed(row, /^entityids?$/)
        .concat(columnsNamed(row, PERSON_ID_HEADER))
        .some((at) => at !== entityColumn)
    )
      return true;
    // Whatever its words, a header shows as the first id without a digit, with numbers under it.
    const isSetApart = WHOLE_NUMBER.test(ids[i - 1] ?? "") && row.row > (rows[i - 1] ?? row).row + 1;
    const endsNumbers = row.cells.some(
      (cell, at) =>
        at !== entityColumn && /^\D+$/.test(cell) && WHOLE_NUMBER.test(rows[i - 1]?.cells[at] ?? ""),
    );
    const isNewNumber = (later: string) => WHOLE_NUMBER.test(later) && ids.indexOf(later) > i;
    return (
      i === firstWord && (i > 1 || isSetApart || endsNumbers) && ids.slice(i + 1, i + 3).some(isNewNumber)
    );
  });
  if (second) {
    throw badFile(
      `${name}, row ${second.row}`,
      "this looks like another header, above a second table. Give each list on its own. If it is an id, move it to the top.",
    );
  }
}

/** A count or a sum under the id column would erase whoever has that number. */
function checkNoTotals({ rows, entityColumn }: ListLayout, name: string): void {
  let [sum, previous, fewestDigits] = [0, Number.NaN, Infinity];
  for (const [above, { row, cells }] of rows.entries()) {
    const id = cells[entityColumn] ?? "";
    const number = WHOLE_NUMBER.test(id) ? Number(id) : Number.NaN;
    const words = cells.filter((cell) => !/^[\d.,\s]*$/.test(cell));
    const isLabelled = number >= 0 && words.length === 1 && TOTAL_LABEL.test(words[0] as string);
    // A count may take in the header, or leave out repeats.
    const isSmall = above > 0 && number <= above + 1 && id.length < fewestDigits;
    const addsUp =
      above === rows.length - 1 &&
      above > 1 &&
      (number === above || number === sum) &&
      number !== previous + 1;
    if (isLabelled || isSmall || addsUp) {
      throw badFile(
        `${name}, row ${row}`,
        "this looks like a count or a total. Remove the row. If it is an id, move it to the top.",
      );
    }
    [sum, previous, fewestDigits] = [sum + number, number, Math.min(fewestDigits, id.length)];
  }
}

/** Stops at the first sign that the list is not one plain table, since a cell could then be taken for the wrong thing. */
export function checkShape(layout: ListLayout, name: string): void {
  for (const check of [checkTitles, checkWidths, checkOneTable, checkNoTotals]) check(layout, name);
}
