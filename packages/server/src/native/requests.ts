import {
  type EraseFactRequest,
  type EraseRequest,
  type Erasure,
  type Filter,
  type HoldRequest,
  type JsonValue,
  LANGUAGES,
  LIMITS,
  type MemoryInput,
  type MemoryPatch,
  type MemoryQuery,
  type MemoryRef,
  type RetentionPolicy,
  type ScanRequest,
  type SearchRequest,
  type Selection,
} from "@casemem/core";
import { z } from "zod";

// These settle a request's shape. The store goes on to check what JSON Schema cannot say, such as sizes in bytes.

/** A schema for every field of `T`, so that a new field does not compile until the API has it. */
export type Fields<T> = { [Field in keyof Required<T>]: z.ZodType<T[Field]> };

export const id: z.ZodString = z.string().min(1).max(LIMITS.idBytes);
export const cursor: z.ZodOptional<z.ZodString> = z.string().min(1).optional();
const ids = z.array(id).min(1).max(LIMITS.entityIds);
export const time: z.ZodType<Date> = z.iso
  .datetime({ offset: true, error: "must be an ISO 8601 time with its offset, such as 2025-03-01T09:30:00Z" })
  .transform((text) => new Date(text));
const flag = z.boolean().optional();
const fraction = z.number().min(0).max(1);
const limit = z.int().min(1).max(LIMITS.limit).optional();
const text = z.string().min(1);

/** Passed on as it came: a copy would lose a key named `__proto__`. */
function jsonObject<T>(description: string): z.ZodType<T> {
  const isObject = (value: unknown) => typeof value === "object" && value !== null && !Array.isArray(value);
  return z.any().refine(isObject, "must be an object").meta({ type: "object", description });
}
export const attributes: z.ZodType<Record<string, JsonValue>> =
  jsonObject<Record<string, JsonValue>>("Any JSON, kept as given.");

export const memoryInput: z.ZodType<MemoryInput> = z.strictObject({
  tenantId: id,
  entityId: id,
  domain: id,
  text,
  caseId: id.optional(),
  attributes: attributes.optional(),
  importance: fraction.optional(),
  memoryId: id.optional(),
  factId: id.optional(),
  sourceId: id.optional(),
  ticket: id.optional(),
  underHold: id.optional().describe("For keys that can hold."),
  createdAt: time.optional(),
  expiresAt: time.optional(),
  storedAt: time.optional().describe("For admin keys."),
  embedding: z
    .strictObject({ id, vector: z.array(z.number()).min(1).max(LIMITS.vectorDimensions) })
    .optional()
    .describe("For admin keys."),
} satisfies Fields<MemoryInput>);

const reading = {
  tenantId: id,
  caseId: id.optional(),
  since: time.optional(),
  until: time.optional(),
  factId: id.optional(),
  asOf: time.optional(),
  includeSuperseded: flag,
};
const asking = {
  question: z.string().optional(),
  match: z.enum(["terms", "loose"]).optional(),
  timeZone: id.optional(),
  language: z.enum(LANGUAGES).optional(),
  explain: flag,
  limit,
};

export const FOR_AGENTS = "For casemem's own agents package. It may change in any release.";

export const query: z.ZodType<MemoryQuery> = z.strictObject({
  ...reading,
  ...asking,
  entityIds: ids,
  domain: id,
  attributes: jsonObject<MemoryQuery["attributes"]>("Top-level attributes that must be equal.").optional(),
  order: z.enum(["relevance", "chronological", "salience"]).optional(),
  gather: jsonObject<MemoryQuery["gather"]>(FOR_AGENTS).optional(),
} satisfies Fields<MemoryQuery>);

const idsOrAll = z.union([ids, z.literal("all")], 'must be a list of 1 to 100 ids, or "all"');
const selecting = {
  ...reading,
  entityIds: idsOrAll,
  domains: idsOrAll,
  where: jsonObject<Filter>("A MongoDB filter over attributes.").optional(),
} satisfies Fields<Selection>;

export const selection: z.ZodType<Selection> = z.strictObject(selecting);

export const search: z.ZodType<SearchRequest> = z.strictObject({
  ...selecting,
  ...asking,
  order: z.enum(["relevance", "chronological", "oldest", "salience"]).optional(),
  cursor,
} satisfies Fields<SearchRequest>);

export const scan: z.ZodType<ScanRequest> = z.strictObject({
  tenantId: id,
  entityId: id.optional(),
  domain: id.optional(),
  caseId: id.optional(),
  memoryId: id.optional(),
  includeExpired: flag,
  withoutRestricted: flag,
  includeEmbeddings: flag,
  limit,
  cursor,
} satisfies Fields<ScanRequest>);

/** Other fields are passed over, so that a memory can stand for itself. */
export const ref: z.ZodType<MemoryRef> = z.object({ tenantId: id, entityId: id, memoryId: id });

export const patch: z.ZodType<MemoryPatch> = z.strictObject({
  text: text.optional(),
  attributes: attributes.nullish(),
  importance: fraction.nullish(),
  caseId: id.nullish(),
  expiresAt: time.nullish(),
  ifUnchanged: z.object({ text, attributes }).optional(),
} satisfies Fields<MemoryPatch>);

export const hold: z.ZodType<HoldRequest> = z.strictObject({
  tenantId: id,
  entityId: id,
  domain: id.optional(),
  caseId: id.optional(),
  reference: id,
  restrict: flag,
  holdId: id.optional(),
  createdAt: time.optional(),
} satisfies Fields<HoldRequest>);

/** The arguments of each erasing method. */
export const ERASURE_FIELDS: Record<Erasure["kind"], z.ZodRawShape> = {
  erase: { tenantId: id, entityId: id, domain: id, caseId: id.optional() } satisfies Fields<EraseRequest>,
  eraseEntity: { tenantId: id, entityId: id },
  eraseById: { tenantId: id, entityId: id, memoryId: id },
  eraseFact: { tenantId: id, entityId: id, domain: id, factId: id } satisfies Fields<EraseFactRequest>,
  eraseEntityAcrossTenants: { entityId: id, tenantIds: z.array(id).min(1) },
  eraseTenant: { tenantId: id },
  purge: {
    tenantId: id,
    entityId: id.optional(),
    domain: id.optional(),
    caseId: id.optional(),
    memoryId: id.optional(),
    expired: z.literal(true).optional(),
    expiredBy: time.optional(),
    createdBefore: time.optional(),
    storedBefore: time.optional(),
    importanceBelow: fraction.optional(),
  } satisfies Fields<RetentionPolicy>,
};

const kinds = Object.entries(ERASURE_FIELDS).map(([kind, fields]) =>
  z.strictObject({ kind: z.literal(kind), ...fields }),
);

export const erasure: z.ZodType<Erasure> = z.discriminatedUnion(
  "kind",
  kinds as [(typeof kinds)[number]],
) as z.ZodType as z.ZodType<Erasure>;
