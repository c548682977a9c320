import { LIMITS } from "../spi/limits.js";
import { checkSize, describeBytes, invalid, isPlainObject } from "./checks.js";

/** Refuses whatever JSON would silently change or drop, and returns the JSON text. */
export function checkAttributes(attributes: unknown, field = "attributes"): string {
  if (!isPlainObject(attributes)) throw invalid(`${field} must be a plain object of JSON values.`);
  // A floor on the JSON's size, so that a huge value is refused before it is serialised.
  let size = 0;
  const visit = (value: unknown, depth: number): void => {
    size += typeof value === "string" ? value.length + 2 : 1;
    if (size > LIMITS.attributesBytes) {
      throw invalid(`${field} is over the limit of ${describeBytes(LIMITS.attributesBytes)}. Shorten it.`);
    }
    if (value === null || typeof value === "string" || typeof value === "boolean" || Number.isFinite(value))
      return;
    if (depth > LIMITS.attributesDepth) {
      throw invalid(
        `${field} is over the limit of ${LIMITS.attributesDepth} levels, or refers to itself. Flatten it.`,
      );
    }
    if (Array.isArray(value)) {
      for (const item of value) visit(item, depth + 1);
    } else if (isPlainObject(value)) {
      for (const key of Object.keys(value)) {
        if (value[key] === undefined) continue;
        size += key.length;
        visit(value[key], depth + 1);
      }
    } else {
      const kind =
        typeof value === "number" ? value : typeof value === "object" ? "a class instance" : typeof value;
      throw invalid(
        `${field} holds ${kind}, which JSON cannot keep. Convert it to a string or a finite number.`,
      );
    }
  };
  visit(attributes, 1);
  const json = JSON.stringify(attributes);
  checkSize(json, field, LIMITS.attributesBytes);
  return json;
}
