import type { Memory } from "@casemem/core";
import type { Wording } from "@casemem/core/internal";
import type { Draft, Excerpt } from "./draft.js";
import type { Material } from "./follow.js";
import { copyKey, idOf, shownText, threadOf } from "./memories.js";
import { type Offer, Offers } from "./offers.js";
import { LONGEST_PASSAGE, type Passage } from "./passages.js";
import { type RecallRequest, SHORTEST_LINE } from "./request.js";

/** The part of the budget that is kept for the profile, or half of that when the assistant's words are asked for. */
const PROFILE_SHARE = 0.2;
/** Later statements that are this likely to be the current word get a place, however many good matches there are. */
const [LIKELIEST_LATER, LIKELY] = [3, 1];
const CONVERSATIONS = 3;
/** A `topK` that their best exchanges would use up. */
const FEW_LINES = 2 * CONVERSATIONS;
/** An offer of less value waits until the whole profile is in. */
const WEAK = 0.4;
/** In a small budget, passages are cut so that this many fit. */
const [FEWEST_PASSAGES, SHORTEST_CUT] = [3, 12];
/** The profile's items come after all others. */
const PROFILE_RANK = 1e6;
/** Once so many of them have found no room, the rest are not tried. */
const MOST_REFUSED = 5;

/** The best match of each of the best few conversations, so that no one of them takes every place. */
function leadersOf(matches: Memory[]): Memory[] {
  const leaders = new Map<string, Memory>();
  for (const match of matches) {
    const conversation = match.caseId === undefined ? idOf(match) : threadOf(match);
    if (leaders.size < CONVERSATIONS && !leaders.has(conversation)) leaders.set(conversation, match);
  }
  return [...leaders.values()];
}

/**
 * The whole history, or nothing once it is seen to be too long. Of exchanges that say the same in answer to the same,
 * it keeps the newest.
 */
function wholeHistoryOf({ everything = [], history }: Material, maxChars: number): Memory[] {
  const newest = new Map<string, Memory>();
  const kept: Memory[] = [];
  let characters = 0;
  for (const memory of everything) {
    const exchange = history.exchangeOf(memory);
    const said = [...history.continuationsOf(exchange).before, ...exchange].map(copyKey).join("\0");
    if (!newest.has(said)) newest.set(said, exchange[0] as Memory);
    if (idOf(newest.get(said) as Memory) !== idOf(exchange[0] as Memory)) continue;
    characters += shownText(memory).length;
    if (characters > maxChars) return [];
    kept.push(memory);
  }
  return kept;
}

/**
 * The third step: fills the draft. Some things are sure of a place: the best match, what likeliest corrects it, two
 * more conversations, and the profile's share. The offers then come by their value, and the weak ones only after the
 * rest of the profile.
 */
export function choose(draft: Draft, material: Material, request: RecallRequest, wording: Wording): void {
  if (material.matches.length + material.later.length === 0 && request.profile !== true) return;
  const longest = Math.max(SHORTEST_CUT, Math.min(LONGEST_PASSAGE, Math.floor(draft.room / FEWEST_PASSAGES)));
  const offers = new Offers(material, wording, longest);
  const byValue = (a: Offer, b: Offer): number => b.value - a.value;
  const ofMatches = offers.ofMatches().sort(byValue);
  const ofLater = offers.ofLaterStatements().sort(byValue);
  const all = [...ofMatches, ...ofLater].sort(byValue);

  const counted = new Set<string>();
  /** Adds what has room within `topK`, and says whether the first excerpt had. */
  function take(excerpts: Excerpt[]): boolean {
    for (const [at, excerpt] of excerpts.entries()) {
      const id = idOf(excerpt.memory);
      if ((counted.size < request.topK || counted.has(id)) && draft.add(excerpt)) counted.add(id);
      else if (at === 0) return false;
    }
    return true;
  }
  const inProfile = (memory: Memory, passages: Passage[], at: number): Excerpt => ({
    memory,
    passages,
    rank: PROFILE_RANK + at,
    score: 0,
  });
  /** Leaves `spare` characters. */
  function takeProfile(spare: number): void {
    let refused = 0;
    for (const [at, memory] of material.profile.entries()) {
      if (refused === MOST_REFUSED || draft.room - spare < SHORTEST_LINE) return;
      if (!draft.add(inProfile(memory, offers.keyPassagesOf(memory), at), spare)) refused++;
    }
  }
  const wholeHistory = wholeHistoryOf(material, request.maxChars).map((memory, at) =>
    inProfile(memory, offers.passagesOf(memory), at),
  );

  const [best = [], ...leaders] = leadersOf(material.matches).map((match) =>
    ofMatches.filter(({ excerpts }) => excerpts[0]?.memory === match),
  );
  // Where few lines fit, a statement needs what may correct it more than its reply. A question needs its answer.
  const isTight = longest < LONGEST_PASSAGE || request.topK <= FEW_LINES;
  const [match] = material.matches;
  const hasReply = best[0]?.excerpts.some(({ memory }) => memory !== match);
  if (isTight && match && hasReply && !wording.asks(match.text)) {
    best.some(({ excerpts }) => take(excerpts.slice(0, 1)));
    take(ofLater[0]?.excerpts ?? []);
  }
  best.some(({ excerpts }) => take(excerpts));
  for (const { excerpts, value } of ofLater.slice(0, LIKELIEST_LATER)) if (value >= LIKELY) take(excerpts);
  for (const ofLeader of leaders) ofLeader.some(({ excerpts }) => take(excerpts));
  if (draft.fits(wholeHistory)) for (const excerpt of wholeHistory) draft.add(excerpt);
  const share = (request.maxChars * PROFILE_SHARE) / (wording.asksForAssistantsWords ? 2 : 1);
  takeProfile(Math.max(0, draft.room - share));
  for (const { excerpts, value } of all) if (value >= WEAK) take(excerpts);
  takeProfile(0);
  for (const { excerpts, value } of all) if (value < WEAK) take(excerpts);
}
