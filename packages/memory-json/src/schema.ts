import type { StoredRecord } from "@casemem/core";
import * as z from "zod";

export const FORMAT = "casemem-json";
export const FORMAT_VERSION = 3;

type Owner = { tenantId: string; entityId: string };
/** Narrows a hold to part of its entity. */
type Part = { domain?: string; caseId?: string };
type Times = "createdAt" | "storedAt" | "expiresAt";

/** A record as the file has it. Its entity's block names the owner. */
export interface MemoryEntry extends Omit<StoredRecord, keyof Owner | Times | "attributes" | "embedding"> {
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
  memories: MemoryEntry[];
}

export interface HoldEntry extends Owner, Part {
  holdId: string;
  reference: string;
  restrict?: boolean;
  createdAt: string;
}

export interface TicketEntry {
  tenantId: string;
  /** As `ticketKey` gives it. */
  key: string;
  ticket: string;
  expiresAt: string;
}

/** A ticket of version 2, which has the ids that the key stands for. */
export interface NamedTicketEntry extends Owner, Omit<TicketEntry, "key"> {
  domain: string;
  caseId?: string;
}

/** Version 2 has no `store`. Version 1 also has no holds, tickets, facts, sources or edits. */
export interface StoredFile {
  format: string;
  version: number;
  revision: string;
  /** Code whose own format is older than this must not use the file. */
  compatibleFrom?: number;
  /** What is known of the store as a whole, by name. Its `id` is random, and is kept for life. */
  store?: Record<string, string>;
  holds?: HoldEntry[];
  tickets?: (TicketEntry | NamedTicketEntry)[];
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
} satisfies Shape<MemoryEntry>);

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
  restrict: z.boolean().optional(),
  createdAt: time,
} satisfies Shape<HoldEntry>);

const ticket = z.strictObject({
  tenantId: text,
  key: text,
  ticket: text,
  expiresAt: time,
} satisfies Shape<TicketEntry>);

const namedTicket = z.strictObject({
  ...owner,
  domain: text,
  caseId: text.optional(),
  ticket: text,
  expiresAt: time,
} satisfies Shape<NamedTicketEntry>);

const file = z.strictObject({
  format: text,
  version: count,
  revision: text,
  compatibleFrom: count.optional(),
  store: z.record(text, text).optional(),
  holds: z.array(hold).optional(),
  tickets: z.array(ticket).optional(),
  entities: z.array(entity),
} satisfies Shape<StoredFile>);

const earlierFile = file.extend({ tickets: z.array(namedTicket).optional() });

/** Where the file first departs from the format, in words that quote nothing of it. A newer one may add fields. */
export function findDamage(content: Record<string, unknown>): string | undefined {
  const newer = Number(content.version) > FORMAT_VERSION;
  const issue = (Number(content.version) < FORMAT_VERSION ? earlierFile : file)
    .safeParse(content)
    .error?.issues.find(({ code }) => !(newer && code === "unrecognized_keys"));
  if (!issue) return undefined;
  const where = z.core.toDotPath(issue.path) || "its top level";
  return issue.code === "unrecognized_keys" ? `${where}, which has an unknown field` : where;
}
