import type { CaseMemoryStore, MemoryInput, MemoryQuery } from "@casemem/core";
import { DOMAIN, TENANT } from "./corpus.js";
import type { DataSet, Question } from "./dataset.js";
import { type Peer, TOP } from "./peers/peer.js";
import { ask } from "./rigs.js";

const DAY_MS = 86_400_000;
/** The first ten of a scope smaller than this are most of it, so only the first few count. */
const SMALL_SCOPE = 30;
const TOP_OF_SMALL_SCOPE = 3;

/** Indexes one scope, and gives the way to find the positions of the best memories for a question. */
export type System = (
  memories: MemoryInput[],
  name: string,
) => Promise<(question: string) => Promise<number[]>>;

/** A question, with every memory given by its position in `memories`. */
export interface Answer {
  category: Question["category"];
  memories: MemoryInput[];
  found: number[];
  evidence: number[];
  stale: number[];
}

let now = new Date();
/** Stands at the question's `until`, or else a day after the last memory of its scope. */
export const clock = (): Date => now;

export function depthOf({ scopes }: DataSet): number {
  return scopes.every(({ memories }) => memories.length < SMALL_SCOPE) ? TOP_OF_SMALL_SCOPE : TOP;
}

/** The store must have been opened with `clock`. */
export function ours(store: CaseMemoryStore, match: MemoryQuery["match"]): System {
  const stored = new Map<string, string[]>();
  return async (memories, entityId) => {
    // A scope that is asked again has only grown.
    const before = stored.get(entityId) ?? [];
    const added = memories
      .slice(before.length)
      .map((memory) => ({ ...memory, tenantId: TENANT, entityId, domain: DOMAIN }));
    const ids = [...before, ...(await store.storeAll(added))];
    stored.set(entityId, ids);
    return async (question) =>
      (await ask(store, entityId, question, match)).map(({ memoryId }) => ids.indexOf(memoryId));
  };
}

export function theirs(peer: Peer): System {
  return async (memories) => {
    const { search } = await peer.searcher(memories);
    return async (question) => (await search(question)).map(({ id }) => Number(id));
  };
}

export async function answersOf(set: DataSet, system: System): Promise<Answer[]> {
  const depth = depthOf(set);
  const answers: Answer[] = [];
  for (const { name, memories, questions } of set.scopes) {
    const end = memories.reduce((last, { createdAt }) => Math.max(last, Number(createdAt)), 0) + DAY_MS;
    const positionOf = (turn: unknown): number =>
      memories.findIndex(({ attributes }) => attributes?.turn === turn);
    let indexed: { count: number; find: Awaited<ReturnType<System>> } | undefined;
    for (const { question, category, evidence, stale = [], until } of questions) {
      now = new Date(until ?? end);
      const known = memories.filter(({ createdAt }) => Number(createdAt) < Number(now));
      if (indexed?.count !== known.length)
        indexed = { count: known.length, find: await system(known, `${set.name}/${name}`) };
      const hits = (await indexed.find(question)).slice(0, depth);
      const found = hits.map((at) => positionOf(memories[at]?.attributes?.turn));
      answers.push({
        category,
        memories,
        found,
        evidence: evidence.map(positionOf),
        stale: stale.map(positionOf),
      });
    }
  }
  return answers;
}

/** The share of each question's evidence that was found, averaged, as a percentage. */
export function recallOf(answers: Answer[]): number {
  const shares = answers.map(
    ({ found, evidence }) => evidence.filter((at) => found.includes(at)).length / evidence.length,
  );
  return (100 * shares.reduce((sum, share) => sum + share, 0)) / shares.length;
}

const roleAt = ({ memories }: Answer, at: number): unknown => memories[at]?.attributes?.role;

/** The questions that have evidence in turns of that role, with only that evidence. */
export function heldBy(role: string, answers: Answer[]): Answer[] {
  return answers
    .map((answer) => ({ ...answer, evidence: answer.evidence.filter((at) => roleAt(answer, at) === role) }))
    .filter(({ evidence }) => evidence.length > 0);
}

/** Adds the other half of each hit's exchange, as an agent's prompt does. */
export function withExchanges(answer: Answer): Answer {
  const otherHalves = answer.found.flatMap((at) => {
    const other = roleAt(answer, at) === "user" ? at + 1 : at - 1;
    const isSameCase = answer.memories[other]?.caseId === answer.memories[at]?.caseId;
    return isSameCase && roleAt(answer, other) !== roleAt(answer, at) ? other : [];
  });
  return { ...answer, found: [...answer.found, ...otherHalves] };
}

export const lacksNewer = ({ found, evidence }: Answer): boolean =>
  !found.some((at) => evidence.includes(at));

/** Whether both were found, with the outdated one first. */
export function ranksOlderFirst(answer: Answer): boolean {
  const { found, evidence, stale } = answer;
  const first = found.find((at) => evidence.includes(at) || stale.includes(at));
  return first !== undefined && stale.includes(first) && !lacksNewer(answer);
}
