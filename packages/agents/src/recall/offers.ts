import type { Memory } from "@casemem/core";
import { saysNothing, type Wording } from "@casemem/core/internal";
import type { Excerpt } from "./draft.js";
import type { Material } from "./follow.js";
import { copyKey, idOf, isBareReply, roleOf, shownText, threadOf } from "./memories.js";
import { LONGEST_PASSAGE, type Passage, passagesOf } from "./passages.js";
import { relevanceOf } from "./relevance.js";

/** Something that a prompt could hold. */
export interface Offer {
  /** The first is the point of it, and the others come with it as far as there is room. */
  excerpts: Excerpt[];
  /** About 2 for the best passage of the best match. */
  value: number;
}

/** A match with its companions. */
interface Group {
  members: Memory[];
  score: number;
  /** Its score as a share of the best match's. */
  share: number;
}

/** The part of a match's share that the rest of its exchange has. */
const COMPANION_SHARE = 0.9;
/** What a passage counts for by who said it. The user is the source of what is known of them. */
const WEIGHT = {
  user: 1,
  tool: 0.8,
  assistant: 0.75,
  assistantIfAsked: 1.4,
  inCode: 0.5,
  number: 1.2,
  name: 1.2,
};
const NAME = /\p{Ll},? \p{Lu}\p{Ll}/u;
/** Past its best dozen, each passage of one long text counts for less, so that it does not crowd out the rest. */
const [FREE_PASSAGES, FURTHER_PASSAGE] = [12, 0.8];
/**
 * Puts a later statement's weight, about 3 to 15, on the scale of matches. Its reply is worth a part of that, and
 * a long statement less, by that power of its length.
 */
const LATER = { least: 0.4, perWeight: 0.12, reply: 0.6, perLength: -0.3 };
/** Beyond so many of the best matches, a long reply offers only its first passage and those that match. */
const OFFERED_WHOLE = 6;
/** Someone who pastes a document puts their own words within so many passages of its ends. */
const OWN_WORDS = 5;
/** Past so many characters of matches, only the start of each further text is read. */
const MOST_READ = 2_000_000;

const isShort = (memory: Memory): boolean => shownText(memory).length <= LONGEST_PASSAGE;

/** Takes the offers of one text. A passage may have several, from the matches that it belongs to. */
function withFurtherOnesLowered(offers: Offer[]): Offer[] {
  const better = new Set<Passage | undefined>();
  return offers
    .sort((a, b) => b.value - a.value)
    .map(({ excerpts, value }) => {
      const place = better.add(excerpts[0]?.passages[0]).size;
      return { excerpts, value: value * FURTHER_PASSAGE ** Math.max(0, place - FREE_PASSAGES) };
    });
}

/** Turns what a recall has found into offers, each with its value. */
export class Offers {
  readonly #material: Material;
  readonly #wording: Wording;
  readonly #longest: number;
  readonly #passages = new Map<string, Passage[]>();
  readonly #groups: Group[];
  readonly #relevance: Map<Passage, number>;
  #read = 0;

  /** No passage is longer than `longest`. */
  constructor(material: Material, wording: Wording, longest: number) {
    this.#material = material;
    this.#wording = wording;
    this.#longest = longest;
    this.#groups = this.#groupMatches();
    const rated = [...this.#groups.flatMap(({ members }) => members), ...material.later];
    const texts = new Set(rated.map((memory) => this.passagesOf(memory)));
    this.#relevance = relevanceOf([...texts].flat(), wording);
  }

  passagesOf(memory: Memory): Passage[] {
    const known = this.#passages.get(idOf(memory));
    if (known) return known;
    const text = shownText(memory);
    this.#read += text.length;
    const passages =
      this.#read > MOST_READ
        ? passagesOf(text.slice(0, 2 * LONGEST_PASSAGE + 1), this.#longest).slice(0, 1)
        : passagesOf(text, this.#longest);
    this.#passages.set(idOf(memory), passages);
    return passages;
  }

  /** An offer for each passage of each match and its companions. A short exchange comes whole with any of its lines. */
  ofMatches(): Offer[] {
    // The parts of one long message share their speaker, thread and time.
    const byText = new Map<string, Offer[]>();
    for (const [rank, { members, score, share }] of this.#groups.entries()) {
      const excerptOf = (memory: Memory, passages = this.passagesOf(memory)): Excerpt => ({
        memory,
        passages,
        rank,
        score,
      });
      const isShortExchange = this.#material.history.exchangeOf(members[0] as Memory).every(isShort);
      const exchange = isShortExchange ? members.filter(isShort).map((memory) => excerptOf(memory)) : [];
      for (const [at, memory] of members.entries()) {
        const byRank = at === 0 ? share : COMPANION_SHARE * share;
        const offered = this.passagesOf(memory).filter(
          (passage) =>
            rank < OFFERED_WHOLE ||
            passage.place === 0 ||
            this.#relevance.get(passage) ||
            roleOf(memory) !== "assistant",
        );
        const offers = offered.map((passage) => ({
          excerpts: [excerptOf(memory, [passage]), ...exchange],
          value: ((this.#relevance.get(passage) ?? 0) + byRank) * this.#weightOf(memory, passage),
        }));
        const key = isShort(memory)
          ? `${rank} ${at}`
          : [roleOf(memory) ?? idOf(memory), threadOf(memory), +memory.createdAt].join("\0");
        byText.set(key, [...(byText.get(key) ?? []), ...offers]);
      }
    }
    return [...byText.values()].flatMap(withFurtherOnesLowered);
  }

  /** Each later statement alone, and with its exchange. A bare "Yes please" comes only with that. */
  ofLaterStatements(): Offer[] {
    return this.#material.later.flatMap((statement, at) => {
      const rank = this.#groups.length + at;
      const [own, ...rest] = [statement, ...this.#companionsOf(statement).filter(isShort)].map((memory) => ({
        memory,
        passages: this.keyPassagesOf(memory),
        rank,
        score: 0,
      })) as [Excerpt, ...Excerpt[]];
      const worth = LATER.least + LATER.perWeight * (statement.gathered?.later ?? 0);
      const value = this.#wording.asksForAssistantsWords ? worth / 2 : worth;
      if (saysNothing(statement.text)) return [{ excerpts: [own, ...rest], value }];
      const length = own.passages.reduce((sum, { text }) => sum + text.length, 0);
      return [
        { excerpts: [own], value: value * Math.max(1, length / 100) ** LATER.perLength },
        { excerpts: [own, ...rest], value: value * LATER.reply },
      ];
    });
  }

  /** The passages that stand for a statement: all of a short one, and of a long one those that say most. */
  keyPassagesOf(memory: Memory): Passage[] {
    const passages = this.passagesOf(memory);
    if (passages.length === 1) return passages;
    const weighed = passages.map((passage) => {
      const isNearEnd = Math.min(passage.place, passages.length - 1 - passage.place) < OWN_WORDS;
      const lasting = isNearEnd ? this.#wording.lastingWeightOf(passage.text) : -1;
      return { passage, weight: 3 * (this.#relevance.get(passage) ?? 0) + lasting };
    });
    let room = LONGEST_PASSAGE;
    return weighed
      .sort((a, b) => b.weight - a.weight)
      .map(({ passage }) => passage)
      .filter(({ text }) => {
        room -= text.length;
        return room >= 0;
      });
  }

  /** What a memory cannot be understood without: its facts' new versions, its exchange, and those of a piece with it. */
  #companionsOf(memory: Memory): Memory[] {
    const { history, mayShow } = this.#material;
    const exchange = history.exchangeOf(memory);
    const { before, after } = history.continuationsOf(exchange);
    return [
      ...history.newVersionsFor(memory),
      ...exchange.filter((each) => each !== memory),
      ...after,
      ...before,
    ].filter((each) => mayShow(each) && (!isBareReply(each) || this.#wording.asks(memory.text)));
  }

  #groupMatches(): Group[] {
    const { matches, history } = this.#material;
    const best = matches[0]?.score || 1;
    const groups: Group[] = [];
    const asked = new Map<string, Set<string>>();
    for (const match of matches) {
      // A question that was asked again and again is shown with two of its answers at most.
      const opening = history.exchangeOf(match)[0] as Memory;
      const question = copyKey(opening);
      const answered = asked.get(question) ?? new Set();
      if (answered.size === 2 && !answered.has(idOf(opening)) && question.split(" ").length > 2) continue;
      asked.set(question, answered.add(idOf(opening)));
      const { score = best } = match;
      groups.push({
        members: [match, ...this.#companionsOf(match)],
        score,
        share: Math.min(1, score / best),
      });
    }
    return groups;
  }

  #weightOf(memory: Memory, { text, isCode }: Passage): number {
    const role = roleOf(memory) ?? "user";
    const inProse = isCode ? WEIGHT.inCode : 1;
    if (role === "assistant")
      return inProse * (this.#wording.asksForAssistantsWords ? WEIGHT.assistantIfAsked : WEIGHT.assistant);
    return (
      inProse * WEIGHT[role] * (/\d/.test(text) ? WEIGHT.number : 1) * (NAME.test(text) ? WEIGHT.name : 1)
    );
  }
}
