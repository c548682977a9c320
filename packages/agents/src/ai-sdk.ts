import type { LanguageModelMiddleware } from "ai";
import type { ChatMessage, MemoryScope, ToolResult } from "./adapter.js";
import { type ChatMemoryOptions, checkChatOptions, resolveScope } from "./chat-options.js";
import { ChatTurn, stepKey } from "./chat-turn.js";
import { withRecalled } from "./model-prompt.js";
import { asText } from "./text.js";
import { WaitingTurns } from "./turns.js";
import { splitAtUser } from "./user-messages.js";

type CallOptions = Parameters<NonNullable<LanguageModelMiddleware["wrapGenerate"]>>[0]["params"];

export interface MemoryMiddlewareOptions extends ChatMemoryOptions {
  /** Defaults to each call's `providerOptions.casemem`, which never reaches the provider. */
  scope?: MemoryScope | ((params: CallOptions) => MemoryScope | Promise<MemoryScope>);
}

type Streamed = Awaited<ReturnType<NonNullable<LanguageModelMiddleware["wrapStream"]>>>["stream"];
type StreamPart = Streamed extends ReadableStream<infer Part> ? Part : never;
type Prompt = CallOptions["prompt"];
type ToolOutput = Extract<
  Extract<Prompt[number], { role: "tool" }>["content"][number],
  { type: "tool-result" }
>["output"];

/** One model call of a turn. */
interface Step {
  params: CallOptions;
  /** The model asked for tools, so the turn goes on in the call that answers them, unless `stopWhen` ends it. */
  awaitTools(toolCallIds: string[]): Promise<void>;
  /** The model failed, and the SDK may try the same call again. */
  fail(isRetryable?: boolean): void;
  /** The reader gave up on the reply. */
  stop(): Promise<void>;
  /** `results` are those of the tools that the provider ran in this call. */
  finish(reply: string, results: ToolResult[]): Promise<void>;
}

/** The SDK doubles its wait from two seconds, so this outlasts eight retries. */
const RETRY_WAIT_MS = 300_000;

function messagesOf(prompt: Prompt): ChatMessage[] {
  return prompt.flatMap(({ role, content }) => {
    if (role !== "user" && role !== "assistant") return [];
    const texts = content.flatMap((part) => (part.type === "text" ? [part.text] : []));
    return { role, text: texts.join(role === "user" ? "\n" : "") };
  });
}

/** The tool calls that the model made last in answer to the user's last message. */
function toolCallIdsOf(prompt: Prompt): string[] {
  const last = prompt.findLast((message) => message.role === "user" || message.role === "assistant");
  return last?.content.flatMap(clientToolCallId) ?? [];
}

function clientToolCallId(part: { type: string; toolCallId?: string; providerExecuted?: boolean }): string[] {
  return part.type === "tool-call" && !part.providerExecuted ? [part.toolCallId as string] : [];
}

function textOfOutput(output: ToolOutput): string {
  if (output.type !== "content") return "value" in output ? asText(output.value) : "";
  return output.value.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");
}

/** What tools have given since the user's last message. */
function resultsOf(prompt: Prompt): ToolResult[] {
  return prompt.slice(prompt.findLastIndex(({ role }) => role === "user") + 1).flatMap((message) => {
    if (message.role !== "tool" && message.role !== "assistant") return [];
    return message.content.flatMap((part) =>
      part.type === "tool-result" ? { name: part.toolName, output: textOfOutput(part.output) } : [],
    );
  });
}

function providersResult(part: {
  type: string;
  toolName?: string;
  result?: unknown;
  preliminary?: boolean;
}): ToolResult[] {
  const isResult = part.type === "tool-result" && !part.preliminary;
  return isResult ? [{ name: part.toolName as string, output: asText(part.result) }] : [];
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
    if (scope === undefined)
      return { params, async awaitTools() {}, fail() {}, async stop() {}, async finish() {} };
    const chat = messagesOf(params.prompt);
    const { user, earlier } = splitAtUser(chat);
    const key = (ids: string[]) => stepKey(options, scope, user, ids);
    const ownKey = key(toolCallIdsOf(params.prompt));
    const turn = waiting.take(ownKey) ?? fresh;
    turn.receive(scope, chat);
    const isResumed = params.prompt.at(-1)?.role !== "user";
    const recalled = await turn.recall(scope, user, earlier, isResumed);
    const stop = () => turn.stop(scope, user, isResumed);
    turn.stopOnAbort(params.abortSignal, stop);
    return {
      params: recalled
        ? { ...params, prompt: withRecalled(params.prompt, recalled, options.placement) }
        : params,
      awaitTools(ids) {
        waiting.put(key(ids), turn);
        return turn.pause(scope, user, isResumed);
      },
      fail(isRetryable) {
        turn.ignoreAbort();
        if (isRetryable) waiting.put(ownKey, turn, RETRY_WAIT_MS);
      },
      stop,
      finish(assistant, latest) {
        const results = options.tools ? [...resultsOf(params.prompt), ...latest] : [];
        return turn.save(scope, user, { assistant, results, isResumed });
      },
    };
  }

  async function callModel<T>(step: Step, call: (params: CallOptions) => PromiseLike<T>): Promise<T> {
    try {
      return await call(step.params);
    } catch (error) {
      step.fail((error as { isRetryable?: boolean } | undefined)?.isRetryable);
      throw error;
    }
  }

  return {
    specificationVersion: "v3",
    async wrapGenerate({ params, model }) {
      const step = await beginStep(params);
      const result = await callModel(step, (sent) => model.doGenerate(sent));
      const toolCallIds = result.content.flatMap(clientToolCallId);
      if (toolCallIds.length > 0) await step.awaitTools(toolCallIds);
      else if (isFinal(result.finishReason.unified)) {
        const reply = result.content.map((part) => (part.type === "text" ? part.text : "")).join("");
        await step.finish(reply, result.content.flatMap(providersResult));
      } else step.fail();
      return result;
    },
    async wrapStream({ params, model }) {
      const step = await beginStep(params);
      const result = await callModel(step, (sent) => model.doStream(sent));
      return { ...result, stream: watched(result.stream, step) };
    },
  };
}

/** Passes the stream on, and tells the step how it ended. */
function watched(stream: ReadableStream<StreamPart>, step: Step): ReadableStream<StreamPart> {
  const reader = stream.getReader();
  const toolCallIds: string[] = [];
  const results: ToolResult[] = [];
  let [reply, finished, failed, cancelled] = ["", false, false, false];
  return new ReadableStream({
    async pull(controller) {
      const { done, value: part } = await reader.read().catch((error) => {
        step.fail();
        throw error;
      });
      if (cancelled) return;
      if (done) {
        if (finished && !failed && !step.params.abortSignal?.aborted) await step.finish(reply, results);
        else if (failed || toolCallIds.length === 0) step.fail();
        return controller.close();
      }
      toolCallIds.push(...clientToolCallId(part));
      results.push(...providersResult(part));
      if (part.type === "text-delta") reply += part.delta;
      else if (part.type === "error") failed = true;
      else if (part.type === "finish" && toolCallIds.length > 0) await step.awaitTools(toolCallIds);
      else if (part.type === "finish") finished = isFinal(part.finishReason.unified);
      if (!cancelled) controller.enqueue(part);
    },
    async cancel(reason) {
      cancelled = true;
      await Promise.all([reader.cancel(reason), failed ? step.fail() : step.stop()]);
    },
  });
}

function isFinal(finishReason: string): boolean {
  return finishReason !== "error" && finishReason !== "tool-calls";
}
