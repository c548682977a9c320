import { LIMITS, MemoryError } from "@casemem/core";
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

/** The row's exchange record. `isExact` says that no spreadsheet can have changed its ids. */
export function recordOf(row: SheetRow, columns: Columns, isExact: boolean, remarks: Remarks): FileRecord {
  const cells = row.cells.map(unescapeFormula);
  const filled = (some: number[]) => some.flatMap((column) => cells[column] || []);
  const fields: JsonObject = {};
  const identity: FileRecord["identity"] = {
    text: filled(columns.text.filter((column) => !columns.borrowed.has(column))).join("\n\n"),
  };
  const text = filled(columns.text).join("\n\n");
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
  const others = [...columns.attributes].flatMap(([name, same]) => {
    const values = filled(same);
    return values.length > 0 ? [[name, same.length > 1 ? values : values[0]]] : [];
  });
  if (others.length > 0)
    fields.attributes = { ...Object.fromEntries(others), ...(fields.attributes as object) };
  remarks.leaveOut(
    "cells under no header",
    cells.filter((cell, i) => cell && !columns.header.cells[i]).length,
  );
  return { line: row.row, fields, identity };
}
