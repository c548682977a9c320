import type { CheckedQuery, CheckedScan } from "../spi/backend.js";
import type { Complete } from "../spi/complete.js";
import type { Gather } from "../spi/gather.js";
import { isLanguage, LANGUAGES, type Language } from "../spi/language.js";
import { LIMITS } from "../spi/limits.js";
import type { MemoryQuery, QueryOrder } from "../spi/memory.js";
import {
  checkBoolean,
  checkDate,
  checkFields,
  checkId,
  checkIds,
  checkSize,
  invalid,
  isPlainObject,
  optional,
} from "./checks.js";
import { checkConditionCount } from "./filter.js";

const QUERY_FIELDS = [
  "tenantId",
  "entityIds",
  "domain",
  "question",
  "match",
  "timeZone",
  "language",
  "factId",
  "asOf",
  "includeSuperseded",
  "caseId",
  "attributes",
  "since",
  "until",
  "order",
  "limit",
  "explain",
  "gather",
];
const SCAN_FIELDS = [
  "tenantId",
  "entityId",
  "domain",
  "caseId",
  "memoryId",
  "includeExpired",
  "withoutRestricted",
  "includeEmbeddings",
  "limit",
  "cursor",
];
const CURSOR_BYTES = 16_384;

export function checkLimit(value: unknown): number {
  if (typeof value !== "number" || !Number.isInteger(value) || value < 1 || value > LIMITS.limit) {
    throw invalid("limit must be a whole number from 1 to the limit of 1,000.");
  }
  return value;
}

export function checkQuestion(value: unknown): string {
  if (typeof value !== "string") throw invalid("question must be a string.");
  checkSize(value, "question", LIMITS.questionBytes);
  return value.toWellFormed().replaceAll("\0", " ");
}

function checkOrder(value: unknown): QueryOrder {
  if (value === "relevance" || value === "chronological" || value === "salience") return value;
  throw invalid('order must be "relevance", "chronological" or "salience".');
}

export function checkMatch(value: unknown): MemoryQuery["match"] {
  if (value === "terms" || value === "loose") return value;
  throw invalid('match must be "terms" or "loose".');
}

export function checkLanguage(value: unknown): Language {
  if (isLanguage(value)) return value;
  throw invalid(`language must be one of ${LANGUAGES.join(", ")}.`);
}

/** Asking Intl about a zone costs more than a small query does. */
const knownZones = new Set<string>();

export function checkTimeZone(value: unknown): string {
  const timeZone = checkId(value, "timeZone");
  if (knownZones.has(timeZone.toLowerCase())) return timeZone;
  try {
    new Intl.DateTimeFormat("en", { timeZone });
  } catch {
    throw invalid('timeZone must be an IANA name, such as "Europe/Lisbon" or "UTC".');
  }
  knownZones.add(timeZone.toLowerCase());
  return timeZone;
}

function checkAttributeFilter(value: unknown): MemoryQuery["attributes"] {
  if (!isPlainObject(value)) throw invalid("attributes must be a plain object.");
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  checkConditionCount(entries.length, "attributes");
  for (const [, item] of entries) {
    if (item !== null && typeof item !== "string" && typeof item !== "boolean" && !Number.isFinite(item)) {
      throw invalid("attributes in a query must be strings, finite numbers, booleans or null.");
    }
  }
  return entries.length > 0 ? (Object.fromEntries(entries) as MemoryQuery["attributes"]) : undefined;
}

function checkGather(value: unknown): Gather {
  const fields = checkFields(value, "gather", ["later", "lasting", "wholeBelow", "kinds"]);
  const [later, lasting] = [fields.later, fields.lasting].map((most) => (most === 0 ? 0 : checkLimit(most)));
  const kinds = optional(fields.kinds, "kinds", (kinds) => checkIds(kinds, "kinds", LIMITS.entityIds));
  const wholeBelow = optional(fields.wholeBelow, "wholeBelow", checkLimit);
  return { later: later as number, lasting: lasting as number, wholeBelow, kinds };
}

export function checkCursor(value: unknown): string {
  if (typeof value !== "string" || value === "" || value.length > CURSOR_BYTES) {
    throw invalid("cursor must be the value that the previous page returned.");
  }
  return value;
}

export function checkQuery(query: unknown): CheckedQuery {
  const fields = checkFields(query, "A query", QUERY_FIELDS);
  const question = optional(fields.question, "question", checkQuestion);
  const order = optional(fields.order, "order", checkOrder) ?? "relevance";
  return {
    tenantId: checkId(fields.tenantId, "tenantId"),
    entityIds: checkIds(fields.entityIds, "entityIds", LIMITS.entityIds),
    domain: checkId(fields.domain, "domain"),
    question,
    match: optional(fields.match, "match", checkMatch),
    timeZone: optional(fields.timeZone, "timeZone", checkTimeZone),
    language: optional(fields.language, "language", checkLanguage),
    factId: optional(fields.factId, "factId", checkId),
    asOf: optional(fields.asOf, "asOf", checkDate),
    includeSuperseded: optional(fields.includeSuperseded, "includeSuperseded", checkBoolean),
    caseId: optional(fields.caseId, "caseId", checkId),
    attributes: optional(fields.attributes, "attributes", checkAttributeFilter),
    since: optional(fields.since, "since", checkDate),
    until: optional(fields.until, "until", checkDate),
    // Without a question everything is equally relevant, and ties go to the newest.
    order: question === undefined && order === "relevance" ? "chronological" : order,
    limit: optional(fields.limit, "limit", checkLimit) ?? 20,
    explain: optional(fields.explain, "explain", checkBoolean),
    gather: optional(fields.gather, "gather", checkGather),
  } satisfies Complete<CheckedQuery>;
}

export function checkScan(request: unknown): CheckedScan {
  const fields = checkFields(request, "A scan request", SCAN_FIELDS);
  return {
    tenantId: checkId(fields.tenantId, "tenantId"),
    entityId: optional(fields.entityId, "entityId", checkId),
    domain: optional(fields.domain, "domain", checkId),
    caseId: optional(fields.caseId, "caseId", checkId),
    memoryId: optional(fields.memoryId, "memoryId", checkId),
    includeExpired: optional(fields.includeExpired, "includeExpired", checkBoolean),
    withoutRestricted: optional(fields.withoutRestricted, "withoutRestricted", checkBoolean),
    includeEmbeddings: optional(fields.includeEmbeddings, "includeEmbeddings", checkBoolean),
    limit: optional(fields.limit, "limit", checkLimit) ?? 100,
    cursor: optional(fields.cursor, "cursor", checkCursor),
  };
}

export function checkListEntities(request: unknown): { tenantId: string; cursor?: string } {
  const fields = checkFields(request, "A listEntities request", ["tenantId", "cursor"]);
  return {
    tenantId: checkId(fields.tenantId, "tenantId"),
    cursor: optional(fields.cursor, "cursor", checkCursor),
  };
}

export function checkReembed(request: unknown): { tenantId: string; entityId?: string } {
  const fields = checkFields(request, "A reembed request", ["tenantId", "entityId"]);
  return {
    tenantId: checkId(fields.tenantId, "tenantId"),
    entityId: optional(fields.entityId, "entityId", checkId),
  };
}
