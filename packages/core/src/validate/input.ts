import { v7 as uuidv7 } from "uuid";
import type { MemoryWrite, StoredEmbedding } from "../spi/backend.js";
import type { Complete } from "../spi/complete.js";
import { isMemoryError } from "../spi/errors.js";
import { atOnce } from "../spi/give-way.js";
import { LIMITS } from "../spi/limits.js";
import type { Memory, MemoryInput } from "../spi/memory.js";
import { toMemory } from "../spi/records.js";
import { checkAttributes } from "./attributes.js";
import {
  checkFields,
  checkFraction,
  checkId,
  checkSize,
  checkTime,
  describeBytes,
  invalid,
  optional,
} from "./checks.js";

const FIELDS = Object.keys({
  tenantId: true,
  entityId: true,
  domain: true,
  text: true,
  caseId: true,
  attributes: true,
  importance: true,
  memoryId: true,
  factId: true,
  sourceId: true,
  createdAt: true,
  expiresAt: true,
  storedAt: true,
  embedding: true,
  ticket: true,
  underHold: true,
} satisfies Record<keyof MemoryInput, true>);
/** What a query adds to a memory. They are passed over, so that a hit can be stored again. */
const QUERY_RESULTS = Object.keys({
  score: true,
  explanation: true,
  supersededAt: true,
  gathered: true,
} satisfies Record<Exclude<keyof Memory, keyof MemoryInput>, true>);
const CLOCK_SKEW_MS = 5 * 60_000;

export function checkText(value: unknown): string {
  if (typeof value !== "string") throw invalid("text must be given, as a string.");
  checkSize(value, "text", LIMITS.textBytes);
  if (value.trim() === "") throw invalid("text must not be blank.");
  if (!value.includes("\0")) return value.toWellFormed();
  const text = value.toWellFormed().replaceAll("\0", "\uFFFD");
  // Measured again, or an exported memory could be too large to import.
  checkSize(text, "text", LIMITS.textBytes);
  return text;
}

function checkPastTime(value: unknown, field: string, now: number): number {
  const time = optional(value, field, checkTime) ?? now;
  if (time > now + CLOCK_SKEW_MS)
    throw invalid(`${field} is more than five minutes in the future. Check the clock that made it.`);
  return Math.min(time, now);
}

/** Returns a copy in 32-bit floats, or says what is wrong with the vector. */
export function toVector(value: unknown): Float32Array | string {
  const values = value as ArrayLike<unknown> | null | undefined;
  if (typeof values !== "object" || !values || !Number.isInteger(values.length) || values.length < 1) {
    return "is not a list of numbers";
  }
  if (values.length > LIMITS.vectorDimensions)
    return `is over the limit of ${LIMITS.vectorDimensions} dimensions`;
  const vector = new Float32Array(values.length);
  for (let i = 0; i < vector.length; i++) {
    const item = values[i];
    if (typeof item !== "number" || !Number.isFinite(Math.fround(item))) {
      return "holds NaN or another value that is no finite number";
    }
    vector[i] = item;
  }
  return vector;
}

function checkEmbedding(value: unknown): StoredEmbedding {
  const fields = checkFields(value, "embedding", ["id", "vector"]);
  const vector = toVector(fields.vector);
  if (typeof vector === "string")
    throw invalid(`embedding.vector ${vector}. Correct it or leave the embedding out.`);
  return { id: checkId(fields.id, "embedding.id"), vector };
}

export function checkInput(input: unknown, now: number): MemoryWrite {
  const fields = checkFields(input, "A memory", FIELDS, QUERY_RESULTS);
  return {
    tenantId: checkId(fields.tenantId, "tenantId"),
    entityId: checkId(fields.entityId, "entityId"),
    domain: checkId(fields.domain, "domain"),
    memoryId: optional(fields.memoryId, "memoryId", checkId) ?? uuidv7(),
    text: checkText(fields.text),
    caseId: optional(fields.caseId, "caseId", checkId),
    factId: optional(fields.factId, "factId", checkId),
    sourceId: optional(fields.sourceId, "sourceId", checkId),
    attributes: optional(fields.attributes, "attributes", checkAttributes) ?? "{}",
    importance: optional(fields.importance, "importance", checkFraction),
    createdAt: checkPastTime(fields.createdAt, "createdAt", now),
    storedAt: checkPastTime(fields.storedAt, "storedAt", now),
    expiresAt: optional(fields.expiresAt, "expiresAt", checkTime),
    embedding: optional(fields.embedding, "embedding", checkEmbedding),
    ticket: optional(fields.ticket, "ticket", checkId),
    underHold: optional(fields.underHold, "underHold", checkId),
    idGiven: fields.memoryId !== undefined,
    createdAtGiven: fields.createdAt !== undefined,
    storedAtGiven: fields.storedAt !== undefined,
    replaces: undefined,
    terms: undefined,
    saysTheSameAs: undefined,
    // Import and copy, which give storedAt, carry a memory whether or not its source has outlived it.
    requiresSource: fields.sourceId !== undefined && fields.storedAt === undefined,
  } satisfies Complete<MemoryWrite>;
}

/** The reverse of `checkInput`: a copy of what the caller gave, without the defaults. */
export function inputOf(write: MemoryWrite): MemoryInput {
  const { memoryId, createdAt, storedAt, ...input } = toMemory(write);
  return {
    ...input,
    ...(write.idGiven && { memoryId }),
    ...(write.createdAtGiven && { createdAt }),
    ...(write.storedAtGiven && { storedAt }),
    ...(write.ticket !== undefined && { ticket: write.ticket }),
    ...(write.underHold !== undefined && { underHold: write.underHold }),
  };
}

export function checkInputs(inputs: unknown, now: number): MemoryWrite[] {
  return atOnce(checkingInputs(inputs, now));
}

/** Yields where it can pause. */
export function* checkingInputs(inputs: unknown, now: number): Generator<void, MemoryWrite[]> {
  if (!Array.isArray(inputs)) throw invalid("storeAll takes an array of memories.");
  if (inputs.length > LIMITS.batchInputs) {
    throw invalid(`storeAll is over the limit of 10,000 inputs. Split the batch.`);
  }
  const writes: MemoryWrite[] = [];
  let bytes = 0;
  for (const input of inputs) {
    let write: MemoryWrite;
    try {
      write = checkInput(input, now);
    } catch (error) {
      throw isMemoryError(error) ? invalid(`inputs[${writes.length}]: ${error.message}`) : error;
    }
    bytes += Buffer.byteLength(write.text) + (write.embedding?.vector.byteLength ?? 0);
    if (write.attributes !== "{}") bytes += Buffer.byteLength(write.attributes);
    if (bytes > LIMITS.batchBytes) {
      throw invalid(`storeAll is over the limit of ${describeBytes(LIMITS.batchBytes)}. Split the batch.`);
    }
    writes.push(write);
    yield;
  }
  if (writes.some(({ requiresSource }) => requiresSource)) findSourcesAmong(writes);
  return writes;
}

/** A source that is in the same batch is written in the same commit. */
function findSourcesAmong(writes: MemoryWrite[]): void {
  const keyOf = ({ tenantId, entityId, domain }: MemoryWrite, id?: string): string =>
    [tenantId, entityId, domain, id].join("\0");
  const present = new Set(writes.map((write) => keyOf(write, write.memoryId)));
  for (const write of writes) write.requiresSource &&= !present.has(keyOf(write, write.sourceId));
}

/** Throws `INVALID_INPUT` where `store` would, so that a whole file can be checked before any of it is written. */
export function validateMemoryInput(input: unknown, now: Date = new Date()): void {
  checkInput(input, now.getTime());
}
