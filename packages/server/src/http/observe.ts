import { type MemoryErrorCode, redactError } from "@casemem/core";
import type { Context } from "hono";
import { Counter, Gauge, Histogram, Registry } from "prom-client";
import type { ExtractionLog } from "../facts/queue.js";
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

export interface Metrics {
  protocol: Protocol;
  record(request: RequestLog): void;
  /** Adds the series of an extractor, and gives the function that counts its turns. */
  countExtractions(waiting: () => number): (log: ExtractionLog) => void;
}

function countExtractions(registry: Registry, waiting: () => number): (log: ExtractionLog) => void {
  const registers = [registry];
  const turns = new Counter({
    name: "casemem_extractions_total",
    help: "The turns that were to have their facts drawn, by outcome.",
    labelNames: ["outcome"],
    registers,
  });
  const backlog: Gauge = new Gauge({
    name: "casemem_extractions_waiting",
    help: "The turns that are waiting for the extractor.",
    collect: () => backlog.set(waiting()),
    registers,
  });
  return ({ outcome }) => turns.inc({ outcome });
}

/** A registry of its own, so that the application that mounts the server keeps the global one to itself. */
export function metrics(): Metrics {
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
    countExtractions: (waiting) => countExtractions(registry, waiting),
    protocol: {
      routes: [
        {
          method: "GET",
          path: "/metrics",
          needs: ["metrics", "admin"],
          handle: async (c: Context) =>
            c.body(await registry.metrics(), 200, { "Content-Type": registry.contentType }),
        },
      ],
    },
  };
}
