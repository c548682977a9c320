import { MemoryError, type MemoryInput } from "@casemem/core";
import { columnsNamed, ENTITY_HEADER, PERSON_ID_HEADER, TENANT_HEADER } from "../files/list-headers.js";
import type { SheetRow } from "../files/sheet.js";
import { type JobOptions, optionNamed } from "../job.js";
import type { DateOrder } from "./dates.js";
import type { Remarks } from "./reader.js";

/** How to read a table whose headers or dates do not speak for themselves. */
export interface TableOptions extends Pick<JobOptions, "nameOption"> {
  /** The header of the column that has the text, or of several, which are joined in this order. */
  textColumn?: string | string[];
  tenantColumn?: string;
  entityColumn?: string;
  caseColumn?: string;
  /** The header of the column that has `createdAt`. */
  dateColumn?: string;
  /** Whether `01/02/2025` has the day first or the month. By default, the other dates in its column must tell. */
  dateOrder?: "dmy" | "mdy";
}

export type Field =
  | Exclude<keyof MemoryInput, "text" | "embedding" | "ticket" | "underHold">
  | "restrictedBy";

export interface Columns {
  header: SheetRow;
  /** Joined, these are the text. */
  text: number[];
  fields: Map<Field, number>;
  /**
   * The columns that a help desk's header gave a meaning. They are attributes too, and count only as that towards a
   * memory's id. So a header that is understood later does not make a second import store the row again.
   */
  borrowed: Set<number>;
  /** The columns that become attributes, by header. */
  attributes: Map<string, number[]>;
  /** Of each column of times, once it is known. */
  orders: Map<number, DateOrder>;
}

export const COLUMN_OPTIONS = {
  text: "textColumn",
  tenantId: "tenantColumn",
  entityId: "entityColumn",
  caseId: "caseColumn",
  createdAt: "dateColumn",
} as const;

// Headers are matched without case or punctuation. In each list, a pattern counts only if no earlier one fits.
const HEADERS: Record<Field, RegExp[]> = {
  tenantId: [TENANT_HEADER],
  entityId: [/^entityid$/, new RegExp(`${ENTITY_HEADER.source}|${PERSON_ID_HEADER.source}`)],
  domain: [/^domain$/],
  caseId: [/^caseid$/, /^case$/],
  memoryId: [/^memoryid$/],
  factId: [/^factid$/],
  sourceId: [/^sourceid$/],
  createdAt: [/^createdat$/, /^(created|date|timestamp)$/],
  storedAt: [/^storedat$/],
  expiresAt: [/^expiresat$/],
  importance: [/^importance$/],
  attributes: [/^attributes$/],
  restrictedBy: [/^restrictedby$/],
};
const HELP_DESK_HEADERS: Partial<Record<Field, RegExp[]>> = {
  entityId: [/^requesterid$/],
  caseId: [/^(ticket(id|number)|casenumber|issuekey|conversationid)$/],
  createdAt: [/^(creat(ed|e|ion)(date|time|on)|(date|time)(created|opened)|opened(at|date)?)$/],
};
const TEXT = /^text$/;
const NOTE = /^(notes?|memory|content|message|comments?|body)$/;
const DESCRIPTION = [
  /^(description|body|message|comment|ticket)text$/,
  /^(ticket|case|issue)?(description|details)$/,
];
const SUBJECT = [
  /^(ticket|case|issue|email)?subject$/,
  /^(summary|shortdescription|(ticket|case|issue)title)$/,
];
/** It may be a person's, so it counts only beside a description. */
const TITLE = /^title$/;

const invalid = (problem: string) => new MemoryError("INVALID_INPUT", problem);

/** The headers of a row, for a message. */
export function quoted({ cells }: SheetRow, columns: number[] = [...cells.keys()]): string {
  const names = columns.flatMap((column) =>
    cells[column] ? JSON.stringify(cells[column].slice(0, 40)) : [],
  );
  return names.slice(0, 60).join(", ") + (names.length > 60 ? ", …" : "");
}

function chosenFor(field: string, options: TableOptions): string[] {
  const option = COLUMN_OPTIONS[field as keyof typeof COLUMN_OPTIONS];
  return [(option && options[option]) || []].flat();
}

export function namesText(row: SheetRow, options: TableOptions): boolean {
  const chosen = chosenFor("text", options);
  const wanted = chosen.length > 0 ? chosen : [TEXT, NOTE, ...DESCRIPTION, ...SUBJECT];
  return wanted.some((name) => columnsNamed(row, name).length > 0);
}

export function namesField(row: SheetRow): boolean {
  const known = [...Object.values(HEADERS), ...Object.values(HELP_DESK_HEADERS)].flat();
  return known.some((pattern) => columnsNamed(row, pattern).length > 0);
}

function rivalry(field: string, columns: number[], header: SheetRow, options: TableOptions): MemoryError {
  const option = COLUMN_OPTIONS[field as keyof typeof COLUMN_OPTIONS];
  const remedy = option ? `Choose with ${optionNamed(option, options)}, or rename one.` : "Rename one.";
  const [first = 0, second = 0] = columns;
  return invalid(
    `columns ${first + 1} and ${second + 1} could both be ${field} (${quoted(header, [first, second])}). ${remedy}`,
  );
}

export function findColumns(header: SheetRow, options: TableOptions, remarks: Remarks): Columns {
  const chosen = (field: string): number[] =>
    chosenFor(field, options).flatMap((name) => {
      const found = columnsNamed(header, name);
      if (found.length > 0) return found;
      throw invalid(`no column is headed ${JSON.stringify(name)}. The headers are ${quoted(header)}.`);
    });
  const spokenFor = new Set(Object.keys(COLUMN_OPTIONS).flatMap(chosen));
  const usual = (patterns: RegExp[] = []): number[] =>
    patterns
      .map((pattern) => columnsNamed(header, pattern).filter((column) => !spokenFor.has(column)))
      .find((found) => found.length > 0) ?? [];
  const borrowed = new Set<number>();

  function textColumns(): number[] {
    if (options.textColumn?.length) return chosen("text");
    const [whole, notes, description] = [usual([TEXT]), usual([NOTE]), usual(DESCRIPTION).slice(0, 1)];
    const main = whole.length > 0 ? whole : notes;
    // Jira repeats the header Comment for each comment.
    if (new Set(main.map((column) => header.cells[column])).size > 1)
      throw rivalry("text", main, header, options);
    if (whole.length > 0) return whole;
    const subject = usual(description.length > 0 ? [...SUBJECT, TITLE] : SUBJECT).slice(0, 1);
    const parts = [subject, description, notes].filter((part) => part.length > 0);
    for (const column of parts.slice(0, -1).flat()) borrowed.add(column);
    return parts.flat();
  }

  const text = textColumns();
  if (text.length === 0)
    throw invalid(`no column is left for the text. Name it with ${optionNamed("textColumn", options)}.`);
  if (quoted(header, text) !== '"text"') remarks.note(`the text was read from ${quoted(header, text)}.`);
  const fields = new Map<Field, number>();
  for (const field of Object.keys(HEADERS) as Field[]) {
    const found = chosen(field).length > 0 ? chosen(field) : usual(HEADERS[field]);
    if (found.length > 1) throw rivalry(field, found, header, options);
    const [ofHelpDesk] = usual(HELP_DESK_HEADERS[field]);
    const column = found[0] ?? ofHelpDesk;
    if (column === undefined) continue;
    // Beside a requester, "Account ID" may be their company, and "User ID" the agent who answered.
    const isGuess = field === "entityId" && !spokenFor.has(column) && !usual([/^entityid$/]).includes(column);
    if (isGuess && ofHelpDesk !== undefined && ofHelpDesk !== column)
      throw rivalry(field, [column, ofHelpDesk], header, options);
    fields.set(field, column);
    if (found.length === 0) borrowed.add(column);
    if (header.cells[column] !== field)
      remarks.note(`the column ${quoted(header, [column])} was read as ${field}.`);
  }
  const taken = new Set([...text, ...fields.values()]);
  const attributes = new Map<string, number[]>();
  for (const [column, name] of header.cells.entries()) {
    if (name === "" || (taken.has(column) && !borrowed.has(column))) continue;
    attributes.set(name, [...(attributes.get(name) ?? []), column]);
  }
  const others = [...attributes.values()].flatMap(([column = 0]) => (taken.has(column) ? [] : column));
  if (others.length > 0) remarks.note(`other columns became attributes: ${quoted(header, others)}.`);
  return { header, text, fields, borrowed, attributes, orders: new Map() };
}
