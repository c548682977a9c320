import {
  type CaseMemoryStore,
  isMemoryError,
  type JsonValue,
  LIMITS,
  type Memory,
  MemoryError,
  redactError,
} from "@casemem/core";
import type {
  MemoryAdapter,
  MemoryKind,
  MemoryScope,
  MemoryTurn,
  RecalledItem,
  RecallResult,
  SaveReceipt,
} from "./adapter.js";
import { PRINCIPAL_OF } from "./chat-turn.js";
import { fitItems, KINDS, renderItems, toItem } from "./render.js";
import { isId, type Place, placeOf, type ScopeOptions } from "./scope.js";
import { queryByMessage, storeInBatches } from "./stores.js";
import { asQuestion, splitText } from "./text.js";
import { currentTurn, type Mark, markNow, WaitingTurns, watchErasures, wipedSince } from "./turns.js";

export interface ExtractedFact {
  text: string;
  /** Defaults to `"fact"`. */
  kind?: MemoryKind;
  importance?: number;
  metadata?: Record<string, JsonValue>;
}

export interface AgentMemoryOptions extends ScopeOptions {
  /** Defaults to `"chat"`. */
  domain?: string;
  /** The most items to recall. Defaults to 6. */
  topK?: number;
  /** The lowest score to recall, on the store's own scale. Defaults to 0. */
  minScore?: number;
  /** Recall only these kinds. Without it, memories that have no kind are recalled too. */
  kinds?: readonly MemoryKind[];
  /** The longest `systemPrompt`, in characters. Defaults to 4,000. */
  maxChars?: number;
  /** With `false`, a thread recalls only itself. Defaults to `true`. */
  acrossThreads?: boolean;
  /** Derives facts to store beside the turn's two messages. */
  extract?: (
    turn: MemoryTurn,
    scope: MemoryScope,
  ) => ExtractedFact[] | undefined | Promise<ExtractedFact[] | undefined>;
  /** Replaces the default list. It is not called when nothing is recalled. */
  render?: (items: RecalledItem[]) => string;
  /** Adds `inspect` and `listFacts`, whose results TanStack AI sends to the browser. */
  inspect?: boolean;
}

export interface AgentMemory extends MemoryAdapter {
  recall(scope: MemoryScope, query: string): Promise<Required<RecallResult<RecalledItem>>>;
}

type Note = Pick<Memory, "text" | "attributes" | "importance">;

const INSPECTED = 200;

function checkOptions({ domain, topK = 1, minScore = 0, maxChars = 1, kinds }: AgentMemoryOptions): void {
  const problem = [
    domain !== undefined && !isId(domain) && "domain must not be blank",
    !(Number.isInteger(topK) && topK >= 1 && topK <= LIMITS.limit) &&
      `topK must be a whole number from 1 to ${LIMITS.limit}`,
    !Number.isFinite(minScore) && "minScore must be a number",
    !(maxChars > 0) && "maxChars must be a positive number",
    kinds &&
      !(kinds.length > 0 && kinds.every((kind) => KINDS.includes(kind))) &&
      `kinds must list some of ${KINDS.join(", ")}`,
  ].find(Boolean);
  if (problem) throw new MemoryError("BAD_CONFIG", `agentMemory: ${problem}.`);
}

/** Recall and save around an agent's turns. The user is the entity and the thread is the case. */
export function agentMemory(store: CaseMemoryStore, options: AgentMemoryOptions = {}): AgentMemory {
  checkOptions(options);
  const {
    domain = "chat",
    topK = 6,
    minScore = 0,
    maxChars = 4000,
    kinds,
    extract,
    render = renderItems,
  } = options;
  // Callers with no notion of a turn still recall a message and then save it, which brackets one.
  const recalled = new WaitingTurns<{ began: Mark; open: number }>();
  const turnKey = ({ tenantId, entityId, caseId }: Place, message: string) => [
    tenantId,
    entityId,
    caseId,
    message,
  ];
  watchErasures(store);

  function openTurn(key: unknown[]): void {
    recalled.put(key, { began: markNow(), open: (recalled.take(key)?.open ?? 0) + 1 });
  }

  /** When the turn began. A message that was sent twice has two turns open. */
  function closeTurn(key: unknown[]): Mark {
    const { began = markNow(), open = 0 } = recalled.take(key) ?? {};
    if (open > 1) recalled.put(key, { began, open: open - 1 });
    return began;
  }

  async function find(place: Place, limit: number, question?: string): Promise<RecalledItem[]> {
    const caseId = options.acrossThreads === false ? place.caseId : undefined;
    const query = { tenantId: place.tenantId, entityIds: [place.entityId], domain, caseId, question, limit };
    const filters = kinds ? [...new Set(kinds)].map((kind) => ({ kind })) : [undefined];
    const found = await place.act(() =>
      Promise.all(filters.map((attributes) => queryByMessage(store, { ...query, attributes }))),
    );
    const items = found.flat().map(toItem);
    return items.sort((a, b) => b.score - a.score || +b.createdAt - +a.createdAt).slice(0, limit);
  }

  async function write(place: Place, began: Mark, notes: Note[]): Promise<SaveReceipt> {
    const { tenantId, entityId, caseId } = place;
    const where = { tenantId, entityId, domain, caseId };
    const started = performance.now();
    const inputs = notes.flatMap((note) =>
      splitText(note.text)
        .filter(isId)
        .map((text) => ({ ...where, ...note, text })),
    );
    if (wipedSince(began, store, where)) {
      return { ok: false, erased: true, error: "The user was erased during the turn, so it was not saved." };
    }
    const memoryIds = await place.act(() => storeInBatches(store, inputs));
    return { ok: true, latencyMs: performance.now() - started, memoryIds };
  }

  async function writeFacts(
    place: Place,
    began: Mark,
    turn: MemoryTurn,
    scope: MemoryScope,
  ): Promise<SaveReceipt[]> {
    try {
      const notes = ((await extract?.(turn, scope)) ?? []).map(
        ({ text, kind = "fact", importance, metadata }) => ({
          text,
          importance,
          attributes: { kind, ...(metadata && { metadata }) },
        }),
      );
      return notes.length > 0 ? [await write(place, began, notes)] : [];
    } catch (error) {
      // An extractor's own message may quote the turn.
      const reason = isMemoryError(error) ? error.message : `extract threw ${redactError(error).name}.`;
      return [{ ok: false, error: `The turn was saved without its facts: ${reason}` }];
    }
  }

  const memory: AgentMemory = {
    id: "casemem",
    async recall(scope, query) {
      if (typeof query !== "string") throw new MemoryError("INVALID_INPUT", "The query must be a string.");
      const place = placeOf(store, scope, options);
      if (currentTurn() === undefined) openTurn(turnKey(place, query));
      const relevant = (await find(place, topK, query)).filter(({ score }) => score >= minScore);
      const fragments = fitItems(relevant, asQuestion(query), maxChars);
      return { systemPrompt: fragments.length > 0 ? render(fragments) : "", fragments };
    },
    async save(scope, turn) {
      if (typeof turn?.user !== "string" || typeof turn.assistant !== "string") {
        throw new MemoryError(
          "INVALID_INPUT",
          "A turn needs the strings user and assistant. Either may be empty.",
        );
      }
      const place = placeOf(store, scope, options);
      const began = currentTurn() ?? closeTurn(turnKey(place, turn.user));
      const messages = (["user", "assistant"] as const).map((role) => ({
        text: turn[role],
        attributes: { kind: "message", role },
      }));
      const receipt = await write(place, began, messages);
      return receipt.ok ? [receipt, ...(await writeFacts(place, began, turn, scope))] : [receipt];
    },
  };
  if (options.inspect === true) {
    const newest = async (scope: MemoryScope) =>
      (await find(placeOf(store, scope, options), INSPECTED)).map(
        ({ source, text, role, kind, createdAt }) => ({
          id: source,
          text,
          source: role ?? kind,
          createdAt: createdAt.toISOString(),
        }),
      );
    memory.listFacts = newest;
    memory.inspect = async (scope) => ({
      takenAt: new Date().toISOString(),
      data: { memories: await newest(scope) },
    });
  }
  return Object.assign(memory, { [PRINCIPAL_OF]: () => store.principal() });
}
