import type { CaseMemoryStore, Memory } from "@casemem/core";
import { ANY_VALUE, factOf, HAS_NAME, HAS_NUMBER, LONGEST_REMARK, Wording } from "@casemem/core/internal";
import { FACT_KINDS } from "../recall/memories.js";
import type { Reach } from "../recall/request.js";
import { currentSourceOf, newestOfKinds, queryByMessage, queryKinds } from "../stores.js";
import { asQuestion } from "../text.js";
import { standsOn } from "./grounds.js";

/** The most facts that are shown, and how many of them may be there for each reason. The rest are the newest. */
const MOST = { shown: 100, matching: 20, fromMatchingMessages: 10, alike: 30 };
/** The facts among which those that are alike are looked for. */
const MOST_READ = 1000;
/** So many of the newest are shown whatever else is, and need no other reason. */
const SURE_PLACES = MOST.shown - MOST.matching - MOST.fromMatchingMessages - MOST.alike;
const LOOKUPS_AT_ONCE = 8;

/** A change may share no word with what it changes. It still has the same type of value: an address, a sum, a name. */
function alike(facts: Memory[], message: string, wording: Wording): Memory[] {
  const { marks } = wording.readStatement(message);
  const likenessOf = ({ text }: Memory): number => {
    const shared = marks & wording.readStatement(text).marks;
    return (shared & ANY_VALUE ? 4 : 0) + (shared & HAS_NAME ? 2 : 0) + (shared & HAS_NUMBER ? 1 : 0);
  };
  return facts
    .map((fact) => ({ fact, likeness: likenessOf(fact) }))
    .filter(({ likeness }) => likeness > 0)
    .sort((a, b) => b.likeness - a.likeness)
    .map(({ fact }) => fact);
}

/** By `sourceId`, each as it reads now. Most are among `known`. */
async function sourcesOf(
  store: CaseMemoryStore,
  facts: Memory[],
  known: Memory[],
): Promise<Map<string, Memory>> {
  const current = known.filter(({ supersededAt }) => !supersededAt);
  const sources = new Map(current.map((memory) => [factOf(memory), memory]));
  const lacking = facts.filter(({ sourceId }) => sourceId !== undefined && !sources.has(sourceId));
  for (let start = 0; start < lacking.length; start += LOOKUPS_AT_ONCE) {
    const lookups = lacking.slice(start, start + LOOKUPS_AT_ONCE).map((fact) => currentSourceOf(store, fact));
    for (const source of await Promise.all(lookups)) if (source) sources.set(factOf(source), source);
  }
  return sources;
}

/** The current facts that a message may change, likeliest first. A user with no more than a hundred gets them all. */
export async function relatedFacts(
  store: CaseMemoryStore,
  own: Reach,
  message: string,
  mayChange: (fact: Memory) => boolean = () => true,
): Promise<Memory[]> {
  const asked = { ...own, question: message };
  const gather = { later: 0, lasting: MOST.shown };
  const [matching, newest, gathered] = await Promise.all([
    queryKinds(store, { ...asked, limit: MOST.matching }, FACT_KINDS),
    newestOfKinds(
      store,
      { ...own, limit: store.capabilities.has("scan") ? MOST_READ : MOST.shown },
      FACT_KINDS,
    ),
    store.capabilities.has("loose-match")
      ? queryByMessage(store, { ...asked, limit: MOST.fromMatchingMessages, gather })
      : [],
  ]);
  const wording = new Wording(asQuestion(message, LONGEST_REMARK));
  const matched = new Set(
    gathered.filter(({ score }) => score !== undefined).map(({ memoryId }) => memoryId),
  );
  const ranked = [
    ...matching,
    ...newest.filter(({ sourceId = "" }) => matched.has(sourceId)).slice(0, MOST.fromMatchingMessages),
    ...alike(newest.slice(SURE_PLACES), message, wording).slice(0, MOST.alike),
    ...newest,
  ].filter(mayChange);
  const facts = [...new Map(ranked.map((fact) => [fact.memoryId, fact])).values()].slice(0, MOST.shown);
  const sources = await sourcesOf(store, facts, gathered);
  return facts.filter((fact) => standsOn(fact, sources.get(fact.sourceId ?? ""), wording));
}
