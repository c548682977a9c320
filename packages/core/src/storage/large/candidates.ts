import { inverseFrequency } from "../../recall/bm25.js";
import type { QuestionTerm } from "../../recall/question.js";
import { storedTermsFor } from "../../recall/stored-terms.js";
import type { Candidate, LiveRows, SearchIndex, WantedRows, Word } from "../../spi/search-index.js";
import type { Size } from "./sizes.js";

/** Bounds the work for a question of any length. A long message mostly says what it wants at its start or its end. */
const WORDS_AT_EACH_END = 64;
/** How many holders of the rarest words the engine weighs: so many for each word, or a share of the pool if that is more. */
const WEIGHED_PER_WORD = 200;
const SHARE_WEIGHED = 0.005;
/** A word's holders are counted up to this many, or up to that share. */
const LEAST_COUNTED = 1_000;
/** The engine knows nothing of length, so it is asked for this many times the candidates. */
const SURPLUS = 5;
const MOST_ASKED_FOR = 20_000;
/** A long text holds more of any question's words. Its weight falls with this power of its bytes. */
const LENGTH_POWER = 0.15;
/** The part of its weight that a row lends to the rows beside it in its case. */
const TO_NEIGHBOUR = 0.3;

/** A word of a question, with only the terms that some row has. */
export interface CountedWord extends Word {
  word: string;
  /** An estimate, if it is common. */
  holders: number;
}

/** By term. A count that stopped at `most` stands for any higher one. Those in `common` are not counted again. */
async function countTerms(
  index: SearchIndex,
  live: LiveRows,
  terms: number[],
  most: number,
  common: Map<number, number>,
): Promise<Map<number, number>> {
  const unknown = terms.filter((term) => !common.has(term));
  const counts = unknown.length > 0 ? await index.countHolders(live, unknown, most) : [];
  const holders = new Map(terms.map((term) => [term, common.get(term) ?? 0]));
  for (const [i, term] of unknown.entries()) {
    const count = counts[i] === most ? 2 * most : (counts[i] as number);
    holders.set(term, count);
    if (count > most) common.set(term, count);
  }
  return holders;
}

/** The words that the pool has, the rarest first. */
export async function countWords(
  index: SearchIndex,
  live: LiveRows,
  asked: QuestionTerm[],
  { rows, commonTerms }: Pick<Size, "rows" | "commonTerms">,
): Promise<CountedWord[]> {
  const words = asked
    .filter((_, i) => Math.min(i, asked.length - 1 - i) < WORDS_AT_EACH_END)
    .map((each) => ({ ...each, terms: storedTermsFor(each) }));
  const terms = [...new Set(words.flatMap(({ terms }) => terms))];
  let common = commonTerms;
  for (let most = Math.ceil(Math.max(LEAST_COUNTED, rows * SHARE_WEIGHED)); ; most *= 8) {
    const holdersOf = await countTerms(index, live, terms, most, common);
    const held = words.flatMap(({ word, weight, terms }) => {
      const holders = terms.reduce((sum, term) => sum + (holdersOf.get(term) as number), 0);
      if (holders === 0) return [];
      const rarity = inverseFrequency(holders, Math.max(holders, rows));
      const heldTerms = terms.filter((term) => holdersOf.get(term));
      return { word, holders, terms: heldTerms, weight: Math.ceil(100 * weight * rarity) };
    });
    // All holders of the rarest word are weighed, so it must be known which that is.
    if (held.length < 2 || held.some(({ holders }) => holders !== 2 * most))
      return held.sort((a, b) => a.holders - b.holders);
    common = new Map();
  }
}

/** The rarest words, as far as their holders stay within `most`, or until they are `least`. */
function rarestOf(words: CountedWord[], least: number, most: number): CountedWord[] {
  let before = 0;
  return words.filter(({ holders }) => {
    before += holders;
    return before <= most || before - holders < least;
  });
}

function bestOf(found: (Candidate & { weight: number })[], count: number): Candidate[] {
  const byPlace = new Map<string, number>();
  for (const { entityId, seq, weight, bytes } of found)
    byPlace.set(`${seq} ${entityId}`, weight / bytes ** LENGTH_POWER);
  return found
    .map((candidate) => {
      const at = (step: number): number => byPlace.get(`${candidate.seq + step} ${candidate.entityId}`) ?? 0;
      return { candidate, merit: at(0) + (candidate.hasCase ? TO_NEIGHBOUR * Math.max(at(-1), at(1)) : 0) };
    })
    .sort((a, b) => b.merit - a.merit)
    .slice(0, count)
    .map(({ candidate }) => candidate);
}

interface Weighing {
  words: CountedWord[];
  poolSize: number;
  passes(row: Candidate): boolean;
  /** With fewer candidates than this, it looks further. */
  least: number;
}

/**
 * The likeliest rows, by the words that they hold. Only the holders of the rarest words are weighed, which is what
 * makes this quicker than the engine's own ranking. It looks further while the filters leave too few.
 */
export async function likeliest(
  index: SearchIndex,
  { limit: count, ...wanted }: WantedRows,
  { words, poolSize, passes, least }: Weighing,
): Promise<Candidate[]> {
  if (words.length === 0) return [];
  let sought = rarestOf(words, count, Math.max(words.length * WEIGHED_PER_WORD, poolSize * SHARE_WEIGHED));
  for (let limit = count * SURPLUS; ; ) {
    const found = await index.heaviest({
      ...wanted,
      words,
      sought: sought.flatMap(({ terms }) => terms),
      limit,
    });
    const passing = found.filter(passes);
    const hasMore = found.length < limit ? sought.length < words.length : limit < MOST_ASKED_FOR;
    if (passing.length >= least || !hasMore) return bestOf(passing, count);
    if (found.length < limit) sought = words;
    else limit = Math.min(limit * 8, MOST_ASKED_FOR);
  }
}
