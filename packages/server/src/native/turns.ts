import { agentMemory, type MemoryScope, type RecalledItem, type SaveReceipt } from "@casemem/agents";
import { behindFence, Fence, KINDS, type Place, placeOf, withoutNoise } from "@casemem/agents/internal";
import { decorateStore, LANGUAGES, LIMITS, MemoryError } from "@casemem/core";
import { isWrongTicket } from "@casemem/core/internal";
import { z } from "zod";
import type { Caller } from "../access/caller.js";
import { DEFAULT_DOMAIN, id } from "../keys/key.js";
import { type Method, method } from "./method.js";
import { described, maybeString, strings, time } from "./results.js";

const MOST_EARLIER = 1000;
const MOST_TOOLS = 100;

/** One picture can pass the limit, and is not stored. */
const text = z
  .string()
  .refine(
    (given) => withoutNoise(given, undefined).length <= LIMITS.textBytes,
    `must have at most ${LIMITS.textBytes} characters, apart from embedded files`,
  );
const role = z.enum(["user", "assistant", "tool"]);
const kind = z.enum(KINDS);
const whose = {
  tenantId: id,
  userId: id.optional().describe("Without it, the memory is the thread's own."),
  threadId: id,
  domain: id.optional().describe("Defaults to the key's one domain, or else to chat."),
  acrossThreads: z.boolean().optional().describe("With false, a thread knows only itself."),
};

function placeFor({ key, rights, store }: Caller, request: MemoryScope & { domain?: string }): Place {
  const { tenantId, entityId, caseId } = placeOf(store, request, {});
  const keysOwn = key.domains?.length === 1 ? key.domains[0] : undefined;
  const place = { tenantId, entityId, caseId, domain: request.domain ?? keysOwn ?? DEFAULT_DOMAIN };
  rights.place(place);
  return place;
}

/** The store words its refusal of a ticket for those who call `takeTickets`. */
function inTermsOfTurns(error: unknown): never {
  if (!isWrongTicket(error)) throw error;
  throw new MemoryError(
    "INVALID_INPUT",
    "The turn was not saved: ticket must be the one that recall gave for the same tenantId, userId, threadId and domain.",
  );
}

/** The two steps of an agent's turn. Both are `agentMemory` on the key's store. */
export const TURNS: Record<string, Method> = {
  recall: method({
    summary: "Begin a turn: give the prompt of what is remembered, and the ticket to save the turn with",
    needs: ["read"],
    request: z.strictObject({
      ...whose,
      message: text.describe("What the user has just said."),
      earlier: z
        .array(z.strictObject({ role: role.exclude(["tool"]), text }))
        .max(MOST_EARLIER)
        .optional()
        .describe("The messages before it that the model will see anyway. They are not recalled."),
      topK: z.int().min(1).max(LIMITS.limit).optional(),
      minScore: z.number().optional(),
      kinds: z.array(kind).min(1).max(KINDS.length).optional(),
      maxChars: z.int().min(1).max(LIMITS.textBytes).optional(),
      profile: z.boolean().optional(),
      include: z
        .array(z.strictObject({ entityId: id, domain: id }))
        .max(LIMITS.entityIds)
        .optional()
        .describe("More places to recall from. They must lie within the key."),
      timeZone: id.optional(),
      language: z.enum(LANGUAGES).optional(),
      maskSecrets: z.boolean().optional().describe("Whether the message is masked before it is searched by."),
    }),
    result: z.object({
      systemPrompt: z.string().describe("Empty when nothing is relevant."),
      fragments: z.array(
        described<RecalledItem>({
          text: z.string(),
          source: z.string().describe("The memory's id."),
          createdAt: time,
          score: z.number(),
          role: role.optional(),
          tool: maybeString,
          kind: kind.optional(),
          saidBy: role.optional(),
          changed: z.boolean().optional(),
          sharedBy: maybeString,
        }),
      ),
      ticket: z.string().nullable().describe("Pass it to save. It is null if the store keeps no tickets."),
    }),
    async run({ tenantId, userId, threadId, message, earlier, include, timeZone, ...options }, caller) {
      const scope = { tenantId, userId, threadId };
      const place = placeFor(caller, { ...scope, ...options });
      // The turn may be saved under another key, so one that can only read gets a ticket too.
      const store = decorateStore(caller.store, { takeTickets: caller.storeThatCan("write").takeTickets });
      const memory = agentMemory(store, {
        ...options,
        domain: place.domain,
        maskSecrets: options.maskSecrets ?? caller.maskSecrets,
        // As functions, so that a wrong value is the request's fault and not the server's.
        include: include && (() => include),
        timeZone: () => timeZone,
      });
      const fence = new Fence();
      const recalled = await behindFence(fence, () => memory.recall(scope, message, { earlier }));
      const ticket = fence.handOver(store, place);
      caller.begunTurns.open([place, message], { fence, ticket });
      return { ...recalled, ticket: ticket ?? null };
    },
  }),
  save: method({
    summary: "End a turn: store its messages, unless its user has been erased since it began",
    needs: ["write"],
    request: z.strictObject({
      ...whose,
      user: text,
      assistant: text,
      tools: z
        .array(z.strictObject({ name: id, output: z.string() }))
        .max(MOST_TOOLS)
        .optional()
        .describe("What tools gave on the way to the reply, in order."),
      ticket: id.nullish().describe("What recall gave for this turn."),
    }),
    result: z.array(
      described<SaveReceipt>({
        ok: z.boolean(),
        latencyMs: z.number().optional(),
        error: maybeString,
        memoryIds: strings.optional(),
        erased: z
          .boolean()
          .optional()
          .describe("Nothing was saved, since the user was erased during the turn."),
        restricted: z
          .boolean()
          .optional()
          .describe("Nothing was saved, since the user's memory is restricted."),
      }),
    ),
    async run({ user, assistant, tools, ticket: given, acrossThreads, ...scope }, caller) {
      const { store, maskSecrets } = caller;
      const place = placeFor(caller, scope);
      const known = caller.begunTurns.close([place, user]);
      const { fence = new Fence(), ticket } = given ? { ticket: given } : (known ?? {});
      if (ticket) fence.takeOver(store, place, ticket);
      const memory = agentMemory(store, { domain: place.domain, maskSecrets });
      const receipts = await behindFence(fence, () => memory.save(scope, { user, assistant, tools })).catch(
        inTermsOfTurns,
      );
      const memoryIds = receipts[0]?.memoryIds ?? [];
      if (memoryIds.length > 0) caller.drawFactsOf?.({ place, memoryIds, acrossThreads });
      return receipts;
    },
  }),
};
