import type { LanguageModelMiddleware } from "ai";
import type { MemoryScope } from "./adapter.js";
import { type ChatMemoryOptions, ChatTurn, checkChatOptions, resolveScope, stepKey } from "./chat-turn.js";
import { WaitingTurns } from "./turns.js";

type CallOptions = Parameters<NonNullable<LanguageModelMiddleware["wrapGenerate"]>>[0]["params"];

export interface MemoryMiddlewareOptions extends ChatMemoryOptions {
  /** Defaults to each call's `providerOptions.casemem`, which never reaches the provider. */
  scope?: MemoryScope | ((params: CallOptions) => MemoryScope | Promise<MemoryScope>);
}

/** One model call of a turn. */
interface Step {
  params: CallOptions;
  /** The model asked for tools, so the turn goes on in the call that answers them. */
  awaitTools(toolCallIds: string[]): void;
  /** The model failed, and the SDK may try the same call again. */
  awaitRetry(): void;
  finish(reply: string): Promise<void>;
}

/** The SDK doubles its wait from two seconds, so this outlasts eight retries. */
const RETRY_WAIT_MS = 300_000;

function withSystem(params: CallOptions, content: string): CallOptions {
  if (content === "") return params;
  // Some providers take system messages only at the start.
  const at = params.prompt.findIndex(({ role }) => role !== "system");
  return { ...params, prompt: params.prompt.toSpliced(at, 0, { role: "system", content }) };
}

/** The user's last message, and the tool calls that the model made last in answer to it. */
function positionOf({ prompt }: CallOptions): { user?: string; toolCallIds: string[] } {
  let user: string | undefined;
  let toolCallIds: string[] = [];
  for (const { role, content } of prompt) {
    if (role === "user")
      user = content.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");
    if (role === "user" || role === "assistant") toolCallIds = content.flatMap(clientToolCallId);
  }
  return { user, toolCallIds };
}

function clientToolCallId(part: { type: string; toolCallId?: string; providerExecuted?: boolean }): string[] {
  return part.type === "tool-call" && !part.providerExecuted ? [part.toolCallId as string] : [];
}

/** Middleware for `wrapLanguageModel`: one recall and one save a turn, however many tool calls it takes. */
export function memoryMiddleware(options: MemoryMiddlewareOptions): LanguageModelMiddleware {
  checkChatOptions(options);
  // The SDK gives the calls of one turn nothing in common but their content.
  const waiting = new WaitingTurns<ChatTurn>();

  async function beginStep(given: CallOptions): Promise<Step> {
    const { casemem, ...providerOptions } = given.providerOptions ?? {};
    const params = casemem === undefined ? given : { ...given, providerOptions };
    const fresh = new ChatTurn(options);
    const scope = await resolveScope(options, options.scope ?? (casemem as MemoryScope | undefined), given);
    if (scope === undefined) return { params, awaitTools() {}, awaitRetry() {}, async finish() {} };
    const { user, toolCallIds } = positionOf(params);
    const key = (ids: string[]) => stepKey(options, scope, user, ids);
    const turn = waiting.take(key(toolCallIds)) ?? fresh;
    return {
      params: withSystem(params, await turn.recall(scope, user)),
      awaitTools: (ids) => waiting.put(key(ids), turn),
      awaitRetry: () => waiting.put(key(toolCallIds), turn, RETRY_WAIT_MS),
      finish: (assistant) => turn.save(scope, user, assistant),
    };
  }

  async function callModel<T>(step: Step, call: (params: CallOptions) => PromiseLike<T>): Promise<T> {
    try {
      return await call(step.params);
    } catch (error) {
      if ((error as { isRetryable?: boolean } | undefined)?.isRetryable) step.awaitRetry();
      throw error;
    }
  }

  return {
    specificationVersion: "v3",
    async wrapGenerate({ params, model }) {
      const step = await beginStep(params);
      const result = await callModel(step, (sent) => model.doGenerate(sent));
      const toolCallIds = result.content.flatMap(clientToolCallId);
      if (toolCallIds.length > 0) step.awaitTools(toolCallIds);
      else if (isFinal(result.finishReason.unified)) {
        await step.finish(result.content.map((part) => (part.type === "text" ? part.text : "")).join(""));
      }
      return result;
    },
    async wrapStream({ params, model }) {
      const step = await beginStep(params);
      const result = await callModel(step, (sent) => model.doStream(sent));
      const toolCallIds: string[] = [];
      let [reply, finished, failed] = ["", false, false];
      const stream = result.stream.pipeThrough(
        new TransformStream({
          transform(part, controller) {
            toolCallIds.push(...clientToolCallId(part));
            if (part.type === "text-delta") reply += part.delta;
            else if (part.type === "error") failed = true;
            else if (part.type === "finish" && toolCallIds.length > 0) step.awaitTools(toolCallIds);
            else if (part.type === "finish") finished = isFinal(part.finishReason.unified);
            controller.enqueue(part);
          },
          async flush() {
            if (finished && !failed && !params.abortSignal?.aborted) await step.finish(reply);
          },
        }),
      );
      return { ...result, stream };
    },
  };
}

function isFinal(finishReason: string): boolean {
  return finishReason !== "error" && finishReason !== "tool-calls";
}
