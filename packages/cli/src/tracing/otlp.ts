import { traceStore } from "@casemem/admin/tracing";
import type { MemoryStore } from "@casemem/core";
import { VERSION } from "@casemem/core/internal";
import type { MemoryServer, RequestLog } from "@casemem/server";
import {
  DiagLogLevel,
  diag,
  propagation,
  ROOT_CONTEXT,
  SpanKind,
  SpanStatusCode,
  trace,
} from "@opentelemetry/api";
import {
  defaultResource,
  detectResources,
  envDetector,
  resourceFromAttributes,
} from "@opentelemetry/resources";
import { BatchSpanProcessor, NodeTracerProvider } from "@opentelemetry/sdk-trace-node";
import { log } from "../log.js";

export interface Tracing {
  store(store: MemoryStore): MemoryStore;
  /** Gives each request a span, under the one that its `traceparent` names. */
  requests(fetch: MemoryServer["fetch"]): MemoryServer["fetch"];
  /** Names the span of the request that is ending. A path may hold an id, so only its route is used. */
  describe(request: RequestLog): void;
  /** Sends what is left. */
  stop(): Promise<void>;
}

function describe({ method, route, status, code }: RequestLog): void {
  const span = trace.getActiveSpan();
  span?.updateName(`${method} ${route}`).setAttributes({
    "http.request.method": method,
    "http.route": route,
    "http.response.status_code": status,
    "error.type": code,
  });
  if (status >= 500) span?.setStatus({ code: SpanStatusCode.ERROR });
}

export async function startTracing(protocol: "http/protobuf" | "http/json"): Promise<Tracing> {
  const { OTLPTraceExporter } = await (protocol === "http/json"
    ? import("@opentelemetry/exporter-trace-otlp-http")
    : import("@opentelemetry/exporter-trace-otlp-proto"));
  // Without a logger, the SDK says nothing of a collector that it cannot reach.
  const say = (message: unknown): void => log("tracing", { message: String(message) });
  diag.setLogger({ error: say, warn: say, info: say, debug: say, verbose: say }, DiagLogLevel.WARN);
  const provider = new NodeTracerProvider({
    resource: defaultResource()
      .merge(resourceFromAttributes({ "service.name": "casemem", "service.version": VERSION }))
      .merge(detectResources({ detectors: [envDetector] })),
    spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter())],
  });
  provider.register();
  const tracer = trace.getTracer("casemem");
  return {
    store: traceStore,
    requests: (fetch) => (request) => {
      const caller = propagation.extract(ROOT_CONTEXT, Object.fromEntries(request.headers));
      return tracer.startActiveSpan(request.method, { kind: SpanKind.SERVER }, caller, (span) =>
        fetch(request).finally(() => span.end()),
      );
    },
    describe,
    stop: () => provider.shutdown().catch(say),
  };
}
