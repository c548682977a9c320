import { warn } from "../terminal.js";
import type { Tracing } from "./otlp.js";

/** A blank setting counts as unset, as OpenTelemetry specifies. */
const setting = (name: string): string | undefined => process.env[`OTEL_${name}`]?.trim() || undefined;

/** Starts tracing if the `OTEL_` settings ask for it. Otherwise none of its code is loaded. */
export async function tracingFromSettings(): Promise<Tracing | undefined> {
  const endpoint = setting("EXPORTER_OTLP_TRACES_ENDPOINT") ?? setting("EXPORTER_OTLP_ENDPOINT");
  const exporters = setting("TRACES_EXPORTER") ?? (endpoint ? "otlp" : "none");
  if (exporters === "none" || setting("SDK_DISABLED")?.toLowerCase() === "true") return undefined;
  const protocol =
    setting("EXPORTER_OTLP_TRACES_PROTOCOL") ?? setting("EXPORTER_OTLP_PROTOCOL") ?? "http/protobuf";
  const isOtlp = exporters.split(",").some((name) => name.trim() === "otlp");
  if (isOtlp && (protocol === "http/protobuf" || protocol === "http/json"))
    return (await import("./otlp.js")).startTracing(protocol);
  // A platform may set these for all its programs, so they do not keep the server from starting.
  warn(
    "No traces are sent. OTEL_TRACES_EXPORTER must be otlp, and OTEL_EXPORTER_OTLP_PROTOCOL http/protobuf or http/json.",
  );
  return undefined;
}
