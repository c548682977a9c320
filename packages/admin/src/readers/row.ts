import { LIMITS, MemoryError, type MemoryInput } from "@casemem/core";
import { unescapeFormula } from "../files/formula.js";
import type { JsonObject } from "../files/json-records.js";
import { problemWith } from "../files/mangled-id.js";
import type { SheetRow } from "../files/sheet.js";
import type { FileRecord } from "../transfer/import-source.js";
import { type DateOrder, readTime } from "./dates.js";
import type { Columns, Field } from "./headers.js";
import type { Remarks } from "./reader.js";

const invalid = (problem: string) => new MemoryError("INVALID_INPUT", problem);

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

function fieldValue(field: Field, cell: string, remarks: Remarks, order?: DateOrder): unknown {
  if (field === "attributes") return attributesIn(cell);
  if (field === "restrictedBy") return restrictionsIn(cell);
  if (field === "importance") return Number(cell.replace(",", "."));
  return field.endsWith("At") ? readTime(cell, field, remarks, order) : cell;
}

const filled = (cells: string[], columns: number[]) => columns.flatMap((column) => cells[column] || []);

/** The columns that are no field, and over them what the column `attributes` gave. */
function attributesOf(cells: string[], columns: Columns, given: unknown): MemoryInput["attributes"] {
  const others = [...columns.attributes].flatMap(([name, same]) => {
    const values = filled(cells, same);
    return values.length > 0 ? [[name, same.length > 1 ? values : values[0]]] : [];
  });
  return { ...Object.fromEntries(others), ...(given as object) };
}

/** The row's exchange record. `isExact` says that no spreadsheet can have changed its ids. */
export function recordOf(row: SheetRow, columns: Columns, isExact: boolean, remarks: Remarks): FileRecord {
  const cells = row.cells.map(unescapeFormula);
  const values = row.values?.map(unescapeFormula) ?? cells;
  const fields: JsonObject = {};
  const ownColumns = columns.text.filter((column) => !columns.borrowed.has(column));
  const identity: FileRecord["identity"] = { text: filled(values, ownColumns).join("\n\n") };
  const text = filled(cells, columns.text).join("\n\n");
  if (text) fields.text = text;
  for (const [field, column] of columns.fields) {
    const cell = cells[column] ?? "";
    const problem =
      field.endsWith("Id") && !isExact && (row.doubts?.[column] ?? problemWith(cell, "import it from JSON"));
    if (problem) throw invalid(`in ${field}, ${problem}`);
    if (cell !== "") fields[field] = fieldValue(field, cell, remarks, columns.orders.get(column));
    if (columns.borrowed.has(column) && (field === "caseId" || field === "createdAt"))
      identity[field] = undefined;
  }
  identity.attributes = attributesOf(values, columns, fields.attributes);
  fields.attributes = attributesOf(cells, columns, fields.attributes);
  remarks.leaveOut(
    "cells under no header",
    cells.filter((cell, i) => cell && !columns.header.cells[i]).length,
  );
  return { line: row.row, fields, identity };
}
