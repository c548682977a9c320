import { type CaseMemoryStore, LIMITS, type Memory, type MemoryQuery } from "@casemem/core";
import { Wording } from "@casemem/core/internal";
import type { ChatMessage, MemoryKind } from "../adapter.js";
import { queryKinds } from "../stores.js";
import { splitText } from "../text.js";
import { questionsFor } from "./follow-up.js";
import { isBareReply, roleOf, withoutCopies } from "./memories.js";

/** Where a query looks. */
export type Source = Pick<MemoryQuery, "tenantId" | "entityIds" | "domain" | "caseId" | "until">;

export interface RecallRequest {
  own: Source;
  included: Source[];
  /** The thread in progress. */
  threadId?: string;
  message: string;
  earlier: readonly ChatMessage[];
  topK: number;
  minScore: number;
  kinds?: readonly MemoryKind[];
  maxChars: number;
  profile: boolean;
  timeZone?: string;
}

/** Matches fetched for each one wanted, as copies and what the request holds are dropped. */
const DEPTH = 4;

/** Tells whether the request already holds a memory's text. */
export function heldBy({ earlier }: RecallRequest): (memory: Memory) => boolean {
  const held = new Set(
    earlier.flatMap(({ role, text }) => splitText(text).map((part) => role + part.trim())),
  );
  return (memory) => held.has(roleOf(memory) + memory.text.trim());
}

/** Scores of two queries do not compare, so lists are merged by place: two of the first for one of each other. */
function interleave(lists: Memory[][]): Memory[] {
  return lists
    .flatMap((list, at) =>
      list.map((memory, place) => ({ memory, turn: at === 0 ? place : 2 * place + 1.5 })),
    )
    .sort((a, b) => a.turn - b.turn)
    .map(({ memory }) => memory);
}

/** To the ranker "last time" is the latest case, which is the one in progress, so what came before it is searched too. */
async function beforeThread(
  store: CaseMemoryStore,
  { own, threadId, message }: RecallRequest,
): Promise<Source[]> {
  const mayPassOver =
    threadId !== undefined && own.caseId === undefined && store.capabilities.has("loose-match");
  if (!mayPassOver || !new Wording(message).asksForLastTime) return [];
  const thread = await store.query({ ...own, caseId: threadId, limit: LIMITS.limit });
  return thread.slice(-1).map(({ createdAt }) => ({ ...own, until: createdAt }));
}

/** The memories that match the message, best first, with no copies and none that the request holds. */
export async function findMatches(store: CaseMemoryStore, request: RecallRequest): Promise<Memory[]> {
  const { own, included, message, earlier, topK, minScore, kinds, timeZone } = request;
  const isHeld = heldBy(request);
  // A service caps its search, and may fetch each hit's text by itself.
  const canGoDeep = store.capabilities.has("scan");

  async function search(source: Source, question: string, limit: number): Promise<Memory[]> {
    const found = await queryKinds(store, { ...source, question, timeZone, limit }, kinds);
    const relevant = found.filter(({ score = 0 }) => score >= minScore);
    const matches = withoutCopies(relevant.filter((memory) => !isHeld(memory) && !isBareReply(memory)));
    const isCrowded = canGoDeep && relevant.length === limit && limit < LIMITS.limit && matches.length < topK;
    return isCrowded ? search(source, question, LIMITS.limit) : matches;
  }

  const limit = canGoDeep ? Math.min(topK * DEPTH, LIMITS.limit) : topK;
  const questions = questionsFor(message, earlier);
  const bySource = await Promise.all(
    [own, ...(await beforeThread(store, request)), ...included].map(async (source) =>
      interleave(await Promise.all(questions.map((question) => search(source, question, limit)))),
    ),
  );
  return withoutCopies(interleave(bySource));
}
