import type { Context } from "hono";
import type { Caller } from "../access/caller.js";
import type { Permission } from "../keys/key.js";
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
