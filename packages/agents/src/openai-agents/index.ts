import { hash } from "node:crypto";
import { type CaseMemoryStore, LIMITS, type Memory } from "@casemem/core";
import type {
  AgentInputItem,
  ModelInputData,
  RunContext,
  RunContextAwareSession,
  Session,
  SessionHistoryTransactionAwareSession,
} from "@openai/agents-core";
import type { MemoryScope, ToolResult } from "../adapter.js";
import { agentMemory } from "../agent-memory.js";
import { type ChatMemoryOptions, checkChatOptions, degrading } from "../chat-options.js";
import { ChatTurn } from "../chat-turn.js";
import { Fence } from "../fence.js";
import { placeOf, type ResolvedScope, type ScopeOptions } from "../scope.js";
import { scanAll, unrestricted } from "../stores.js";
import { type StoredItem, toItems, toMemories } from "../transcript.js";
import { currentFence } from "../turns.js";
import { splitAtUser } from "../user-messages.js";
import {
  answersUnseenCall,
  callsOf,
  finalReply,
  isFromUser,
  lastUserText,
  messagesOf,
  resultsOf,
  textOf,
  unansweredText,
} from "./items.js";
import { remainderOf, type Transaction } from "./transaction.js";

export interface MemorySessionOptions extends Partial<ChatMemoryOptions>, ScopeOptions {
  scope: MemoryScope;
  /** Where the transcript is kept, apart from what is recalled. Defaults to `"transcript"`. */
  transcriptDomain?: string;
}

export interface CaseMemorySession extends Session {
  /** Give this to `run` as `callModelInputFilter`, to add recalled memories to what the model sees. */
  readonly recallFilter: (args: { modelData: ModelInputData }) => Promise<ModelInputData>;
}

interface Run {
  turn: ChatTurn;
  /** Guards the transcript. */
  fence: Fence;
  /** The fence that the run had before the session was cleared. */
  beforeClearing?: Fence;
  user?: string;
  /** The tools' results so far, by call. */
  results: Map<unknown, ToolResult>;
  calledModel?: true;
  /** Begun by a later read of the history, which is either a step of this run or follows its failure. */
  successor?: Run;
}

/**
 * A durable `Session` for one thread, serving one run at a time. It also saves each finished turn through
 * `adapter`, which defaults to `agentMemory(store)`, so that other threads can recall it.
 */
export function memorySession(store: CaseMemoryStore, options: MemorySessionOptions): CaseMemorySession {
  const { scope, tenantId, trustScope, transcriptDomain: domain = "transcript" } = options;
  const chat: ChatMemoryOptions = {
    ...options,
    adapter: options.adapter ?? agentMemory(store, { tenantId, trustScope }),
  };
  checkChatOptions(chat);
  const begin = (): Run => ({
    turn: new ChatTurn(chat),
    fence: currentFence() ?? new Fence(),
    results: new Map(),
  });
  // The runner reads the history as a run starts, and adds the reply as it ends.
  let run: Run | undefined;
  // From a removal until the next read, the application is putting history back, which holds no new turn.
  let isRewriting = false;
  // Whether a restriction refused the last items, which are then not there to replace.
  let isRestricted = false;
  // Resumed runs whose transcript was erased while they waited.
  const orphaned = new WeakSet<RunContext>();
  // Hashes of the prompts put into the input. The runner hands them back, and they must stay out of the
  // transcript, where erasing a memory would miss them.
  const injected = new Set<string>();
  const isInjected = (item: AgentInputItem): boolean =>
    injected.size > 0 && injected.has(hash("sha256", textOf(item, "user") ?? ""));

  /** The run that the items belong to. Only a new run ends its input with the user's message. */
  function runOf(items: AgentInputItem[]): Run {
    if (run?.successor && textOf(items.at(-1), "user") !== undefined) run = run.successor;
    return run ?? begin();
  }

  function inPlace<T>(
    work: (where: Omit<ResolvedScope, "act"> & { domain: string }) => Promise<T>,
  ): Promise<T> {
    const { act, ...place } = placeOf(store, scope, options);
    return act(() => work({ ...place, domain }));
  }

  /** The whole transcript, or at least its `last` items. */
  function read(last?: number): Promise<StoredItem<AgentInputItem>[]> {
    return inPlace(async (where) => {
      const { entityId, ...place } = where;
      // An item may take several memories, so this asks for more until enough items are whole.
      for (let limit = (last ?? Infinity) + 1; limit <= LIMITS.limit; limit *= 4) {
        const newest = await store.query({ ...place, entityIds: [entityId], limit });
        const items = toItems<AgentInputItem>(newest.reverse());
        if (items.length >= (last as number) || newest.length < limit) return items;
      }
      const memories: Memory[] = [];
      for await (const memory of scanAll(store, { ...where, ...unrestricted(store) })) memories.push(memory);
      return toItems(memories);
    });
  }

  /** `undefined` if the transcript cannot be read. */
  async function history({ turn, fence }: Run, last?: number): Promise<AgentInputItem[] | undefined> {
    const stored = await degrading(chat, { phase: "history", scope }, async () => {
      await Promise.all([enter(fence), turn.enter(scope)]);
      return read(last);
    });
    return stored?.map(({ item }) => item);
  }

  /** The ticket that has no case outlives `clearSession`, and so tells that from an erasure of the user. */
  function enter(fence: Fence): Promise<void> {
    return inPlace((where) => fence.enter(store, [where, { ...where, caseId: undefined }]));
  }

  function append(current: Run, items: AgentInputItem[], operationId?: string): Promise<void> {
    return inPlace(async (where) => {
      const { fence, beforeClearing } = current;
      if (beforeClearing) {
        const user = { ...where, caseId: undefined };
        if (beforeClearing.isWiped(store, user)) return;
        await enter(fence);
        const ticket = beforeClearing.ticketFor(store, user);
        if (ticket && ticket !== (fence.ticketFor(store, user) ?? ticket)) return;
      }
      const notes = items.flatMap((item) => toMemories(item, operationId ? { operationId } : {}));
      isRestricted = (await fence.write(store, where, notes)) === "restricted";
    });
  }

  function erase(items: StoredItem<AgentInputItem>[]): Promise<void> {
    return inPlace(async ({ entityId, tenantId }) => {
      for (const id of items.flatMap(({ memoryIds }) => memoryIds))
        await store.eraseById(id, entityId, tenantId);
    });
  }

  /** The new items come first: the runner ignores what precedes a compaction, so a failure loses nothing. */
  async function replace(current: Run, items: AgentInputItem[]): Promise<void> {
    const replaced = await read();
    await append(current, items);
    await erase(replaced);
  }

  /** A run that waited for approval may go on in another process, so only the transcript knows of it. */
  async function resume(current: Run, items: AgentInputItem[], context: RunContext): Promise<void> {
    const earlier = await history(current);
    if (earlier && answersUnseenCall(items, earlier)) orphaned.add(context);
    current.user ??= unansweredText(earlier ?? []);
    current.results = new Map([...resultsOf(earlier ?? []), ...current.results]);
    // Without a read or a model call before this, the reply would begin another run.
    run ??= current;
  }

  /** Writes items to the transcript, and saves the turn if they end one. Only the runner gives a context. */
  async function record(
    given: AgentInputItem[],
    write: typeof append,
    context?: RunContext,
    isBlocked = false,
  ): Promise<void> {
    const items = given.filter((item) => !isInjected(item));
    const current = runOf(items);
    const user = lastUserText(items);
    const isResumed = user === undefined;
    const calls = context && !isBlocked ? callsOf(items) : "none";
    // `toolUseBehavior` may end a run on a result. A resumed run also adds its approved results before it goes on.
    const endsOnResult = calls === "answered" && !isResumed;
    const reply = isBlocked ? undefined : (finalReply(items) ?? (endsOnResult ? "" : undefined));
    current.user = user ?? current.user;
    if (!isResumed) current.results.clear();
    if (context && user !== undefined) orphaned.delete(context);
    else if (context && answersUnseenCall(items)) await resume(current, items, context);
    for (const [call, result] of resultsOf(items)) current.results.set(call, result);
    if (reply !== undefined) run = undefined;
    if (context && orphaned.has(context)) return;
    const endsTurn = reply !== undefined && (context || current.calledModel || !isRewriting);
    if (context || endsTurn) current.turn.receive(scope, messagesOf(items));
    // A stream that is stopped, or fails, leaves its input and no output.
    const isStopped = context !== undefined && (isBlocked || items.slice(-1).some(isFromUser));
    const results = [...current.results.values()];
    await Promise.all([
      degrading(chat, { phase: "history", scope }, () => write(current, items)),
      endsTurn && current.turn.save(scope, current.user, { assistant: reply, results, isResumed }),
      isStopped && current.turn.stop(scope, current.user, isResumed),
      calls === "waiting" && current.turn.pause(scope, current.user, isResumed),
    ]);
  }

  /** A transcript that cannot be read or written is reported, as ever. One that does not match is refused. */
  async function transact(transaction: Transaction, context?: RunContext): Promise<void> {
    const stored = isRestricted
      ? undefined
      : await degrading(chat, { phase: "history", scope }, () => read());
    const { missing, outdated } = stored ? remainderOf(transaction, stored) : { missing: [], outdated: [] };
    const write = async (current: Run): Promise<void> => {
      await append(current, missing, transaction.operationId);
      await erase(outdated);
    };
    if (stored && missing.length === 0) await erase(outdated);
    else await record(transaction.wanted, write, context, transaction.expected.length === 0);
  }

  const session: CaseMemorySession & RunContextAwareSession & SessionHistoryTransactionAwareSession = {
    acceptsRunContext: true,
    getSessionId: async () => scope.threadId,

    async getItems(limit) {
      const next = begin();
      if (run?.calledModel) run.successor = next;
      else run = next;
      isRewriting = false;
      const items =
        (await history(next, limit === undefined ? undefined : Math.max(1, Math.ceil(limit)))) ?? [];
      next.user ??= unansweredText(items);
      return limit === undefined ? items : items.slice(Math.max(0, items.length - limit));
    },

    addItems: (items, context?: RunContext) => record(items, append, context),
    replaceHistoryWithCompaction: (items, context?: RunContext) => record(items, replace, context),

    // The runner appends the tool calls of a reply that a guardrail blocked, and replaces them if it passes later.
    applyHistoryTransaction({ operationId, transaction }, context) {
      const [expected, wanted] =
        transaction.type === "append_items"
          ? [[], transaction.items]
          : [transaction.expectedSuffix, transaction.replacement];
      return transact({ operationId, expected, wanted: wanted.filter((item) => !isInjected(item)) }, context);
    },

    // These two erase, and an erasure that fails must say so: they reject.
    async popItem() {
      const last = (await read()).slice(-1);
      await erase(last);
      isRewriting = true;
      return last[0]?.item;
    },

    async clearSession() {
      await inPlace((where) => store.erase(where));
      isRewriting = true;
      // Compaction clears the session and then adds its summary, which must be kept.
      if (!run) return;
      run.beforeClearing ??= run.fence;
      run.fence = new Fence();
    },

    async recallFilter({ modelData }) {
      const { input, instructions } = modelData;
      const current = runOf(input);
      const { user, earlier } = splitAtUser(messagesOf(input));
      // A compaction may drop the message before the runner adds it.
      if (!current.calledModel) current.user = user ?? current.user;
      current.calledModel = true;
      const prompt = await current.turn.recall(scope, user, earlier, callsOf(input) !== "none");
      if (prompt === "") return modelData;
      if (chat.placement !== "last-message")
        return { ...modelData, instructions: [instructions, prompt].filter(Boolean).join("\n\n") };
      injected.add(hash("sha256", prompt));
      const recalled: AgentInputItem = { type: "message", role: "user", content: prompt };
      return { ...modelData, input: input.toSpliced(input.findLastIndex(isFromUser), 0, recalled) };
    },
  };
  return session;
}
