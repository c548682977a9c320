import { LIMITS, MemoryError, type MemoryInput } from "@casemem/core";
import { unescapeFormula } from "../files/formula.js";
import type { JsonObject } from "../files/json-records.js";
import { columnsNamed, ENTITY_HEADER, PERSON_ID_HEADER, TENANT_HEADER } from "../files/list-headers.js";
import { problemWith } from "../files/mangled-id.js";
import type { SheetRow } from "../files/sheet.js";
import type { Remarks } from "./reader.js";

type Field = Exclude<keyof MemoryInput, "embedding" | "ticket" | "underHold"> | "restrictedBy";

export interface Columns {
  header: SheetRow;
  fields: Map<Field, number>;
  /** The columns that become attributes, by header. */
  others: Map<string, number>;
}

/** The headers of each field, without case or punctuation. A later pattern counts only if no earlier one fits. */
const HEADERS: Record<Field, RegExp[]> = {
  text: [/^text$/, /^(notes?|memory|content|message|comments?|body)$/],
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
const WITHOUT_ZONE = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d([.,]\d+)?)?$/;

const invalid = (problem: string) => new MemoryError("INVALID_INPUT", problem);

function columnsOf(field: Field, row: SheetRow): number[] {
  return HEADERS[field].map((pattern) => columnsNamed(row, pattern)).find((found) => found.length > 0) ?? [];
}

export function namesText(row: SheetRow): boolean {
  return columnsOf("text", row).length > 0;
}

export function findColumns(header: SheetRow, remarks: Remarks): Columns {
  const fields = new Map<Field, number>();
  for (const field of Object.keys(HEADERS) as Field[]) {
    const [column, rival] = columnsOf(field, header);
    if (column === undefined) continue;
    if (rival !== undefined)
      throw invalid(
        `columns ${column + 1} and ${rival + 1} could both be ${field}. Head only one of them ${field}.`,
      );
    fields.set(field, column);
    if (header.cells[column] !== field)
      remarks.note(`the column ${JSON.stringify(header.cells[column])} was read as ${field}.`);
  }
  const others = new Map<string, number>();
  const taken = new Set(fields.values());
  for (const [column, name] of header.cells.entries()) {
    if (name === "" || taken.has(column)) continue;
    if (others.has(name)) throw invalid(`two columns are headed ${JSON.stringify(name)}. Rename one.`);
    others.set(name, column);
  }
  const names = [...others.keys()].map((name) => JSON.stringify(name));
  if (names.length > 0) remarks.note(`other columns became attributes: ${names.join(", ")}.`);
  return { header, fields, others };
}

function attributesIn(cell: string): JsonObject {
  if (cell.length > LIMITS.attributesBytes) throw invalid("attributes is past the limit of 1 MB.");
  try {
    const value = JSON.parse(cell);
    if (value !== null && typeof value === "object" && !Array.isArray(value)) return value;
  } catch {
    // The parser's own message quotes the text.
  }
  throw invalid("the attributes cell must hold a JSON object. Correct it, or rename the column.");
}

/** A cell that holds no JSON is passed on, for the import to refuse. */
function restrictionsIn(cell: string): unknown {
  try {
    return JSON.parse(cell);
  } catch {
    return cell;
  }
}

function fieldValue(field: Field, cell: string, remarks: Remarks): unknown {
  if (field === "attributes") return attributesIn(cell);
  if (field === "restrictedBy") return restrictionsIn(cell);
  if (field === "importance") return Number(cell.replace(",", "."));
  if (!field.endsWith("At") || !WITHOUT_ZONE.test(cell)) return cell;
  remarks.note("times with no offset were read as UTC.");
  return `${cell}Z`;
}

/** The row's exchange record. `isExact` says that no spreadsheet can have changed its ids. */
export function recordOf(row: SheetRow, columns: Columns, isExact: boolean, remarks: Remarks): JsonObject {
  const cells = row.cells.map(unescapeFormula);
  const record: JsonObject = {};
  for (const [field, column] of columns.fields) {
    const cell = cells[column] ?? "";
    const problem =
      field.endsWith("Id") && !isExact && (row.doubts?.[column] ?? problemWith(cell, "import it from JSON"));
    if (problem) throw invalid(`in ${field}, ${problem}`);
    if (cell !== "") record[field] = fieldValue(field, cell, remarks);
  }
  const others = [...columns.others].flatMap(([name, column]) =>
    cells[column] ? [[name, cells[column]]] : [],
  );
  if (others.length > 0)
    record.attributes = { ...Object.fromEntries(others), ...(record.attributes as object) };
  remarks.leaveOut(
    "cells under no header",
    cells.filter((cell, i) => cell && !columns.header.cells[i]).length,
  );
  return record;
}
