import type { StoredRecord } from "@casemem/core";
import * as z from "zod";

export const FORMAT = "casemem-json";
export const FORMAT_VERSION = 2;

type Owner = { tenantId: string; entityId: string };
/** Narrows a hold to part of its entity. */
type Part = { domain?: string; caseId?: string };
type Times = "createdAt" | "storedAt" | "expiresAt";

/** A record as the file has it. Its entity's block names the owner. */
export interface MemoryLine extends Omit<StoredRecord, keyof Owner | Times | "attributes" | "embedding"> {
  createdAt: string;
  storedAt: string;
  expiresAt?: string;
  attributes: object;
  embedding?: { id: string; vector: string };
}

export interface EntityBlock extends Owner {
  stamp: number;
  epoch: number;
  lastSeq: number;
  edits?: string;
  memories: MemoryLine[];
}

export interface HoldLine extends Owner, Part {
  holdId: string;
  reference: string;
  createdAt: string;
}

export interface TicketLine extends Owner {
  domain: string;
  caseId?: string;
  ticket: string;
  expiresAt: string;
}

/** Version 1 is the same, without what is optional here and without facts, sources and edits. */
export interface StoredFile {
  format: string;
  version: number;
  revision: string;
  /** Code whose own format is older than this must not use the file. */
  compatibleFrom?: number;
  holds?: HoldLine[];
  tickets?: TicketLine[];
  entities: EntityBlock[];
}

type Shape<T> = { [Field in keyof Required<T>]: z.ZodType<T[Field]> };

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const text = z.string().min(1);
const count = z.int().positive();
const time = z.string().refine((value) => value.endsWith("Z") && !Number.isNaN(Date.parse(value)));
const owner = { tenantId: text, entityId: text };
const part = { domain: text.optional(), caseId: text.optional() };

const memory = z.strictObject({
  memoryId: text,
  domain: text,
  caseId: text.optional(),
  factId: text.optional(),
  sourceId: text.optional(),
  text,
  importance: z.number().min(0).max(1).optional(),
  createdAt: time,
  storedAt: time,
  expiresAt: time.optional(),
  attributes: z.custom<object>(isObject),
  seq: count,
  stamp: count,
  embedding: z.strictObject({ id: text, vector: text }).optional(),
} satisfies Shape<MemoryLine>);

const entity = z.strictObject({
  ...owner,
  stamp: count,
  epoch: count,
  lastSeq: count,
  edits: text.regex(/^[\d,;-]+$/).optional(),
  memories: z.array(memory).min(1),
} satisfies Shape<EntityBlock>);

const hold = z.strictObject({
  ...owner,
  ...part,
  holdId: text,
  reference: text,
  createdAt: time,
} satisfies Shape<HoldLine>);

const ticket = z.strictObject({
  ...owner,
  domain: text,
  caseId: text.optional(),
  ticket: text,
  expiresAt: time,
} satisfies Shape<TicketLine>);

const file = z.strictObject({
  format: text,
  version: count,
  revision: text,
  compatibleFrom: count.optional(),
  holds: z.array(hold).optional(),
  tickets: z.array(ticket).optional(),
  entities: z.array(entity),
} satisfies Shape<StoredFile>);

/** Where the file first departs from the format, in words that quote nothing of it. A newer one may add fields. */
export function findDamage(content: Record<string, unknown>): string | undefined {
  const newer = Number(content.version) > FORMAT_VERSION;
  const issue = file
    .safeParse(content)
    .error?.issues.find(({ code }) => !(newer && code === "unrecognized_keys"));
  if (!issue) return undefined;
  const where = z.core.toDotPath(issue.path) || "its top level";
  return issue.code === "unrecognized_keys" ? `${where}, which has an unknown field` : where;
}
