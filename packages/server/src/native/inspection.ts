import { type EntitySummary, summarizeEntity } from "@casemem/admin/internal";
import {
  type ExplainRequest,
  explainRecall,
  REASONS,
  type RecallExplanation,
  type Verdict,
} from "@casemem/agents/internal";
import { LIMITS } from "@casemem/core";
import { z } from "zod";
import { type Method, method } from "./method.js";
import * as requests from "./requests.js";
import { count, described, memory, strings, time } from "./results.js";

const { id } = requests;
const counts = {
  cases: count,
  memories: count.describe("The sum of current, superseded and expired."),
  current: count,
  superseded: count,
  expired: count,
  first: time.nullable(),
  last: time.nullable(),
};

/** What is remembered about an entity, and what an agent would recall of it. */
export const INSPECTION: Record<string, Method> = {
  summarizeEntity: method({
    summary: "Count an entity's memories by domain and case, and give the newest that have expired",
    needs: ["read", "list"],
    request: z.strictObject({ tenantId: id, entityId: id }),
    result: described<EntitySummary>({
      ...counts,
      byDomain: z.array(z.object({ domain: z.string(), ...counts })),
      byCase: z.array(z.object({ domain: z.string(), caseId: z.string(), ...counts })).max(1000),
      newestExpired: z.array(memory).max(200),
    }),
    run: (entity, { store }, { signal }) => summarizeEntity(store, entity, signal),
  }),
  explainRecall: method({
    summary: "Recall as an agent would. With a memoryId, say why that memory was recalled or was not",
    needs: ["read"],
    request: z.strictObject({
      tenantId: id,
      entityId: id,
      domain: id,
      question: z.string().min(1).max(LIMITS.questionBytes),
      caseId: id.optional().describe("Only this thread, as with acrossThreads: false."),
      memoryId: id.optional(),
      asOf: requests.time.optional(),
      timeZone: id.optional(),
      topK: z.int().min(1).max(LIMITS.limit).optional(),
      maxChars: z.int().min(1).max(LIMITS.textBytes).optional(),
      profile: z.boolean().optional(),
    } satisfies requests.Fields<ExplainRequest>),
    result: described<RecallExplanation>({
      reading: described<RecallExplanation["reading"]>({
        searched: strings,
        ignored: strings,
        periods: z.array(z.object({ from: time, to: time })),
        lastTime: z.boolean(),
      }),
      hits: z.array(memory),
      prompt: z.string(),
      inPrompt: strings,
      verdict: described<Verdict>({
        reason: z.enum(REASONS),
        detail: z.string(),
        memory: memory.optional(),
      }).optional(),
    }),
    run: (request, { store, language }) => explainRecall(store, request, language),
  }),
};
