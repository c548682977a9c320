import { MemoryError } from "@casemem/core";
import type { MastraDBMessage, MessageList } from "@mastra/core/agent";
import type { Processor } from "@mastra/core/processors";
import type { RequestContext } from "@mastra/core/request-context";
import type { ChatMessage, MemoryScope } from "./adapter.js";
import { type ChatMemoryOptions, checkChatOptions, report, resolveScope } from "./chat-options.js";
import { ChatTurn, stepKey } from "./chat-turn.js";
import { answerIn, callsOf, chatOf, isFromUser, replyIn, resultsOf, splitAtTurn } from "./mastra-messages.js";
import {
  isSupervised,
  looksDelegated,
  type MastraCall,
  markAsSupervisor,
  memoryConfigOf,
} from "./mastra-subagents.js";
import { withRecalled } from "./model-prompt.js";
import { WaitingTurns } from "./turns.js";
import { splitAtUser } from "./user-messages.js";

export type { MastraCall };

export interface MemoryProcessorOptions extends ChatMemoryOptions {
  /** Defaults to the call's thread, with its resource as the user. */
  scope?: MemoryScope | ((call: MastraCall) => MemoryScope | Promise<MemoryScope>);
}

export type MemoryProcessor = Processor<"casemem"> &
  Required<Pick<Processor, "processLLMRequest" | "processOutputStep" | "processOutputResult">>;

/** What Mastra gives to each of those three methods. `state` is one object for a whole run. */
interface Step {
  agent?: { id: string; name: string };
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

const isReadOnly = ({ requestContext }: Step): boolean => memoryConfigOf(requestContext).readOnly === true;

const ON_SUBAGENT_ALONE =
  "This call has the ids of a subagent, which erasing the user would miss, so it has no memory. Give the processor to the supervisor.";

/** A processor for an agent's `inputProcessors`, where it recalls, and its `outputProcessors`, where it saves. */
export function memoryProcessor(options: MemoryProcessorOptions): MemoryProcessor {
  checkChatOptions(options);
  // `undefined` for a subagent's run, and for one that has no scope, which is then reported once.
  const runs = new WeakMap<object, Run | undefined>();
  const waiting = new WaitingTurns<ChatTurn>();

  function keyOf(scope: MemoryScope, step: Step): unknown[] {
    const ids = callsOf(answerIn(messagesIn(step))).map(({ toolCallId }) => toolCallId);
    return stepKey(options, scope, splitAtUser(chatOf(messagesIn(step))).user, ids);
  }

  async function beginRun(step: Step): Promise<Run | undefined> {
    const fresh = new ChatTurn(options);
    const call = callOf(step);
    if (isSupervised(call)) return undefined;
    if (looksDelegated(call, step.agent)) {
      report(options, new MemoryError("BAD_CONFIG", ON_SUBAGENT_ALONE), { phase: "scope" });
      return undefined;
    }
    markAsSupervisor(call);
    const ofCall = call.threadId ? { threadId: call.threadId, userId: call.resourceId } : undefined;
    const scope = await resolveScope(options, options.scope ?? ofCall, call);
    if (scope === undefined) return undefined;
    const given = step.messageList?.get.input.db() ?? [];
    const { user, earlier } = splitAtTurn(messagesIn(step), given);
    const turn = waiting.take(keyOf(scope, step)) ?? fresh;
    turn.receive(scope, chatOf(given));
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
