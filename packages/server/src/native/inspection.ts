import { countErasure } from "@casemem/admin";
import {
  type EntitySummary,
  type ErasurePreview,
  previewErasure,
  summarizeEntity,
} from "@casemem/admin/internal";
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
const question = z.string().min(1).max(LIMITS.questionBytes);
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
    summary:
      "Count an entity's memories by domain and case, and give the newest that have expired or are restricted",
    needs: ["read", "list"],
    request: z.strictObject({
      tenantId: id,
      entityId: id,
      domain: id.optional(),
      caseId: id.optional(),
      question: question.optional().describe("Lists only the memories that share a term with it."),
    }),
    result: described<EntitySummary>({
      ...counts,
      byDomain: z.array(z.object({ domain: z.string(), ...counts })),
      byCase: z.array(z.object({ domain: z.string(), caseId: z.string(), ...counts })).max(1000),
      newestExpired: z.array(memory).max(200),
      restricted: count,
      newestRestricted: z.array(memory).max(200),
    }),
    async run(request, { store, storeThatCan, rights, language }, { signal }) {
      if (request.question !== undefined) rights.need("read");
      const { tenantId, entityId } = request;
      // The reply names no hold, so the key need not be one that may list them.
      const holds = store.capabilities.has("restriction")
        ? await storeThatCan("list").listHolds({ tenantId, entityId })
        : [];
      return summarizeEntity(store, request, { holds, signal, language });
    },
  }),
  previewErasure: method({
    summary:
      "Show what erasing one memory or fact would remove, and the sources that would stay. It also needs read or list",
    needs: ["forget"],
    request: z.discriminatedUnion("kind", [
      z.strictObject({ kind: z.literal("eraseById"), tenantId: id, entityId: id, memoryId: id }),
      z.strictObject({ kind: z.literal("eraseFact"), tenantId: id, entityId: id, domain: id, factId: id }),
    ]),
    result: described<ErasurePreview>({ count, memories: z.array(memory).max(50), sources: z.array(memory) }),
    async run(erasure, { store, rights }) {
      // It is refused where the erasure would be, as under a hold.
      await countErasure(store, erasure).catch((error) => rights.rethrow(error));
      return previewErasure(store, erasure);
    },
  }),
  explainRecall: method({
    summary: "Recall as an agent would. With a memoryId, say why that memory was recalled or was not",
    needs: ["read"],
    request: z.strictObject({
      tenantId: id,
      entityId: id,
      domain: id,
      question,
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
