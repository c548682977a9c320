import { type CaseMemoryStore, LIMITS, type Memory } from "@casemem/core";
import type { Wording } from "@casemem/core/internal";
import { queryByMessage } from "../stores.js";
import { isBareReply, withoutCopies } from "./memories.js";
import { gatherFromPages, newestPage, turnsOf } from "./pages.js";
import { questionsFor } from "./questions.js";
import { type Reach, type RecallRequest, SHORTEST_LINE } from "./request.js";

export interface Found {
  /** What was searched by: the message, with the exchange before it if it leans on that. */
  question: string;
  /** Best first, with no copies and none that is unwanted. */
  matches: Memory[];
  /** True also when the only matches are messages that the request holds, which something later may correct. */
  hasMatched: boolean;
  /** All that the store gave. `gathered` says why each is there. */
  memories: Memory[];
  /** With `profile: true`: the user's whole history, newest first, unless it has too many memories to fit. */
  everything?: Memory[];
}

/** Matches fetched for each item wanted, as copies and what the request holds are dropped. */
const DEPTH = 2;
const MOST_LATER = 12;
/** The lines of a profile are seldom shorter. */
const PROFILE_LINE = 80;
const MOST_LASTING = 200;

/** A service may give a match no score. */
const isMatch = ({ score, gathered }: Memory): boolean => score !== undefined || gathered === undefined;

const newestFirst = (a: Memory, b: Memory): number =>
  +b.createdAt - +a.createdAt || (b.gathered?.order ?? 0) - (a.gathered?.order ?? 0);

/** Scores of two queries do not compare, so lists are merged by place: two of the first for one of each other. */
function interleave(lists: Memory[][]): Memory[] {
  return lists
    .flatMap((list, at) => list.map((memory, rank) => ({ memory, place: at === 0 ? rank : 2 * rank + 1.5 })))
    .sort((a, b) => a.place - b.place)
    .map(({ memory }) => memory);
}

/** To the ranker "last time" is the latest case, which is the one in progress, so what came before it is searched too. */
async function beforeThread(store: CaseMemoryStore, { own, threadId }: RecallRequest): Promise<Reach[]> {
  if (threadId === undefined || own.caseId !== undefined || !store.capabilities.has("loose-match")) return [];
  const thread = await store.query({ ...own, caseId: threadId, limit: LIMITS.limit });
  return thread.slice(-1).map(({ createdAt }) => ({ ...own, until: createdAt }));
}

/** The first step: asks the store. It makes a few queries, and mostly one, however long the history is. */
export async function find(
  store: CaseMemoryStore,
  request: RecallRequest,
  wording: Wording,
  isWanted: (memory: Memory) => boolean,
): Promise<Found> {
  const { own, included, message, earlier, topK, minScore, kinds, maxChars, profile, timeZone, language } =
    request;
  const canGather = store.capabilities.has("loose-match");
  const questions = questionsFor(message, earlier, wording);
  const memories: Memory[] = [];
  let hasMatched = false;

  const mostThatFit = Math.min(Math.ceil(maxChars / SHORTEST_LINE) + earlier.length, LIMITS.limit);
  // The index counts the memories of a scope, and not those of one thread.
  const gathersWhole = profile === true && canGather && own.caseId === undefined;
  const forProfile = {
    lasting: profile === false ? 0 : Math.min(Math.ceil(maxChars / PROFILE_LINE), MOST_LASTING),
    wholeBelow: gathersWhole ? mostThatFit : undefined,
  };

  async function search(reach: Reach, question: string, isMain: boolean, limit: number): Promise<Memory[]> {
    const gather = { later: MOST_LATER, lasting: 0, kinds, ...(isMain && forProfile) };
    const query = { question, limit, gather };
    const given = await (canGather
      ? queryByMessage(store, { ...reach, ...query, timeZone, language })
      : gatherFromPages(store, reach, query, wording));
    const relevant = given.filter((memory) => isMatch(memory) && (memory.score ?? 0) >= minScore);
    const telling = relevant.filter((memory) => !isBareReply(memory));
    const matches = withoutCopies(telling.filter(isWanted));
    // Copies and unwanted memories have filled the answer, so better matches may lie beyond it.
    const isCrowded =
      canGather && relevant.length === limit && limit < LIMITS.limit && matches.length < topK / 2;
    if (isCrowded) return search(reach, question, isMain, LIMITS.limit);
    hasMatched ||= telling.length > 0;
    // The index joins messages only within a thread.
    const threadless = canGather ? matches.filter(({ caseId }) => caseId === undefined) : [];
    const turns = await turnsOf(store, threadless);
    memories.push(...given, ...turns);
    return matches;
  }

  async function searchEverywhere(): Promise<Memory[]> {
    const reaches = [
      own,
      ...(wording.asksForLastTime ? await beforeThread(store, request) : []),
      ...included,
    ];
    const limit = Math.min(topK * DEPTH, LIMITS.limit);
    const lists = reaches.map((reach) =>
      Promise.all(questions.map((question, at) => search(reach, question, reach === own && at === 0, limit))),
    );
    return withoutCopies(interleave((await Promise.all(lists)).map(interleave)));
  }

  const [matches, newest] = await Promise.all([
    searchEverywhere(),
    profile === true && !gathersWhole ? newestPage(store, { ...own, limit: mostThatFit }) : undefined,
  ]);
  const paged = newest && newest.length < mostThatFit ? newest : [];
  const everything = gathersWhole
    ? memories.filter(({ gathered }) => gathered?.isOfWhole).sort(newestFirst)
    : paged;
  return {
    question: questions[0] as string,
    matches,
    hasMatched,
    memories: [...memories, ...paged],
    everything,
  };
}
