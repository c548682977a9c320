import { type CaseMemoryStore, isMemoryError, type MemoryStore } from "@casemem/core";
import { addHook, countOf } from "@casemem/core/internal";
import { type Meter, metrics, SpanKind, SpanStatusCode, type Tracer, trace } from "@opentelemetry/api";

export interface TracingOptions {
  /** Each defaults to the global provider's. */
  tracer?: Tracer;
  meter?: Meter;
}

/** Adds a span and a duration to every call. No argument, result or error message is recorded. */
export function traceStore(store: CaseMemoryStore, options: TracingOptions = {}): MemoryStore {
  const { tracer = trace.getTracer("casemem"), meter = metrics.getMeter("casemem") } = options;
  const durations = meter.createHistogram("casemem.operation.duration", {
    unit: "s",
    description: "The duration of calls to a casemem store",
    advice: { explicitBucketBoundaries: [0.0005, 0.001, 0.005, 0.01, 0.05, 0.1, 0.5, 1, 5, 10] },
  });

  function traced<T>(method: string, work: () => Promise<T>): Promise<T> {
    const attributes: Record<string, string> = {
      "casemem.backend": store.backend,
      "casemem.operation": method,
    };
    return tracer.startActiveSpan(
      `casemem.${method}`,
      { kind: SpanKind.CLIENT, attributes },
      async (span) => {
        const started = performance.now();
        try {
          const result = await work();
          span.setAttributes({ "casemem.count": countOf(result) });
          return result;
        } catch (error) {
          // The code alone: a message may name an id.
          attributes["error.type"] = isMemoryError(error) ? error.code : "_OTHER";
          span.setAttributes(attributes).setStatus({ code: SpanStatusCode.ERROR });
          throw error;
        } finally {
          durations.record((performance.now() - started) / 1000, attributes);
          span.end();
        }
      },
    );
  }

  return addHook(store, {
    around: ({ method }, next) => traced(method, next),
    onRefused: ({ method }, error) => void traced(method, () => Promise.reject(error)).catch(() => {}),
  });
}
