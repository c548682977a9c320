import type { BoardTerm } from "../board.js";
import type { ScopeIndex } from "../index/scope-index.js";
import type { QuestionTerm } from "../question.js";
import { isFormOf, isMisspeltAs, isPlainWord, mayHaveForms } from "../text/likeness.js";

/** The share of a term's memories that must have it as their speaker. */
const SPEAKER_SHARE = 0.25;
/** What a stand-in counts for, beside the question's own word or in its absence. */
const BESIDE_WORD = 0.3;
const WITHOUT_WORD = 0.7;
/** These bound the work for a question of any length. */
const MAX_LOOSE_WORDS = 48;
const MAX_STAND_INS = 6;

function describe({ term, word, weight }: QuestionTerm, indexes: ScopeIndex[], atLeast = 0): BoardTerm {
  let memories = 0;
  let spoken = 0;
  for (const { postings, speakers } of indexes) {
    const id = postings.terms.find(term);
    if (id === undefined) continue;
    memories += postings.count(id);
    spoken += speakers.get(id) ?? 0;
  }
  const isSpeaker = spoken > 0 && spoken >= memories * SPEAKER_SHARE;
  return { term, word, weight, memories: Math.max(memories, atLeast), isSpeaker };
}

/** The scopes' other forms of a word and, if they lack the word, its near spellings. The closest in length come first. */
function standInsFor({ term, word, memories }: BoardTerm, indexes: ScopeIndex[]): string[] {
  const isAbsent = memories === 0;
  if (!isAbsent && !mayHaveForms(term)) return [];
  const accepts = (other: string): boolean =>
    isFormOf(term, other, isAbsent) || (isAbsent && isMisspeltAs(word, term, other));
  // Another form keeps three letters at one end, and a slip may leave only two.
  const found = indexes.flatMap(({ postings }) => postings.spellings.alike(term, isAbsent ? 2 : 3, accepts));
  if (found.length < 2) return found;
  const distance = (other: string): number => Math.abs(other.length - term.length);
  return [...new Set(found)]
    .sort((a, b) => distance(a) - distance(b) || (a < b ? -1 : 1))
    .slice(0, MAX_STAND_INS);
}

/** The question's terms as the scopes know them, followed when `loose` by the terms that may stand in for them. */
export function lookUpTerms(asked: QuestionTerm[], indexes: ScopeIndex[], loose: boolean): BoardTerm[] {
  const terms = asked.map((term) => describe(term, indexes));
  if (!loose) return terms;
  const taken = new Set(asked.map(({ term }) => term));
  const words = terms.filter(
    ({ term, isSpeaker }, t) => !isSpeaker && !asked[t]!.isExact && isPlainWord(term),
  );
  for (const own of words.slice(0, MAX_LOOSE_WORDS)) {
    const weight = own.weight * (own.memories === 0 ? WITHOUT_WORD : BESIDE_WORD);
    for (const term of standInsFor(own, indexes)) {
      if (taken.has(term)) continue;
      taken.add(term);
      terms.push(describe({ term, word: own.word, weight }, indexes, own.memories));
    }
  }
  return terms;
}
