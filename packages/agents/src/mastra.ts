import type { MastraDBMessage, MessageList } from "@mastra/core/agent";
import type { Processor } from "@mastra/core/processors";
import type { RequestContext } from "@mastra/core/request-context";
import type { ChatMessage, MemoryScope, ToolResult } from "./adapter.js";
import {
  type ChatMemoryOptions,
  ChatTurn,
  checkChatOptions,
  resolveScope,
  splitAtUser,
  stepKey,
} from "./chat-turn.js";
import { withRecalled } from "./model-prompt.js";
import { asText } from "./text.js";
import { WaitingTurns } from "./turns.js";

/** Whom Mastra says that a call is for. Ids that the server has put in the request context win over the call's own. */
export interface MastraCall {
  threadId?: string;
  resourceId?: string;
  requestContext?: RequestContext;
}

export interface MemoryProcessorOptions extends ChatMemoryOptions {
  /** Defaults to the call's thread, with its resource as the user. */
  scope?: MemoryScope | ((call: MastraCall) => MemoryScope | Promise<MemoryScope>);
}

export type MemoryProcessor = Processor<"casemem"> &
  Required<Pick<Processor, "processLLMRequest" | "processOutputStep" | "processOutputResult">>;

/** What Mastra gives to each of those three methods. `state` is one object for a whole run. */
interface Step {
  state: object;
  messageList?: MessageList;
  requestContext?: RequestContext;
}

/** One call of `generate` or `stream`. A turn takes several when it waits for an approval or a client's tool. */
interface Run {
  turn: ChatTurn;
  scope: MemoryScope;
  user: string | undefined;
  earlier: ChatMessage[];
  isResumed: boolean;
}

type Part = MastraDBMessage["content"]["parts"][number];

const messagesIn = ({ messageList }: Step): MastraDBMessage[] => messageList?.get.all.db() ?? [];

/** A signal is Mastra's own reminder, unless it carries a message that the user sent to a running agent. */
function isFromUser({ role, content }: MastraDBMessage): boolean {
  const { type } = (content.metadata?.signal ?? {}) as { type?: string };
  return role === "user" || (role === "signal" && (type === "user" || type === "user-message"));
}

const textOf = (parts: Part[]): string =>
  parts.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");

function chatOf(messages: MastraDBMessage[]): ChatMessage[] {
  return messages.flatMap((message): ChatMessage[] => {
    const text = textOf(message.content.parts);
    if (isFromUser(message)) return [{ role: "user", text }];
    return message.role === "assistant" ? [{ role: "assistant", text }] : [];
  });
}

/** All that the agent has said and done since the user's last message. */
function answerIn(messages: MastraDBMessage[]): Part[] {
  return messages
    .slice(messages.findLastIndex(isFromUser) + 1)
    .flatMap(({ role, content }) => (role === "assistant" ? content.parts : []));
}

const callsOf = (answer: Part[]) =>
  answer.flatMap((part) => (part.type === "tool-invocation" ? [part.toolInvocation] : []));

const hasCalledTools = (step: Step): boolean => callsOf(answerIn(messagesIn(step))).length > 0;

function resultsOf(answer: Part[]): ToolResult[] {
  return callsOf(answer).flatMap((call) =>
    call.state === "result" ? { name: call.toolName, output: asText(call.result) } : [],
  );
}

function callOf(step: Step): MastraCall {
  const { requestContext } = step;
  const message = messagesIn(step).findLast(isFromUser);
  const fromServer = (key: string) => requestContext?.get(key) as string | undefined;
  return {
    threadId: fromServer("mastra__threadId") ?? message?.threadId,
    resourceId: fromServer("mastra__resourceId") ?? message?.resourceId,
    requestContext,
  };
}

/** A processor for an agent's `inputProcessors`, where it recalls, and its `outputProcessors`, where it saves. */
export function memoryProcessor(options: MemoryProcessorOptions): MemoryProcessor {
  checkChatOptions(options);
  // `undefined` for a run that has no scope, which is then reported once.
  const runs = new WeakMap<object, Run | undefined>();
  const waiting = new WaitingTurns<ChatTurn>();

  function keyOf(scope: MemoryScope, user: string | undefined, step: Step): unknown[] {
    const ids = callsOf(answerIn(messagesIn(step))).map(({ toolCallId }) => toolCallId);
    return stepKey(options, scope, user, ids);
  }

  async function beginRun(step: Step): Promise<Run | undefined> {
    const fresh = new ChatTurn(options);
    const call = callOf(step);
    const ofCall = call.threadId ? { threadId: call.threadId, userId: call.resourceId } : undefined;
    const scope = await resolveScope(options, options.scope ?? ofCall, call);
    if (scope === undefined) return undefined;
    const { user, earlier } = splitAtUser(chatOf(messagesIn(step)));
    const turn = waiting.take(keyOf(scope, user, step)) ?? fresh;
    return { turn, scope, user, earlier, isResumed: hasCalledTools(step) };
  }

  async function runOf(step: Step): Promise<Run | undefined> {
    if (!runs.has(step.state)) runs.set(step.state, await beginRun(step));
    return runs.get(step.state);
  }

  return {
    id: "casemem",

    // What this adds goes to the model alone. Mastra would keep a system message in the snapshot of a suspended run.
    async processLLMRequest(step) {
      const run = await runOf(step);
      if (run === undefined) return undefined;
      // The tools have answered within this run, so no other will take the turn up.
      waiting.take(keyOf(run.scope, run.user, step));
      const recalled = await run.turn.recall(run.scope, run.user, run.earlier, hasCalledTools(step));
      return recalled ? { prompt: withRecalled(step.prompt, recalled, options.placement) } : undefined;
    },

    async processOutputStep(step) {
      const run = await runOf(step);
      if (run && step.toolCalls?.length) {
        waiting.put(keyOf(run.scope, run.user, step), run.turn);
        await run.turn.pause(run.scope, run.user, run.isResumed);
      }
      return step.messageList;
    },

    async processOutputResult(step) {
      const run = await runOf(step);
      const { finishReason } = step.result;
      if (run === undefined || finishReason === "error") return step.messageList;
      const { turn, scope, user, isResumed } = run;
      const answer = answerIn(messagesIn(step));
      if (finishReason === "aborted") await turn.stop(scope, user, isResumed);
      else if (!callsOf(answer).some(({ state }) => state === "call")) {
        // Not `result.text`, which joins every step, and lacks what earlier processors have changed.
        const assistant = textOf(
          answer.slice(answer.findLastIndex(({ type }) => type === "tool-invocation") + 1),
        );
        await turn.save(scope, user, { assistant, results: resultsOf(answer), isResumed });
      }
      return step.messageList;
    },
  };
}
