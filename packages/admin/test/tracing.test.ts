import { traceStore } from "@casemem/admin/tracing";
import {
  AggregationTemporality,
  InMemoryMetricExporter,
  MeterProvider,
  PeriodicExportingMetricReader,
} from "@opentelemetry/sdk-metrics";
import {
  BasicTracerProvider,
  InMemorySpanExporter,
  SimpleSpanProcessor,
} from "@opentelemetry/sdk-trace-base";
import { expect, test } from "vitest";
import { adminStore, memory } from "./support.js";

test("every call gets a span and a duration, with no text or id", async () => {
  const spans = new InMemorySpanExporter();
  const metrics = new InMemoryMetricExporter(AggregationTemporality.CUMULATIVE);
  const meters = new MeterProvider({ readers: [new PeriodicExportingMetricReader({ exporter: metrics })] });
  const tracer = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(spans)] }).getTracer(
    "test",
  );
  const store = traceStore(adminStore(), { tracer, meter: meters.getMeter("test") });

  await store.store(memory("canary-entity", "canary text", { memoryId: "canary-id" }));
  expect(
    await store.query({ tenantId: "acme", entityIds: ["canary-entity"], domain: "chat", question: "canary" }),
  ).toHaveLength(1);
  await expect(
    store.store(memory("canary-entity", "x", { memoryId: "canary-id", domain: "crm" })),
  ).rejects.toThrow(/canary-id/);
  await store.eraseEntity("canary-entity", "acme");
  await expect(store.eraseEntity("", "acme")).rejects.toMatchObject({ code: "INVALID_INPUT" });
  await meters.shutdown();

  const recorded = spans
    .getFinishedSpans()
    .map(({ name, attributes, status, events }) => ({ name, attributes, status, events }));
  expect(recorded).toMatchObject([
    { name: "casemem.store", attributes: { "casemem.backend": "inmem", "casemem.count": 1 } },
    { name: "casemem.query", attributes: { "casemem.count": 1 } },
    { name: "casemem.store", attributes: { "error.type": "CONFLICT" }, status: { code: 2 } },
    { name: "casemem.eraseEntity", attributes: { "casemem.count": 1 } },
    { name: "casemem.eraseEntity", attributes: { "error.type": "INVALID_INPUT" } },
  ]);
  const { dataPoints } = metrics.getMetrics()[0].scopeMetrics[0].metrics[0];
  expect(dataPoints.map(({ value }) => value.count)).toEqual([1, 1, 1, 1, 1]);
  expect(JSON.stringify([recorded, dataPoints])).not.toContain("canary");
});
