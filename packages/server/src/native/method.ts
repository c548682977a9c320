import type { z } from "zod";
import type { Caller } from "../access/caller.js";
import type { KeyedRoute } from "../http/route.js";

/** One `POST /casemem/v1/NAME`. The route and its place in the OpenAPI document are both made of this. */
export interface Method<Request = unknown> extends Pick<KeyedRoute, "needs" | "maxBodyBytes"> {
  summary: string;
  request: z.ZodType<Request>;
  /** What stands under `result`. For a download, the media types of the `Download` that `run` gives. */
  result: z.ZodType | readonly string[];
  /** A long job stops when `http.signal` says that its client has gone. */
  run(request: Request, caller: Caller, http: { signal: AbortSignal }): unknown;
}

export interface Download {
  type: string;
  body: ReadableStream;
  /** Resolves once it has been sent, or has broken off. */
  ended: Promise<unknown>;
}

/** Infers the request's type from its schema. */
export function method<Request>(definition: Method<Request>): Method {
  return definition;
}
