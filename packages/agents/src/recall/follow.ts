import type { CaseMemoryStore, Memory } from "@casemem/core";
import { factOf, type Wording } from "@casemem/core/internal";
import { standsOn } from "../facts/grounds.js";
import { everyVersion } from "../stores.js";
import type { Found } from "./find.js";
import { History } from "./history.js";
import { copyKey, idOf, roleOf, shownText, withoutCopies } from "./memories.js";

/** What a prompt may be made of. Each list is best first. */
export interface Material {
  history: History;
  matches: Memory[];
  /** What the user said after a match, and on the same subject. */
  later: Memory[];
  /** The current facts, then what the user has said of themselves. */
  profile: Memory[];
  /** With `profile: true`: the whole history, if it may fit. */
  everything: Memory[] | undefined;
  /** Whether a memory that comes with those may be shown too. */
  mayShow(memory: Memory): boolean;
}

/** The most facts that one recall looks up, of those that did not come with the matches. */
const MOST_LOOKUPS = 8;

function best(memories: Memory[], weight: "later" | "lasting", history: History): Memory[] {
  const weightOf = ({ gathered }: Memory): number => gathered?.[weight] ?? 0;
  const weighed = memories.filter((memory) => weightOf(memory) > 0);
  weighed.sort((a, b) => weightOf(b) - weightOf(a) || +b.createdAt - +a.createdAt);
  return withoutCopies(weighed, (memory) => history.sayingOf(memory));
}

/** Reads the current versions of the facts that have changed, and the sources of those that may be shown. */
async function completeFacts(store: CaseMemoryStore, history: History, shown: Memory[]): Promise<void> {
  const outdated = shown.flatMap((memory) => history.outdatedFactsOf(memory));
  const wanted = new Map<string, [fact: Memory, factId: string]>();
  const want = (fact: Memory, factId: string) =>
    wanted.set(idOf({ ...fact, memoryId: factId }), [fact, factId]);
  for (const fact of outdated) if (!history.currentVersionOf(fact)) want(fact, factOf(fact));
  for (const fact of shown) {
    const source = history.sourceOf(fact);
    if (fact.sourceId !== undefined && (!source || source.supersededAt)) want(fact, fact.sourceId);
  }
  const found = [...wanted.values()]
    .slice(0, MOST_LOOKUPS)
    .map(([{ tenantId, entityId, domain }, factId]) =>
      store.query({ tenantId, entityIds: [entityId], domain, factId, limit: 1, ...everyVersion(store) }),
    );
  history.add((await Promise.all(found)).flat());
}

/** The second step: follows what was found to its exchanges, to later statements, and to what became of its facts. */
export async function follow(
  store: CaseMemoryStore,
  { matches, hasMatched, memories, everything }: Omit<Found, "question">,
  wording: Wording,
  isWanted: (memory: Memory) => boolean,
): Promise<Material> {
  const history = new History(wording);
  history.add(memories);
  const later = hasMatched ? best(memories, "later", history) : [];
  const lasting = best(memories, "lasting", history);
  await completeFacts(store, history, [...matches, ...later, ...lasting]);
  // The versions that were read just now may be shown too, so their sources are needed.
  const currentVersions = matches.flatMap((match) => history.newVersionsFor(match));
  await completeFacts(store, history, currentVersions);

  const mayShow = (memory: Memory): boolean =>
    isWanted(memory) &&
    shownText(memory).trim() !== "" &&
    (roleOf(memory) !== undefined ||
      (!memory.supersededAt && standsOn(memory, history.sourceOf(memory), wording)));
  // A copy of a match would be a second line that says the same, unless it is newer and so may be a change back.
  const matched = new Map(matches.map((match) => [copyKey(match), match]));
  const asMatched = (memory: Memory): Memory => {
    const match = matched.get(history.sayingOf(memory));
    return match && match.createdAt >= memory.createdAt ? { ...match, gathered: memory.gathered } : memory;
  };
  return {
    history,
    matches: matches.filter(mayShow),
    later: later.map(asMatched).filter(mayShow),
    profile: lasting
      .map(asMatched)
      .filter((memory) => mayShow(memory) && history.outdatedFactsOf(memory).length === 0),
    everything: everything?.filter(mayShow),
    mayShow,
  };
}
