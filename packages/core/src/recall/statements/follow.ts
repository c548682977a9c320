import { inverseFrequency } from "../bm25.js";
import type { Board, Shortlist } from "../board.js";
import { NONE } from "../index/arrays.js";
import { FREQUENCY_BITS } from "../index/postings.js";
import type { ScopeIndex } from "../index/scope-index.js";
import { isFunctionTerm } from "../text/analyzer.js";
import { openingOf, remarkOn } from "./exchanges.js";
import {
  CHANGES,
  CONFIRMS,
  HAS_NAME,
  HAS_NUMBER,
  has,
  IS_BRIEF,
  PASSES,
  SAYS_NOTHING,
  TELLS,
  valuesAskedFor,
} from "./marks.js";
import { MESSAGE, NOTE, REMARK } from "./statements.js";
import { ANY_VALUE, TYPE_COUNT } from "./values.js";

/** A matching statement, which a later one may correct. */
export interface Anchor {
  slot: number;
  /** Its score as a share of the best match's. */
  share: number;
}

/** A scope's statements. */
export interface StatementList extends Shortlist {
  /** By slot: their marks, with those of their short replies. */
  marks: Int32Array;
}

/**
 * The signs that a later statement is on an anchor's subject, and changes it. The weights are rounded from a fit on
 * model-labelled changes, as logarithms of odds. What only some languages give weighs least.
 */
const WEIGHT = {
  /** The rarest term that the two share, and all that they share for their length. */
  rarestTerm: 3,
  sharedTerms: 6,
  /** A type of value that the question asks for, and one that the anchor has. The rarer in the scope, the more. */
  askedType: 4,
  sameType: 1.75,
  bothNumbers: 1.5,
  numberOfItsOwn: -1,
  bothNames: 1.75,
  /** To the question in meaning, from 0 at the scope's mean to 1 at its best. */
  closeness: 5,
  newTerm: 1.25,
  sameCase: -1,
  tells: 1.5,
  changes: 1,
  confirmed: 0.5,
  passes: -1.25,
  isBrief: -1.5,
  wordiness: -1.75,
  /** Times the logarithm of the anchor's share. */
  anchorShare: 4,
  anchorWordiness: -1.5,
};

/** A later statement of no more weight is taken for other talk, as is one with fewer ties. */
export const UNRELATED = 3;
const LEAST_TIES = 1;
/** Of a wordy anchor, only so many terms on each side of its rarest match are taken for its subject. */
const NEARBY_TERMS = 8;
/** Past this, more terms do not make a statement look less related: a wordy message may hold one useful sentence. */
const LONGEST_COMPARED = 30;
/** A commoner term says too little to be worth its long list. */
const MOST_HOLDERS = 300;
const LEAST_RARITY = 0.25;

/** From 0 to 1, for what only two hold. Among few, nothing is known to be common. */
function rarityOf(holders: number, total: number): number {
  const among = Math.max(total, 20);
  return Math.min(1, inverseFrequency(holders, among) / inverseFrequency(2, among));
}

function contentTerms({ slotTerms, postings }: ScopeIndex, slot: number): number[] {
  return [...slotTerms.termIds(slot)].filter((id) => !isFunctionTerm(postings.terms.keyOf(id)!));
}

/** What an anchor is about. The index keeps a memory's terms in the order in which it first uses them. */
function subjectOf({ index, termIds }: Shortlist, slot: number): Set<number> {
  const own = contentTerms(index, slot);
  const [rarestMatch] = own
    .filter((id) => termIds.includes(id))
    .sort((a, b) => index.postings.count(a) - index.postings.count(b));
  const start = Math.max(
    0,
    Math.min(own.indexOf(rarestMatch!) - NEARBY_TERMS, own.length - 2 * NEARBY_TERMS),
  );
  const remark = remarkOn(index, slot);
  const reply =
    remark === NONE || index.statements.marks[remark]! & SAYS_NOTHING ? [] : contentTerms(index, remark);
  return new Set([...own.slice(start, start + 2 * NEARBY_TERMS), ...reply.slice(0, 2 * NEARBY_TERMS)]);
}

/** By slot: what the terms that a statement or its short reply shares with the subject are worth. */
function overlapWith({ arena }: Board, index: ScopeIndex, subject: Set<number>): Float32Array {
  const { postings, statements, lengths } = index;
  const worth = arena.zeros(Float32Array, index.slots);
  const lastTerm = arena.zeros(Uint8Array, index.slots);
  const rare = [...subject].filter((id) => postings.count(id) <= MOST_HOLDERS);
  for (const [t, id] of rare.sort((a, b) => postings.count(a) - postings.count(b)).entries()) {
    const rarity = rarityOf(postings.count(id), index.liveCount);
    if (rarity < LEAST_RARITY) break;
    const entries = postings.entries(id);
    for (let i = 0; i < entries.length; i++) {
      const holder = entries[i]! >> FREQUENCY_BITS;
      const slot = statements.kinds[holder] === REMARK ? openingOf(index, holder) : holder;
      if (lastTerm[slot] === t + 1 || statements.kinds[slot]! > MESSAGE) continue;
      const reply = remarkOn(index, slot);
      const length = Math.min(LONGEST_COMPARED, lengths[slot]!) + (reply === NONE ? 0 : lengths[reply]!);
      const share = WEIGHT.sharedTerms / Math.sqrt(Math.max(2, length) * Math.max(2, subject.size));
      worth[slot]! += rarity ** 2 * (share + (lastTerm[slot] === 0 ? WEIGHT.rarestTerm : 0));
      lastTerm[slot] = t + 1;
    }
  }
  return worth;
}

/** For each set of types: the rarity of its rarest among the statements. */
function typeRarities({ candidates, marks }: StatementList): Float64Array {
  const counts = new Int32Array(ANY_VALUE + 1);
  for (let i = 0; i < candidates.length; i++) counts[marks[candidates[i]!]! & ANY_VALUE]!++;
  const rarities = new Float64Array(ANY_VALUE + 1);
  for (let type = 1; type < 2 ** TYPE_COUNT; type *= 2) {
    let holders = 0;
    for (let types = type; types <= ANY_VALUE; types = (types + 1) | type) holders += counts[types]!;
    const rarity = rarityOf(holders, candidates.length);
    for (let lower = 0; lower < type; lower++) rarities[type + lower] = Math.max(rarity, rarities[lower]!);
  }
  return rarities;
}

/** By slot, whichever anchor a statement follows: how much it reads as news, and what ties it to the question. */
function ownMerits(
  board: Board,
  list: StatementList,
  rarities: Float64Array,
): Record<"news" | "toQuestion", Float64Array> {
  const { index, candidates, marks, scope } = list;
  const asked = valuesAskedFor(board.query.question, board.language);
  const { cosines, mean = 0, lead = 0 } = board.similarity ?? {};
  const news = board.arena.zeros(Float64Array, index.slots);
  const toQuestion = board.arena.zeros(Float64Array, index.slots);
  for (let i = 0; i < candidates.length; i++) {
    const slot = candidates[i]!;
    const own = marks[slot]!;
    // A memory with no vector has the cosine NaN.
    const closeness = (lead && (cosines![scope]![slot]! - mean) / lead) || 0;
    toQuestion[slot] = WEIGHT.askedType * rarities[own & asked]! + WEIGHT.closeness * closeness;
    news[slot] =
      WEIGHT.newTerm * Math.min(1, index.postings.introduced[slot]!) +
      WEIGHT.tells * has(own, TELLS) +
      WEIGHT.changes * has(own, CHANGES) +
      WEIGHT.confirmed * has(own, CONFIRMS) +
      WEIGHT.passes * has(own, PASSES) +
      WEIGHT.isBrief * has(own, IS_BRIEF) +
      WEIGHT.wordiness * index.statements.wordiness[slot]!;
  }
  return { news, toQuestion };
}

/** Facts that were drawn from the anchor's own turn come after it in the index, and are no later. */
function isLater({ createdAt, cases, statements }: ScopeIndex, slot: number, anchor: number): boolean {
  if (createdAt[slot] !== createdAt[anchor]) return createdAt[slot]! > createdAt[anchor]!;
  const isDrawn = statements.kinds[slot] === NOTE && statements.kinds[anchor] !== NOTE;
  return slot > anchor && !(isDrawn && cases.caseOf[slot] === cases.caseOf[anchor]);
}

/**
 * By slot: how likely each statement is to change what one of the anchors before it says. It passes `UNRELATED` only
 * if something ties it to that anchor or to the question.
 */
export function followScores(board: Board, list: StatementList, anchors: Anchor[]): Float64Array {
  const { index, candidates, marks } = list;
  const { caseOf } = index.cases;
  const scores = board.arena.zeros(Float64Array, index.slots);
  if (anchors.length === 0) return scores;
  const rarities = typeRarities(list);
  const { news, toQuestion } = ownMerits(board, list, rarities);
  for (const { slot: anchor, share } of anchors) {
    const overlap = overlapWith(board, index, subjectOf(list, anchor));
    const old = marks[anchor]!;
    const start =
      WEIGHT.anchorShare * Math.log(share) + WEIGHT.anchorWordiness * index.statements.wordiness[anchor]!;
    for (let i = 0; i < candidates.length; i++) {
      const slot = candidates[i]!;
      const own = marks[slot]!;
      if (own & SAYS_NOTHING || !isLater(index, slot, anchor)) continue;
      const ties =
        toQuestion[slot]! +
        overlap[slot]! +
        WEIGHT.sameType * rarities[own & old & ANY_VALUE]! +
        WEIGHT.bothNumbers * has(own & old, HAS_NUMBER) +
        WEIGHT.bothNames * has(own & old, HAS_NAME);
      const score =
        start +
        ties +
        news[slot]! +
        WEIGHT.numberOfItsOwn * has(own & ~old, HAS_NUMBER) +
        WEIGHT.sameCase * Number(caseOf[slot] === caseOf[anchor]);
      scores[slot] = Math.max(scores[slot]!, ties >= LEAST_TIES ? score : Math.min(score, UNRELATED));
    }
  }
  return scores;
}
