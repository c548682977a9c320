import type { ChatMiddleware, ChatMiddlewareContext, ModelMessage } from "@tanstack/ai";
import type { MemoryScope } from "./adapter.js";
import { type ChatMemoryOptions, ChatTurn, checkChatOptions, resolveScope, stepKey } from "./chat-turn.js";
import { WaitingTurns } from "./turns.js";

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
  isInterrupted?: boolean;
}

function lastUserText(messages: readonly ModelMessage[]): string | undefined {
  const message = messages.findLast(({ role }) => role === "user");
  if (message === undefined) return undefined;
  const content = message.content ?? "";
  return typeof content === "string"
    ? content
    : content.flatMap((part) => (part.type === "text" ? [part.content] : [])).join("\n");
}

/** The tool calls that the model has made since the user's last message. */
function toolCallIdsOf(messages: readonly ModelMessage[]): string[] {
  const sinceUser = messages.slice(messages.findLastIndex(({ role }) => role === "user") + 1);
  return sinceUser.flatMap(({ toolCalls }) => toolCalls?.map(({ id }) => id) ?? []);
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
    const fresh = new ChatTurn(options);
    const scope = await resolveScope(options, options.scope, ctx);
    if (scope === undefined) return;
    const user = lastUserText(messages);
    const turn = waiting.take(stepKey(options, scope, user, toolCallIdsOf(messages))) ?? fresh;
    runs.set(ctx, { turn, scope, user, prompt: "" });
  }

  return {
    name: "casemem",
    async onConfig(ctx, config) {
      if (ctx.phase === "init") await beginRun(ctx, config.messages);
      const run = runs.get(ctx);
      if (run === undefined) return undefined;
      // A later middleware may load the conversation.
      run.user ??= lastUserText(config.messages);
      // Before each model call, so that what an erasure has taken leaves the prompt.
      const [before, prompt] = [run.prompt, await run.turn.recall(run.scope, run.user)];
      if (prompt === before) return undefined;
      run.prompt = prompt;
      const others = config.systemPrompts.filter((each) => each !== before);
      return { systemPrompts: prompt ? [...others, prompt] : others };
    },
    onChunk(ctx, chunk) {
      const run = runs.get(ctx);
      if (run && chunk.type === "RUN_FINISHED") run.isInterrupted = chunk.outcome?.type === "interrupt";
    },
    onFinish(ctx, { content }) {
      const run = runs.get(ctx);
      runs.delete(ctx);
      if (run === undefined) return;
      const { turn, scope, user } = run;
      if (run.isInterrupted) waiting.put(stepKey(options, scope, user, toolCallIdsOf(ctx.messages)), turn);
      // `content` leaves out structured output.
      else ctx.defer(turn.save(scope, user, ctx.messages.at(-1)?.structuredOutput?.raw ?? content));
    },
  };
}
