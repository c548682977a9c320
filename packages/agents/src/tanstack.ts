import type { ChatMiddleware, ChatMiddlewareContext, ModelMessage } from "@tanstack/ai";
import type { MemoryScope } from "./adapter.js";
import { type ChatMemoryOptions, ChatTurn, checkChatOptions, resolveScope } from "./chat-turn.js";

export interface MemoryMiddlewareOptions<Context = unknown> extends ChatMemoryOptions {
  scope: MemoryScope | ((ctx: ChatMiddlewareContext<Context>) => MemoryScope | Promise<MemoryScope>);
}

function lastUserText(messages: readonly ModelMessage[]): string {
  const content = messages.findLast(({ role }) => role === "user")?.content ?? "";
  return typeof content === "string"
    ? content
    : content.flatMap((part) => (part.type === "text" ? [part.content] : [])).join("\n");
}

/** Middleware for `chat()`: recalls into the system prompts, and saves the turn when the run finishes. */
export function memoryMiddleware<Context = unknown>(
  options: MemoryMiddlewareOptions<Context>,
): ChatMiddleware<Context> {
  checkChatOptions(options);
  // One middleware may serve many runs at once.
  const runs = new WeakMap<object, { turn: ChatTurn; scope: MemoryScope; user: string }>();
  return {
    name: "casemem",
    async onConfig(ctx, config) {
      if (ctx.phase !== "init") return undefined;
      const turn = new ChatTurn(options);
      const scope = await resolveScope(options, options.scope, ctx);
      if (scope === undefined) return undefined;
      const user = lastUserText(config.messages);
      runs.set(ctx, { turn, scope, user });
      const prompt = await turn.recall(scope, user);
      return prompt ? { systemPrompts: [...config.systemPrompts, prompt] } : undefined;
    },
    onFinish(ctx, { content }) {
      const run = runs.get(ctx);
      runs.delete(ctx);
      if (run) ctx.defer(run.turn.save(run.scope, { user: run.user, assistant: content }));
    },
  };
}
