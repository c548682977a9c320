import type {
  HookCallbackMatcher,
  HookInput,
  HookJSONOutput,
  UserPromptSubmitHookInput,
} from "@anthropic-ai/claude-agent-sdk";
import { MemoryError } from "@casemem/core";
import type { MemoryScope, ToolResult } from "../adapter.js";
import { type ChatMemoryOptions, checkChatOptions } from "../chat-options.js";
import { ChatTurn } from "../chat-turn.js";
import { isId } from "../scope.js";
import { asText } from "../text.js";
import { tagged } from "./recalled.js";

export interface MemoryHooksOptions extends Omit<ChatMemoryOptions, "placement"> {
  /** The thread defaults to the SDK's session. */
  scope: Partial<MemoryScope>;
}

export type MemoryHooks = Record<
  "UserPromptSubmit" | "PreToolUse" | "PostToolUse" | "Stop" | "StopFailure" | "Interrupt",
  HookCallbackMatcher[]
>;

/** A session's latest turn. It is kept after its save, since another `Stop` hook may make the agent go on. */
interface Run {
  turn: ChatTurn;
  scope: MemoryScope;
  user: string;
  results: ToolResult[];
  isAnswered: boolean;
  /** With `outputFormat`, the model answers by calling a tool. */
  structured?: string;
}

const isFromUser = ({ source = "sdk" }: UserPromptSubmitHookInput): boolean =>
  source === "sdk" || source === "user";

/** The `hooks` of one `query()`: they recall for each of the user's prompts, and save the turn when it ends. */
export function memoryHooks(options: MemoryHooksOptions): MemoryHooks {
  checkChatOptions(options);
  if (!isId(options.scope?.userId ?? options.scope?.threadId))
    throw new MemoryError("BAD_CONFIG", "scope needs a userId, or a threadId for a chat that has no user.");
  const runs = new Map<string, Run>();

  async function begin({ session_id, prompt }: UserPromptSubmitHookInput): Promise<HookJSONOutput> {
    const scope = { ...options.scope, threadId: options.scope.threadId ?? session_id };
    const [before, turn] = [runs.get(session_id), new ChatTurn(options)];
    runs.set(session_id, { turn, scope, user: prompt, results: [], isAnswered: false });
    // The user may write again before the agent has answered.
    if (before && !before.isAnswered) await before.turn.stop(before.scope, before.user, false);
    const recalled = await turn.recall(scope, prompt, [], false);
    if (recalled === "") return {};
    return { hookSpecificOutput: { hookEventName: "UserPromptSubmit", additionalContext: tagged(recalled) } };
  }

  async function follow(run: Run, input: HookInput): Promise<void> {
    const { turn, scope, user, results } = run;
    switch (input.hook_event_name) {
      case "UserPromptSubmit":
        // A timer or a background task wrote this one, so what follows is no reply to an answered message.
        if (run.isAnswered) runs.delete(input.session_id);
        return;
      case "PreToolUse":
        return turn.pause(scope, user, false);
      case "PostToolUse":
        if (input.tool_name === "StructuredOutput") run.structured = asText(input.tool_input);
        else if (options.tools) results.push({ name: input.tool_name, output: asText(input.tool_response) });
        return;
      case "Stop":
        run.isAnswered = true;
        return turn.save(scope, user, {
          assistant: run.structured ?? input.last_assistant_message ?? "",
          results: results.splice(0),
        });
      case "Interrupt":
        runs.delete(input.session_id);
        return turn.stop(scope, user, false);
      case "StopFailure":
        runs.delete(input.session_id);
    }
  }

  async function hook(input: HookInput): Promise<HookJSONOutput> {
    // A subagent's prompts and tools are no part of the user's conversation.
    if (input.agent_id !== undefined) return {};
    if (input.hook_event_name === "UserPromptSubmit" && isFromUser(input)) return begin(input);
    const run = runs.get(input.session_id);
    if (run) await follow(run, input);
    return {};
  }

  const always = (): HookCallbackMatcher[] => [{ hooks: [hook] }];
  return {
    UserPromptSubmit: always(),
    PreToolUse: always(),
    PostToolUse: always(),
    Stop: always(),
    StopFailure: always(),
    Interrupt: always(),
  };
}
