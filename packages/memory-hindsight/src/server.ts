import { type Finding, MemoryError } from "@casemem/core";
import type { ServiceClient } from "@casemem/core/service";
import { z } from "zod";

const VERSION = z.object({ features: z.object({ llm_trace: z.boolean().optional() }) });
const CONFIG = z.object({
  config: z.object({
    retain_extraction_mode: z.string(),
    enable_observations: z.unknown().optional(),
    store_document_text: z.unknown().optional(),
    audit_log_enabled: z.unknown().optional(),
  }),
});

export const INDEX_PER_BANK: Finding = {
  severity: "warning",
  problem:
    "By default Hindsight adds three indexes to one table for each entity, which slows every call. It does not report whether that is switched off.",
  remedy: "Check that the server runs with HINDSIGHT_API_VECTOR_INDEX_MIN_ROWS=10000.",
};
export const TRACES_KEEP_TEXT: Finding = {
  severity: "error",
  problem:
    "Hindsight traces its model calls, which would keep text that no erasure reaches, so writes are refused.",
  remedy: "Start it with HINDSIGHT_API_LLM_TRACE_ENABLED=false.",
};

/** Servers before 1.0 lack this route, and trace only the language model, which never sees our text. */
export async function tracesText(client: ServiceClient): Promise<boolean> {
  const version = await client.callUnless([404], {
    method: "GET",
    path: "/v1/version",
    reply: VERSION.validate,
  });
  return version !== 404 && version.features.llm_trace === true;
}

/** Before every write, since the settings go with the bank and any process may have erased it. */
export async function prepareBank(client: ServiceClient, bankPath: string): Promise<void> {
  if (await tracesText(client)) {
    throw new MemoryError("BAD_CONFIG", `${TRACES_KEEP_TEXT.problem} ${TRACES_KEEP_TEXT.remedy}`);
  }
  const { config } = await client.call({
    method: "PATCH",
    path: `${bankPath}/config`,
    body: { updates: { retain_extraction_mode: "chunks", enable_observations: false } },
    reply: CONFIG.validate,
  });
  if (
    config.retain_extraction_mode !== "chunks" ||
    config.enable_observations ||
    config.store_document_text === false
  ) {
    throw new MemoryError(
      "BAD_CONFIG",
      "Hindsight would not keep the text as it is. Allow bank settings and store_document_text on the server.",
    );
  }
  if (config.audit_log_enabled) {
    throw new MemoryError(
      "BAD_CONFIG",
      "Hindsight's audit log is on, and would keep text that no erasure reaches. Turn it off.",
    );
  }
}
