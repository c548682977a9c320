import type { ChatMiddleware, ChatMiddlewareConfig, ChatMiddlewareContext, ModelMessage } from "@tanstack/ai";
import type { ChatMessage, MemoryScope, RecallResult, ToolResult } from "./adapter.js";
import { type ChatMemoryOptions, checkChatOptions, resolveScope } from "./chat-options.js";
import { ChatTurn, stepKey } from "./chat-turn.js";
import { WaitingTurns } from "./turns.js";
import { splitAtUser } from "./user-messages.js";

export interface MemoryMiddlewareOptions<Context = unknown> extends ChatMemoryOptions {
  scope: MemoryScope | ((ctx: ChatMiddlewareContext<Context>) => MemoryScope | Promise<MemoryScope>);
}

/** One call of `chat()`. A turn takes several when it waits for an approval or a client's tool. */
interface Run {
  turn: ChatTurn;
  scope: MemoryScope;
  user: string | undefined;
  /** What was added to the system prompts. */
  prompt: string;
  isResumed: boolean;
  isInterrupted?: boolean;
}

/** An adapter written for TanStack may offer the model tools of its own. */
type RecalledWithTools = RecallResult & { tools?: ChatMiddlewareConfig["tools"]; toolGuidance?: string };

type SystemPrompts = ChatMiddlewareConfig["systemPrompts"];

function textOf({ content }: ModelMessage): string {
  if (!Array.isArray(content)) return content ?? "";
  return content.flatMap((part) => (part.type === "text" ? [part.content] : [])).join("\n");
}

function messagesOf(messages: readonly ModelMessage[]): ChatMessage[] {
  return messages.flatMap((message) =>
    message.role === "user" || message.role === "assistant"
      ? { role: message.role, text: textOf(message) }
      : [],
  );
}

/** Some servers take only one system message. A prompt with metadata of its own may be a cache's end. */
function withRecalled(prompts: SystemPrompts, recalled: string): SystemPrompts {
  if (recalled === "") return prompts;
  const own = prompts.at(-1);
  return typeof own === "string" ? prompts.with(-1, `${own}\n\n${recalled}`) : [...prompts, recalled];
}

function withoutRecalled(prompts: SystemPrompts, recalled: string): SystemPrompts {
  if (recalled === "") return prompts;
  return prompts
    .filter((each) => each !== recalled)
    .map((each) => (typeof each === "string" ? each.replace(`\n\n${recalled}`, "") : each));
}

/** As a part of that message, since some servers refuse two in a row from the user. */
function beforeLastMessage(messages: ModelMessage[], recalled: string): ModelMessage[] {
  const last = messages.findLast(({ role }) => role === "user");
  const text = `${recalled}\n\n`;
  return messages.map((message) => {
    if (message !== last) return message;
    const { content } = message;
    return {
      ...message,
      content: Array.isArray(content)
        ? [{ type: "text", content: text }, ...content]
        : text + (content ?? ""),
    };
  });
}

function sinceUser(messages: readonly ModelMessage[]): ModelMessage[] {
  return messages.slice(messages.findLastIndex(({ role }) => role === "user") + 1);
}

/** The tool calls that the model has made since the user's last message. */
function toolCallIdsOf(messages: readonly ModelMessage[]): string[] {
  return sinceUser(messages).flatMap(({ toolCalls }) => toolCalls?.map(({ id }) => id) ?? []);
}

/** What those calls gave. Only a call has its tool's name. */
function resultsOf(messages: readonly ModelMessage[]): ToolResult[] {
  const names = new Map<string | undefined, string>();
  return sinceUser(messages).flatMap((message) => {
    for (const call of message.toolCalls ?? []) names.set(call.id, call.function.name);
    const name = message.role === "tool" ? names.get(message.toolCallId) : undefined;
    return name === undefined ? [] : { name, output: textOf(message) };
  });
}

/** The recent runs, by their thread and id. A subagent may have another middleware than its parent. */
const begun = new WaitingTurns<object>();

/** Whether it is a subagent's run, within a turn that its parent saves. A parent that only routes runs no middleware. */
function isWithinTurn({ subagentRunId, parentRunId, threadId }: ChatMiddlewareContext<unknown>): boolean {
  // A subagent has its parent's thread, to which TanStack may add its name.
  const threads = [threadId, threadId.replace(/:[^:]*$/, "")];
  return subagentRunId !== undefined && threads.some((thread) => begun.has([thread, parentRunId]));
}

/** Middleware for `chat()`: recalls into the system prompts, and saves the turn when the run finishes. */
export function memoryMiddleware<Context = unknown>(
  options: MemoryMiddlewareOptions<Context>,
): ChatMiddleware<Context> {
  checkChatOptions(options);
  // One middleware may serve many runs at once.
  const runs = new WeakMap<object, Run>();
  const waiting = new WaitingTurns<ChatTurn>();

  async function beginRun(ctx: ChatMiddlewareContext<Context>, messages: ModelMessage[]): Promise<void> {
    begun.put([ctx.threadId, ctx.runId], {});
    if (isWithinTurn(ctx)) return;
    const fresh = new ChatTurn(options);
    const scope = await resolveScope(options, options.scope, ctx);
    if (scope === undefined) return;
    const { user } = splitAtUser(messagesOf(messages));
    const calls = toolCallIdsOf(messages);
    const turn = waiting.take(stepKey(options, scope, user, calls)) ?? fresh;
    runs.set(ctx, { turn, scope, user, prompt: "", isResumed: calls.length > 0 });
  }

  return {
    name: "casemem",
    async onConfig(ctx, config) {
      if (ctx.phase === "init") await beginRun(ctx, config.messages);
      const run = runs.get(ctx);
      if (run === undefined) return undefined;
      const chat = messagesOf(config.messages);
      const { user, earlier } = splitAtUser(chat);
      // A later middleware may load the conversation.
      run.user ??= user;
      run.turn.receive(run.scope, chat);
      // Before each model call, so that what an erasure has taken leaves the prompt.
      const memories = await run.turn.recall(run.scope, run.user, earlier, run.isResumed);
      const recalled: RecalledWithTools | undefined = run.turn.recalled;
      const [before, prompt] = [run.prompt, [recalled?.toolGuidance, memories].filter(Boolean).join("\n\n")];
      const added = recalled?.tools?.filter(({ name }) => !config.tools.some((own) => own.name === name));
      const tools = added?.length ? { tools: [...config.tools, ...added] } : undefined;
      if (options.placement === "last-message") {
        // Not into `messages`, which the client and persistence keep. These last for one model call.
        const sent = config.providerMessages ?? config.messages;
        return prompt ? { ...tools, providerMessages: beforeLastMessage(sent, prompt) } : tools;
      }
      if (prompt === before) return tools;
      run.prompt = prompt;
      return { ...tools, systemPrompts: withRecalled(withoutRecalled(config.systemPrompts, before), prompt) };
    },
    onAbort(ctx) {
      const run = runs.get(ctx);
      runs.delete(ctx);
      if (run) ctx.defer(run.turn.stop(run.scope, run.user, run.isResumed));
    },
    onChunk(ctx, chunk) {
      const run = runs.get(ctx);
      if (run && chunk.type === "RUN_FINISHED") run.isInterrupted = chunk.outcome?.type === "interrupt";
    },
    onFinish(ctx, { content }) {
      const run = runs.get(ctx);
      runs.delete(ctx);
      if (run === undefined) return;
      const { turn, scope, user, isResumed } = run;
      if (run.isInterrupted) {
        waiting.put(stepKey(options, scope, user, toolCallIdsOf(ctx.messages)), turn);
        return ctx.defer(turn.pause(scope, user, isResumed));
      }
      // `content` leaves out structured output.
      const assistant = ctx.messages.at(-1)?.structuredOutput?.raw ?? content;
      ctx.defer(turn.save(scope, user, { assistant, results: resultsOf(ctx.messages), isResumed }));
    },
  };
}
