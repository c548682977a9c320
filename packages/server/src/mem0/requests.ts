import { type JsonValue, LIMITS } from "@casemem/core";
import { checkAttributes } from "@casemem/core/internal";
import type { Context } from "hono";
import { z } from "zod";
import { refusal } from "../refusal.js";
import { invalid, type Owner } from "./ids.js";
import { RESERVED } from "./record.js";

export type JsonObject = Record<string, JsonValue>;

/** With `"v1.1"`, the older routes put their list under `results`. */
export interface Format {
  output_format?: string | null;
}

interface Details {
  metadata?: JsonObject | null;
  timestamp?: Date | null;
  expiration_date?: string | null;
}

/** As OpenAI's chat API has it, with its content as one text. */
export interface Message {
  role: "user" | "assistant" | "tool" | "function" | "system" | "developer";
  content?: string | null;
  refusal?: string | null;
  name?: string | null;
  tool_call_id?: string | null;
  tool_calls?: { id?: string; function?: { name?: string } }[] | null;
}

export interface AddRequest extends Owner, Details, Format {
  /** Where Python's typed options put the ids. */
  filters?: Owner | null;
  messages: Message[];
  infer?: boolean | null;
}

/** Only `expiration_date` is cleared by `null`. */
export interface UpdateRequest extends Details {
  text?: string | null;
}

export interface ListRequest extends Owner, Format {
  filters?: JsonObject | null;
  metadata?: JsonObject | null;
  start_date?: string | null;
  end_date?: string | null;
}

export interface SearchRequest extends ListRequest {
  query: string;
  top_k?: number | null;
  /** What older clients call `top_k`. */
  limit?: number | null;
  threshold?: number | null;
}

/** Mem0's own limit on a batch. */
const MOST_AT_ONCE = 1000;

/** Any other field is refused, since to ignore it would be to do something else than was asked. */
function only<Shape extends z.ZodRawShape>(shape: Shape) {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === "unrecognized_keys" ? `casemem does not support ${issue.keys.join(", ")}` : undefined,
  });
}

/** Says which client or project a request is from. The key decides that here. */
const label = z.string().nullish();
const project = z.union([z.string(), z.number()]).nullish();
const LABELS = {
  source: label,
  output_format: label,
  api_version: label,
  version: label,
  org_id: project,
  project_id: project,
  org_name: label,
  project_name: label,
};
/** A switch that may be on or off, since the one ranking, or the one way to store, serves both. */
const hint = z.boolean().nullish();
const ONLY_OFF = "casemem supports only false";
const off = z.literal(false, ONLY_OFF).nullish();

const words = z.string().regex(/\S/, "must not be blank");
export const ownerId: z.ZodType<string> = words.refine(
  (id) => id !== "*",
  'casemem does not support "*" for everyone',
);
const OWNER = {
  user_id: ownerId.nullish(),
  agent_id: ownerId.nullish(),
  app_id: ownerId.nullish(),
  run_id: ownerId.nullish(),
};

/** The check throws on one that is too deep or too large to work on. */
const object = (name: string) => z.custom<JsonObject>((value) => checkAttributes(value, name));
const metadata = object("metadata")
  .refine((value) => !RESERVED.some((name) => name in value), `must not have ${RESERVED.join(", ")}`)
  .nullish();

/** ISO 8601, in UTC unless it has an offset, or Unix seconds. */
export const time: z.ZodType<Date> = z
  .union(
    [
      z.number().transform((seconds) => new Date(seconds * 1000)),
      z.union([z.iso.date(), z.iso.datetime({ offset: true })]).transform((text) => new Date(text)),
      z.iso.datetime({ local: true }).transform((text) => new Date(`${text}Z`)),
    ],
    "must be a time in ISO 8601, or Unix seconds",
  )
  .pipe(z.date("must be a time that exists"));
const expiration_date = z.iso.date("must be a day, as YYYY-MM-DD").nullish();
const count = z.int().min(1);
const size = count.max(LIMITS.limit);
const inQuery = (number: z.ZodInt) => z.string().transform(Number).pipe(number);

const part = z.union([
  z.object({ type: z.enum(["reasoning", "thinking"]) }).transform(() => []),
  z.object({ text: z.string() }).transform(({ text }) => text),
  z.object({ refusal: z.string() }).transform(({ refusal }) => refusal),
  // Such as a picture, a file or a tool's call.
  z.object({ type: z.string().refine((type) => !type.endsWith("text")) }).transform(() => []),
]);
const joined = (texts: string | (string | never[])[]): string => [texts].flat(2).join("\n");

/** Applications send a model's messages as they got them, so fields that say nothing more are passed over. */
const message: z.ZodType<Message> = z.object({
  role: z.enum(["user", "assistant", "tool", "function", "system", "developer"]),
  content: z
    .union(
      [z.string(), z.array(part), part],
      "must be a string, or parts that each have text or another type",
    )
    .transform(joined)
    .nullish(),
  refusal: label,
  name: label,
  tool_call_id: label,
  tool_calls: z
    .array(
      z.object({ id: z.string().optional(), function: z.object({ name: z.string().optional() }).optional() }),
    )
    .nullish(),
});

export const addRequest: z.ZodType<AddRequest> = only({
  ...LABELS,
  ...OWNER,
  filters: only(OWNER).nullish(),
  messages: z.array(message).min(1).max(MOST_AT_ONCE),
  metadata,
  timestamp: time.nullish(),
  expiration_date,
  infer: hint,
  async_mode: hint,
  enable_graph: off,
  immutable: off,
});

const SELECTION = {
  ...LABELS,
  ...OWNER,
  filters: object("filters").nullish(),
  metadata: object("metadata").nullish(),
  start_date: z.string().nullish(),
  end_date: z.string().nullish(),
  latest_only: hint,
  show_expired: off,
  enable_graph: off,
};

export const listRequest: z.ZodType<ListRequest> = only(SELECTION);

export const searchRequest: z.ZodType<SearchRequest> = only({
  ...SELECTION,
  query: words,
  top_k: size.nullish(),
  limit: size.nullish(),
  threshold: z.number().min(0).max(1).nullish(),
  rerank: hint,
  keyword_search: hint,
  explain: off,
});

const update = only({
  ...LABELS,
  text: words.nullish(),
  metadata,
  timestamp: time.nullish(),
  expiration_date,
});

export const updateRequest: z.ZodType<UpdateRequest> = update;

const batchOf = <Item extends z.ZodType>(item: Item) =>
  only({ ...LABELS, memories: z.array(item).min(1).max(MOST_AT_ONCE) });

export const batchUpdateRequest: z.ZodType<{ memories: (UpdateRequest & { memory_id: string })[] }> = batchOf(
  update.extend({ memory_id: z.string() }),
);
export const batchDeleteRequest: z.ZodType<{ memories: { memory_id: string }[] }> = batchOf(
  only({ memory_id: z.string() }),
);

export const noQuery: z.ZodType<unknown> = only(LABELS);
export const ownerQuery: z.ZodType<Owner> = only({ ...LABELS, ...OWNER });
export const pageQuery: z.ZodType<{ page?: number; page_size?: number }> = only({
  ...LABELS,
  page: inQuery(count).optional(),
  page_size: inQuery(size).optional(),
});
export const olderListQuery: z.ZodType<Owner & Format & { page?: number; page_size?: number }> = only({
  ...LABELS,
  ...OWNER,
  page: inQuery(count).optional(),
  page_size: inQuery(size).optional(),
});
/** Older versions always go with a memory. */
export const deleteQuery: z.ZodType<unknown> = only({ ...LABELS, delete_linked: z.stringbool().optional() });
export const listQuery: z.ZodType<Owner & { top_k?: number }> = only({
  ...LABELS,
  ...OWNER,
  top_k: inQuery(size).optional(),
  show_expired: z
    .stringbool()
    .refine((on) => !on, ONLY_OFF)
    .optional(),
});

export function checked<T>(schema: z.ZodType<T>, value: unknown, what: string): T {
  const { data, error } = schema.safeParse(value);
  if (error) throw refusal(`${what} is not valid`, error);
  return data;
}

/** Hono leaves what it cannot decode as it is, so a delete would report on an id that was not meant. */
function checkEncoding(url: string): void {
  try {
    decodeURIComponent(url);
  } catch {
    throw invalid("The path and the query string must be percent-encoded, in UTF-8.");
  }
}

/** A name that is given twice becomes a list, which no schema takes. */
export function readQuery<T>(c: Context, schema: z.ZodType<T>): T {
  checkEncoding(c.req.url);
  const entries = Object.entries(c.req.queries()).map(([name, all]) => [name, all.length > 1 ? all : all[0]]);
  return checked(schema, Object.fromEntries(entries), "The query string");
}
