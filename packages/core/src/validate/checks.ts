import { MemoryError } from "../spi/errors.js";
import { LIMITS } from "../spi/limits.js";

/** Years 1 to 9999: what ISO 8601 and every engine can hold. */
const EARLIEST = -62_135_596_800_000;
const LATEST = 253_402_300_799_999;

export function invalid(message: string): MemoryError {
  return new MemoryError("INVALID_INPUT", message);
}

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  // Not compared with Object.prototype, which differs between realms.
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

export function checkFields(
  value: unknown,
  what: string,
  known: readonly string[],
  ignored: readonly string[] = [],
): Record<string, unknown> {
  if (typeof value !== "object" || value === null || Array.isArray(value)) {
    throw invalid(`${what} must be an object with the fields ${known.join(", ")}.`);
  }
  for (const field in value) {
    if (!known.includes(field) && !ignored.includes(field)) {
      const name = JSON.stringify(field.slice(0, 40));
      throw invalid(`${what} has the unknown field ${name}. Remove it; the fields are ${known.join(", ")}.`);
    }
  }
  return value as Record<string, unknown>;
}

export function checkSize(text: string, field: string, maxBytes: number): void {
  // The length alone settles most cases, without a pass over the text.
  if (text.length * 3 > maxBytes && (text.length > maxBytes || Buffer.byteLength(text) > maxBytes)) {
    throw invalid(`${field} is over the limit of ${describeBytes(maxBytes)}. Shorten it.`);
  }
}

export function describeBytes(bytes: number): string {
  if (bytes < 1024) return `${bytes} bytes`;
  return `${bytes < 1024 ** 2 ? `${bytes / 1024} KiB` : `${bytes / 1024 ** 2} MiB`} (${bytes} bytes)`;
}

export function checkId(value: unknown, field: string): string {
  if (typeof value !== "string") throw invalid(`${field} must be given, as a string.`);
  checkSize(value, field, LIMITS.idBytes);
  if (value.trim() === "") throw invalid(`${field} must not be blank.`);
  if (value.includes("\0") || !value.isWellFormed()) {
    throw invalid(`${field} holds a NUL or a lone surrogate. Use well-formed text.`);
  }
  return value;
}

export function checkIds(value: unknown, field: string, max: number): string[] {
  if (!Array.isArray(value) || value.length === 0)
    throw invalid(`${field} must be an array of at least one id.`);
  if (value.length > max) throw invalid(`${field} is over the limit of ${max} ids. Split the call.`);
  return [...new Set(Array.from(value, (id, i) => checkId(id, `${field}[${i}]`)))];
}

export function checkTime(value: unknown, field: string): number {
  const time =
    Object.prototype.toString.call(value) === "[object Date]" ? (value as Date).getTime() : Number.NaN;
  if (!(time >= EARLIEST && time <= LATEST))
    throw invalid(`${field} must be a valid Date in the years 1 to 9999.`);
  return time;
}

export function checkDate(value: unknown, field: string): Date {
  return new Date(checkTime(value, field));
}

export function checkFraction(value: unknown, field: string): number {
  if (typeof value !== "number" || !(value >= 0 && value <= 1))
    throw invalid(`${field} must be a number from 0 to 1.`);
  // Not every engine keeps a negative zero.
  return value + 0;
}

export function checkBoolean(value: unknown, field: string): boolean {
  if (typeof value !== "boolean") throw invalid(`${field} must be true or false.`);
  return value;
}

export function optional<T>(
  value: unknown,
  field: string,
  check: (value: unknown, field: string) => T,
): T | undefined {
  if (value === null) throw invalid(`${field} is null. It is optional: leave it out, or pass undefined.`);
  return value === undefined ? undefined : check(value, field);
}
