import { type MemoryErrorCode, redactError } from "@casemem/core";
import type { Context } from "hono";
import { Histogram, Registry } from "prom-client";
import type { Protocol } from "./route.js";

/** One request. It holds no text, question, entity id or key. */
export interface RequestLog {
  method: string;
  /** The route's pattern, and never the path. */
  route: string;
  status: number;
  ms: number;
  /** What `revokeKey` takes. */
  keyId?: string;
  code?: MemoryErrorCode;
  /** Where an unexpected error arose, without its message. */
  stack?: string;
}

export function stackOf(error: unknown): string | undefined {
  return redactError(error).stack;
}

/** A registry of its own, so that the application that mounts the server keeps the global one to itself. */
export function metrics(): { protocol: Protocol; record(request: RequestLog): void } {
  const registry = new Registry();
  const durations = new Histogram({
    name: "casemem_request_duration_seconds",
    help: "How long requests took, by route and status.",
    labelNames: ["method", "route", "status"],
    buckets: [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10],
    registers: [registry],
  });
  return {
    record: ({ method, route, status, ms }) => durations.observe({ method, route, status }, ms / 1000),
    protocol: {
      routes: [
        {
          method: "GET",
          path: "/metrics",
          needs: ["admin"],
          handle: async (c: Context) =>
            c.body(await registry.metrics(), 200, { "Content-Type": registry.contentType }),
        },
      ],
    },
  };
}
