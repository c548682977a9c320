import type { MastraDBMessage, MessageList } from "@mastra/core/agent";
import type { Processor } from "@mastra/core/processors";
import type { RequestContext } from "@mastra/core/request-context";
import type { ChatMessage, MemoryScope } from "./adapter.js";
import { type ChatMemoryOptions, ChatTurn, checkChatOptions, resolveScope, stepKey } from "./chat-turn.js";
import { answerIn, callsOf, isFromUser, replyIn, resultsOf, splitAtTurn } from "./mastra-messages.js";
import { withRecalled } from "./model-prompt.js";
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

const messagesIn = ({ messageList }: Step): MastraDBMessage[] => messageList?.get.all.db() ?? [];

const hasCalledTools = (step: Step): boolean => callsOf(answerIn(messagesIn(step))).length > 0;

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

/** Mastra copies a run's request context to its subagents, so the run leaves its ids there. */
const SUPERVISOR = "casemem.supervisor";

/**
 * A subagent gets ids that extend its supervisor's, such as "alice-researcher". Erasing the user would miss what was
 * saved under those, and its prompt is a model's words, not the user's.
 */
function isSubagent({ threadId, resourceId, requestContext }: MastraCall): boolean {
  const above = requestContext?.get(SUPERVISOR) as MastraCall | undefined;
  return Boolean(
    above && threadId?.startsWith(`${above.threadId}-`) && resourceId?.startsWith(`${above.resourceId}-`),
  );
}

function isReadOnly({ requestContext }: Step): boolean {
  const memory = requestContext?.get("MastraMemory") as { memoryConfig?: { readOnly?: boolean } } | undefined;
  return memory?.memoryConfig?.readOnly === true;
}

/** A processor for an agent's `inputProcessors`, where it recalls, and its `outputProcessors`, where it saves. */
export function memoryProcessor(options: MemoryProcessorOptions): MemoryProcessor {
  checkChatOptions(options);
  // `undefined` for a subagent's run, and for one that has no scope, which is then reported once.
  const runs = new WeakMap<object, Run | undefined>();
  const waiting = new WaitingTurns<ChatTurn>();

  function keyOf(scope: MemoryScope, step: Step): unknown[] {
    const ids = callsOf(answerIn(messagesIn(step))).map(({ toolCallId }) => toolCallId);
    // The last message alone, since a resumed run may no longer tell which others came with it.
    return stepKey(options, scope, splitAtTurn(messagesIn(step), []).user, ids);
  }

  async function beginRun(step: Step): Promise<Run | undefined> {
    const fresh = new ChatTurn(options);
    const call = callOf(step);
    if (isSubagent(call)) return undefined;
    call.requestContext?.set(SUPERVISOR, { threadId: call.threadId, resourceId: call.resourceId });
    const ofCall = call.threadId ? { threadId: call.threadId, userId: call.resourceId } : undefined;
    const scope = await resolveScope(options, options.scope ?? ofCall, call);
    if (scope === undefined) return undefined;
    const { user, earlier } = splitAtTurn(messagesIn(step), step.messageList?.get.input.db() ?? []);
    const turn = waiting.take(keyOf(scope, step)) ?? fresh;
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
      waiting.take(keyOf(run.scope, step));
      const recalled = await run.turn.recall(run.scope, run.user, run.earlier, hasCalledTools(step));
      return recalled ? { prompt: withRecalled(step.prompt, recalled, options.placement) } : undefined;
    },

    async processOutputStep(step) {
      const run = await runOf(step);
      if (run && step.toolCalls?.length && !isReadOnly(step)) {
        waiting.put(keyOf(run.scope, step), run.turn);
        await run.turn.pause(run.scope, run.user, run.isResumed);
      }
      return step.messageList;
    },

    async processOutputResult(step) {
      const run = await runOf(step);
      const { finishReason } = step.result;
      if (run === undefined || finishReason === "error" || isReadOnly(step)) return step.messageList;
      const { turn, scope, user, isResumed } = run;
      const answer = answerIn(messagesIn(step));
      if (finishReason === "aborted") await turn.stop(scope, user, isResumed);
      else if (!callsOf(answer).some(({ state }) => state === "call"))
        await turn.save(scope, user, { assistant: replyIn(answer), results: resultsOf(answer), isResumed });
      return step.messageList;
    },
  };
}
