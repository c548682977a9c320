import { MemoryError } from "@casemem/core";
import type { Context } from "hono";
import type { z } from "zod";
import type { Caller } from "../access/caller.js";
import type { Permission } from "../keys/key.js";
import { refusal } from "../refusal.js";
import type { Failure } from "./failure.js";

interface Address {
  /** `"ALL"` takes what the routes before it leave. */
  method: "GET" | "POST" | "PUT" | "DELETE" | "ALL";
  /** A Hono pattern. Logs and metrics show this, and never the path, which may hold an id. */
  path: string;
}

export interface KeyedRoute extends Address {
  /** A key with none of these is refused before the body is read. `caller.store` has the last word. */
  needs: readonly Permission[];
  /** In place of the default limit on the body. */
  maxBodyBytes?: number;
  handle(c: Context, caller: Caller): Response | Promise<Response>;
}

/** Served with no key, so it must be free of data. */
export interface OpenRoute extends Address {
  needs: "nothing";
  handle(c: Context): Response | Promise<Response>;
}

export type Route = KeyedRoute | OpenRoute;

/** A handler may throw a `MemoryError` or an `HttpError`. */
export interface Protocol {
  routes: readonly Route[];
  /** The JSON that its clients expect of an error. Defaults to `{ code, message }`. */
  errorBody?(failure: Failure): unknown;
}

const utf8 = new TextDecoder("utf-8", { fatal: true });

/** Other languages have integers that a double would round in silence, such as 64-bit ids. */
function parseExactly(text: string): unknown {
  const long = Array.from(text.matchAll(/[:,[]\s*(-?\d{16,})(?=\s*[,\]}])/g), ([, digits]) => digits);
  const rounded = new Set(long.filter((digits) => String(Number(digits)) !== digits).map(Number));
  if (rounded.size === 0) return JSON.parse(text);
  return JSON.parse(text, (_key, value) => {
    if (!rounded.has(value)) return value;
    throw new MemoryError(
      "INVALID_INPUT",
      "The body has a number that is too long to be kept exactly. Send it as a string.",
    );
  });
}

/** Python sends `None` as null, and the schemas' own words for that do not say what to do. */
const absence: z.core.$ZodErrorMap = ({ code, input }) => {
  if (code !== "invalid_type") return undefined;
  if (input === null) return "is null. Give it a value, or leave it out if it is optional";
  return input === undefined ? "must be given" : undefined;
};

/** The request's JSON, as the schema gives it. No body counts as `{}`. */
export async function readBody<T>(c: Context, schema: z.ZodType<T>): Promise<T> {
  let json: unknown;
  try {
    json = parseExactly(utf8.decode(await c.req.arrayBuffer()) || "{}");
  } catch (error) {
    if (error instanceof MemoryError) throw error;
    throw new MemoryError("INVALID_INPUT", "The body must be JSON, in UTF-8.");
  }
  const { data, error } = schema.safeParse(json, { error: absence });
  if (error) throw refusal("The request is not valid", error);
  return data;
}
