import type { CheckedSearch, MemoryRecord } from "../spi/backend.js";
import type { Complete } from "../spi/complete.js";
import { LIMITS } from "../spi/limits.js";
import type { MemoryPatch, MemoryRef, Selection } from "../spi/search.js";
import { checkAttributes } from "./attributes.js";
import {
  checkBoolean,
  checkDate,
  checkFields,
  checkFraction,
  checkId,
  checkIds,
  checkTime,
  invalid,
  optional,
} from "./checks.js";
import { checkFilter } from "./filter.js";
import { checkText } from "./input.js";
import { checkCursor, checkLanguage, checkLimit, checkMatch, checkQuestion, checkTimeZone } from "./reads.js";

const SELECTION_FIELDS = [
  "tenantId",
  "entityIds",
  "domains",
  "caseId",
  "since",
  "until",
  "factId",
  "asOf",
  "includeSuperseded",
  "where",
];
const SEARCH_FIELDS = [
  ...SELECTION_FIELDS,
  "question",
  "match",
  "timeZone",
  "language",
  "explain",
  "order",
  "limit",
  "cursor",
];
const ORDERS = ["relevance", "chronological", "oldest", "salience"] as const;

function checkIdsOrAll(value: unknown, field: string): string[] | "all" {
  if (value === "all") return value;
  if (!Array.isArray(value)) throw invalid(`${field} must be given, as an array of ids or as "all".`);
  return checkIds(value, field, LIMITS.entityIds);
}

function selectionOf(fields: Record<string, unknown>): Complete<Selection> {
  return {
    tenantId: checkId(fields.tenantId, "tenantId"),
    entityIds: checkIdsOrAll(fields.entityIds, "entityIds"),
    domains: checkIdsOrAll(fields.domains, "domains"),
    caseId: optional(fields.caseId, "caseId", checkId),
    since: optional(fields.since, "since", checkDate),
    until: optional(fields.until, "until", checkDate),
    factId: optional(fields.factId, "factId", checkId),
    asOf: optional(fields.asOf, "asOf", checkDate),
    includeSuperseded: optional(fields.includeSuperseded, "includeSuperseded", checkBoolean),
    where: optional(fields.where, "where", checkFilter),
  };
}

export function checkSelection(selection: unknown): Selection {
  return selectionOf(checkFields(selection, "A selection", SELECTION_FIELDS));
}

export function checkSearch(request: unknown): CheckedSearch {
  const fields = checkFields(request, "A search", SEARCH_FIELDS);
  const question = optional(fields.question, "question", checkQuestion);
  const order = fields.order === undefined ? "relevance" : ORDERS.find((name) => name === fields.order);
  if (!order) throw invalid(`order must be one of ${ORDERS.join(", ")}.`);
  return {
    ...selectionOf(fields),
    question,
    match: optional(fields.match, "match", checkMatch),
    timeZone: optional(fields.timeZone, "timeZone", checkTimeZone),
    language: optional(fields.language, "language", checkLanguage),
    explain: optional(fields.explain, "explain", checkBoolean),
    order: question === undefined && order === "relevance" ? "chronological" : order,
    limit: optional(fields.limit, "limit", checkLimit) ?? 20,
    cursor: optional(fields.cursor, "cursor", checkCursor),
  } satisfies Complete<CheckedSearch>;
}

/** Other fields are passed over, so that a memory can stand for itself. */
export function checkRef(ref: unknown): MemoryRef {
  const { tenantId, entityId, memoryId } = (ref ?? {}) as Record<string, unknown>;
  return {
    tenantId: checkId(tenantId, "tenantId"),
    entityId: checkId(entityId, "entityId"),
    memoryId: checkId(memoryId, "memoryId"),
  };
}

const PATCH_CHECKS = {
  text: checkText,
  attributes: (value) => (value === null ? "{}" : checkAttributes(value)),
  importance: (value) => optional(value ?? undefined, "importance", checkFraction),
  caseId: (value) => optional(value ?? undefined, "caseId", checkId),
  expiresAt: (value) => optional(value ?? undefined, "expiresAt", checkTime),
  ifUnchanged(value) {
    const { text, attributes } = Object(value) as Record<string, unknown>;
    if (typeof text !== "string" || !attributes)
      throw invalid("ifUnchanged must have the text and the attributes that were read.");
    return { text, attributes: checkAttributes(attributes) };
  },
} satisfies Record<keyof MemoryPatch, (value: unknown) => unknown>;

/** The fields of a record that a patch sets. One that it clears is present, as `undefined`. */
type CheckedPatch = Partial<MemoryRecord> & {
  ifUnchanged?: Pick<MemoryRecord, "text" | "attributes">;
};

function checkPatch(patch: unknown): CheckedPatch {
  const fields = checkFields(patch, "A patch", Object.keys(PATCH_CHECKS));
  const given = Object.entries(PATCH_CHECKS).filter(([field]) => fields[field] !== undefined);
  return Object.fromEntries(given.map(([field, check]) => [field, check(fields[field])]));
}

export type CheckedUpdate = MemoryRef & { patch: CheckedPatch };

export function checkUpdate(request: unknown): CheckedUpdate {
  const { ref, patch } = request as Record<string, unknown>;
  return { ...checkRef(ref), patch: checkPatch(patch) };
}

function patchOf(patch: CheckedPatch): MemoryPatch {
  const decoders: Record<string, (value: never) => unknown> = {
    attributes: JSON.parse,
    expiresAt: (time: number) => new Date(time),
    ifUnchanged: patchOf,
  };
  return Object.fromEntries(
    Object.entries(patch).map(([field, value]) => [
      field,
      value === undefined ? null : (decoders[field]?.(value as never) ?? value),
    ]),
  );
}

/** The reverse of `checkUpdate`. */
export function updateOf({ patch, ...ref }: CheckedUpdate): { ref: MemoryRef; patch: MemoryPatch } {
  return { ref, patch: patchOf(patch) };
}
