import type { CaseMemoryStore, Memory } from "@casemem/core";
import type { AgentInputItem, ModelInputData, Session } from "@openai/agents-core";
import type { MemoryScope } from "../adapter.js";
import { agentMemory } from "../agent-memory.js";
import { type ChatMemoryOptions, ChatTurn, checkChatOptions, degrading } from "../chat-turn.js";
import { type Place, placeOf, type ScopeOptions } from "../scope.js";
import { scanAll, storeInBatches } from "../stores.js";
import { currentTurn, type Mark, markNow, watchErasures, wipedSince } from "../turns.js";
import { type StoredItem, textOf, toItems, toMemories } from "./transcript.js";

export interface MemorySessionOptions extends Partial<ChatMemoryOptions>, ScopeOptions {
  scope: MemoryScope;
  /** Where the transcript is kept, apart from what is recalled. Defaults to `"transcript"`. */
  transcriptDomain?: string;
}

export interface CaseMemorySession extends Session {
  /** Give this to `run` as `callModelInputFilter`, to add recalled memories to the instructions. */
  readonly recallFilter: (args: { modelData: ModelInputData }) => Promise<ModelInputData>;
}

interface Run {
  turn: ChatTurn;
  began: Mark;
  user: string;
  calledModel?: true;
  /** Begun by a later read of the history, which is either a step of this run or follows its failure. */
  successor?: Run;
}

function lastUserText(items: AgentInputItem[]): string | undefined {
  return items.map((item) => textOf(item, "user")).findLast((text) => text !== undefined);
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
  watchErasures(store);
  const begin = (): Run => ({ turn: new ChatTurn(chat), began: currentTurn() ?? markNow(), user: "" });
  // The runner reads the history as a run starts, and adds the reply as it ends.
  let run: Run | undefined;

  /** The run that the items belong to. Only a new run ends its input with the user's message. */
  function runOf(items: AgentInputItem[]): Run {
    if (run?.successor && textOf(items.at(-1), "user") !== undefined) run = run.successor;
    return run ?? begin();
  }

  function inPlace<T>(work: (where: Omit<Place, "act"> & { domain: string }) => Promise<T>): Promise<T> {
    const { act, ...place } = placeOf(store, scope, options);
    return act(() => work({ ...place, domain }));
  }

  function read(): Promise<StoredItem[]> {
    return inPlace(async (where) => {
      const memories: Memory[] = [];
      for await (const memory of scanAll(store, where)) memories.push(memory);
      return toItems(memories);
    });
  }

  return {
    getSessionId: async () => scope.threadId,

    async getItems(limit) {
      if (run?.calledModel) run.successor = begin();
      else run = begin();
      const items = ((await degrading(chat, { phase: "history", scope }, read)) ?? []).map(
        ({ item }) => item,
      );
      return limit === undefined ? items : items.slice(Math.max(0, items.length - limit));
    },

    async addItems(items) {
      const current = runOf(items);
      current.user = lastUserText(items) ?? current.user;
      const assistant = textOf(items.at(-1), "assistant");
      if (assistant !== undefined) run = undefined;
      const append = () =>
        inPlace(async (where) => {
          if (wipedSince(current.began, store, where)) return;
          await storeInBatches(
            store,
            items.flatMap(toMemories).map((memory) => ({ ...where, ...memory })),
          );
        });
      await Promise.all([
        degrading(chat, { phase: "history", scope }, append),
        assistant !== undefined && current.turn.save(scope, { user: current.user, assistant }),
      ]);
    },

    // These two erase, and an erasure that fails must say so: they reject.
    async popItem() {
      const last = (await read()).at(-1);
      await inPlace((where) =>
        Promise.all((last?.memoryIds ?? []).map((id) => store.eraseById(id, where.entityId, where.tenantId))),
      );
      return last?.item;
    },

    async clearSession() {
      await inPlace((where) => store.erase(where));
      // Compaction clears the session and then adds its summary, which must be kept.
      if (run && !wipedBeyondTranscript(run)) run.began = markNow();
    },

    // Not into the input: the runner would copy that into the transcript, where erasing a memory would miss it.
    async recallFilter({ modelData }) {
      const current = runOf(modelData.input);
      current.calledModel = true;
      const prompt = await current.turn.recall(scope, lastUserText(modelData.input) ?? "");
      return prompt
        ? { ...modelData, instructions: [modelData.instructions, prompt].filter(Boolean).join("\n\n") }
        : modelData;
    },
  };

  function wipedBeyondTranscript({ began }: Run): boolean {
    const { tenantId, entityId } = placeOf(store, scope, options);
    return wipedSince(began, store, { tenantId, entityId, domain });
  }
}
