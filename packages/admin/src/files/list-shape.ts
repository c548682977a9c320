import { badFile } from "./errors.js";
import { columnsNamed, PERSON_ID_HEADER } from "./list-headers.js";
import type { ListLayout } from "./list-layout.js";
import type { SheetRow } from "./sheet.js";

/** As a spreadsheet writes what it has worked out: no leading zero, and at most 15 digits. */
const NUMBER = /^(0|[1-9]\d{0,14})$/;
/** What a header could be. Most ids could not. */
const WORDS = /^[^\d@]+$/;
/** As people write a title: several words, a capitalised one, a comment or a rule. */
const LABEL = /\s|:$|^\p{Lu}\p{L}+$|^#|^[-=_*]{3,}$/u;
/** How a remark starts, and a telephone number does not. */
const REMARK = /^[([]?\p{L}|^[#=_*-]/u;

const filled = ({ cells }: SheetRow): number => cells.filter(Boolean).length;
/** The lines from one row to the next that belong to neither. A cell may span several. */
const gapBetween = (above: SheetRow, { row }: SheetRow): number =>
  row - above.row - above.cells.join("").split("\n").length;

/** A title is passed over, so it must not be a row of the list that sorting has moved up. */
function idAboveHeader({ titles, header, rows, entityColumn }: ListLayout): SheetRow | undefined {
  const isLabel = ({ cells }: SheetRow): boolean => LABEL.test(cells[entityColumn] ?? "");
  const idsAreLabels = rows.some(isLabel);
  return titles.findLast(
    (row) =>
      header && row.cells[entityColumn] && filled(row) >= filled(header) && (idsAreLabels || !isLabel(row)),
  );
}

/** A cell too many or too few moves another column's value under the id's header. */
function unevenRow({ header, rows }: ListLayout): SheetRow | undefined {
  const top = header ?? rows[0];
  if (top === undefined) return undefined;
  // Where only one column is used, nothing can move into it.
  if (filled(top) === 1 && rows.every((row) => filled(row) <= 1)) return undefined;
  const width = header ? header.cells.findLastIndex(Boolean) + 1 : top.cells.length;
  return rows.find(({ cells }) => {
    const hasCellWithoutHeader = cells.slice(width).some(Boolean);
    return cells.length < width || cells.length > top.cells.length || hasCellWithoutHeader;
  });
}

/** The rows under a heading may be people to keep, or have other things in the id's column. */
function secondHeading({ header, rows, entityColumn }: ListLayout): SheetRow | undefined {
  const ids = rows.map(({ cells }) => cells[entityColumn] ?? "");
  const headers = new Set(header?.cells);
  return rows.find((row, i) => {
    const [above, before = "", id = "", next] = [rows[i - 1], ids[i - 1], ids[i], ids[i + 1]];
    if (above === undefined || next === undefined || !WORDS.test(id)) return false;
    const isSetApart = gapBetween(above, row) > 0;
    return (
      headers.has(id) ||
      columnsNamed(row, /^entityids?$/).concat(columnsNamed(row, PERSON_ID_HEADER)).length > 0 ||
      (NUMBER.test(next) && (isSetApart || NUMBER.test(before))) ||
      (LABEL.test(id) && !LABEL.test(before) && (isSetApart || id.endsWith(":")))
    );
  });
}

/**
 * A line such as "Keep until 2027", alone in its row, below ids that look nothing like it. A single word may be one
 * name among others.
 */
function labelAmongIds({ rows, entityColumn }: ListLayout): SheetRow | undefined {
  const ids = rows.map(({ cells }) => cells[entityColumn] ?? "");
  const at = ids.findIndex((id, i) => LABEL.test(id) && REMARK.test(id) && filled(rows[i] as SheetRow) === 1);
  const [before, label = "", next] = [ids[at - 1], ids[at], ids[at + 1]];
  if (before === undefined || next === undefined) return undefined;
  return /\s/.test(label) || !WORDS.test(before) ? rows[at] : undefined;
}

/**
 * A figure under the ids would erase whoever has that number. Its label can be any word of any language, so this goes
 * by the number alone: one that can be worked out from the rows above it, or that ends the list in a row unlike them.
 */
function figureRow({ rows, entityColumn }: ListLayout): SheetRow | undefined {
  const numbers = new Set<number>();
  let [sum, summed, previous] = [0, 0, Number.NaN];
  return rows.find((row, above) => {
    const id = row.cells[entityColumn] ?? "";
    if (!NUMBER.test(id)) return false;
    const number = Number(id);
    const mean = sum / summed;
    // A count may take in the header.
    const figures = [above, above + 1, sum, Math.floor(mean), Math.round(mean)];
    const isFigure =
      figures.includes(number) || (above === rows.length - 1 && endsOddly(rows, number, numbers));
    // A repeat names nobody new, and ids are often given out in a row.
    const isSuspect = above > 0 && isFigure && !numbers.has(number) && number !== previous + 1;
    [sum, summed, previous] = [sum + number, summed + 1, number];
    numbers.add(number);
    return isSuspect;
  });
}

/** Whether the last row's number could count a part of the rows or be their median, or the row stands out. */
function endsOddly(all: SheetRow[], number: number, earlier: Set<number>): boolean {
  const [rows, last] = [all.slice(0, -1), all.at(-1) as SheetRow];
  const sorted = [...earlier].sort((a, b) => a - b);
  const median = ((sorted[(sorted.length - 1) >> 1] ?? 0) + (sorted[sorted.length >> 1] ?? 0)) / 2;
  const firstGap = all.findIndex((row, i) => i > 0 && gapBetween(all[i - 1] as SheetRow, row) > 0);
  const standsOut = firstGap === rows.length || rows.every((row) => filled(row) > filled(last));
  return number <= all.length || Math.abs(number - median) < 1 || (rows.length > 1 && standsOut);
}

const RULES: [find: (layout: ListLayout) => SheetRow | undefined, problem: string][] = [
  [idAboveHeader, "this could be an id, but stands above the header. Make the header the first row."],
  [
    unevenRow,
    "the row's cells do not line up with those of the first row, so its columns are unclear. Give each column a header and each empty cell its separator, and put quotes around a cell that holds one.",
  ],
  [
    (layout) => secondHeading(layout) ?? labelAmongIds(layout),
    "this could be the heading of a second table. Give each list on its own. If it is an id, move it to the top.",
  ],
  [
    figureRow,
    "this number could be a count, a total or another figure about the list. Remove the row. If it is an id, move it to the top.",
  ],
];

/** Stops at a row that does not belong in one plain table of ids. */
export function checkShape(layout: ListLayout, name: string): void {
  for (const [find, problem] of RULES) {
    const found = find(layout);
    if (found) throw badFile(`${name}, row ${found.row}`, problem);
  }
}
