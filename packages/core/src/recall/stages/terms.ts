import { type BoardTerm, sumOver } from "../board.js";
import { FREQUENCY_BITS } from "../index/postings.js";
import type { ScopeIndex } from "../index/scope-index.js";
import { ANALYZERS, ENGLISH } from "../languages/index.js";
import type { QuestionTerm } from "../question.js";
import { type Analyzer, isFunctionTerm } from "../text/analyzer.js";
import {
  endsInPart,
  isFormOf,
  isJoinedWith,
  isMisspeltAs,
  isPlainWord,
  mayHaveForms,
  stemAsLastPart,
} from "../text/likeness.js";

/** The share of a term's memories that must have it as their speaker. */
const SPEAKER_SHARE = 0.25;
/** What a stand-in counts for, beside the question's own word or in its absence. */
const BESIDE_WORD = 0.3;
const WITHOUT_WORD = 0.7;
/** These bound the work for a question of any length. */
const MAX_TERMS = 256;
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

function isHeldIn({ id }: Analyzer, term: string, indexes: ScopeIndex[]): boolean {
  return indexes.some(({ postings, languages }) => {
    const termId = postings.terms.find(term);
    return (
      termId !== undefined &&
      postings.entries(termId).some((entry) => languages[entry >> FREQUENCY_BITS] === id)
    );
  });
}

/** The scopes' plain words that share `letters` at either end with a term, and that `accepts` takes. */
function alike(
  term: string,
  letters: 2 | 3,
  indexes: ScopeIndex[],
  accepts: (other: string) => boolean,
): string[] {
  return indexes.flatMap(({ postings }) => postings.spellings.alike(term, letters, accepts));
}

/** A text too short to tell its language was read as English. These are the forms of a word that such texts hold. */
function formsReadAsEnglish(term: string, language: Analyzer, indexes: ScopeIndex[]): string[] {
  if (!isPlainWord(term)) return [];
  // The English stemmer may have taken an "s" off.
  const isForm = (other: string): boolean =>
    other.startsWith(term) && (language.stem(other) === term || language.stem(`${other}s`) === term);
  const forms = alike(term, 3, indexes, isForm);
  return forms.filter((form) => isHeldIn(ENGLISH, form, indexes)).sort();
}

/**
 * The terms under which the scopes hold a word. Each memory was read in its own language, so the word is read in each
 * of those too. Such a reading counts only if a memory of that language has it: the German stem of "corner" is "corn".
 */
function readingsOf(asked: QuestionTerm, own: Analyzer, others: Analyzer[], indexes: ScopeIndex[]): string[] {
  const readings = [asked.term];
  for (const other of others) {
    const term = other.term(asked.word);
    // A word that carries meaning in the question is not the function word that another language spells alike.
    const isFalseFriend = isFunctionTerm(term) && !isFunctionTerm(asked.term);
    if (term !== asked.term && !isFalseFriend && isHeldIn(other, term, indexes)) readings.push(term);
    if (other === ENGLISH) readings.push(...formsReadAsEnglish(asked.term, own, indexes));
  }
  return [...new Set(readings)];
}

/** The scopes' other forms and compounds of a word in one language and, if they lack the word, its near spellings. */
function standInsIn(language: Analyzer, word: string, isAbsent: boolean, indexes: ScopeIndex[]): string[] {
  const term = language.term(word);
  if (!isPlainWord(term) || (!isAbsent && !mayHaveForms(term, language))) return [];
  const { joinsWords = false } = language.rules;
  const accepts = (other: string): boolean =>
    isFormOf(term, other, isAbsent) ||
    (joinsWords && isJoinedWith(term, other)) ||
    (isAbsent && isMisspeltAs(word, term, other));
  // Another form keeps three letters at one end, and a slip may leave only two.
  const found = alike(term, isAbsent ? 2 : 3, indexes, accepts);
  const part = joinsWords || isAbsent ? stemAsLastPart(word, language) : undefined;
  if (part === undefined || (part === term && !joinsWords)) return found;
  return [...found, ...alike(part, 3, indexes, (other) => endsInPart(other, part))];
}

/** The stand-ins of a word in the question's language and the memories'. The closest in length come first. */
function standInsFor(
  { term, word, memories }: BoardTerm,
  own: Analyzer,
  others: Analyzer[],
  indexes: ScopeIndex[],
): string[] {
  const found = standInsIn(own, word, memories === 0, indexes);
  // A language that has the same term for a word that is there, and does not join words, would find the same forms.
  const mayFindMore = (other: Analyzer): boolean =>
    memories === 0 || other.rules.joinsWords === true || other.term(word) !== own.term(word);
  for (const other of others.filter(mayFindMore))
    found.push(
      ...standInsIn(other, word, memories === 0, indexes).filter((form) => isHeldIn(other, form, indexes)),
    );
  const distance = (other: string): number => Math.abs(other.length - term.length);
  return [...new Set(found)]
    .sort((a, b) => distance(a) - distance(b) || (a < b ? -1 : 1))
    .slice(0, MAX_STAND_INS);
}

/** A long question's commonest terms are most of the work of ranking, and move its order least. */
function keepRarest(terms: Map<string, BoardTerm>): void {
  const held = [...terms.values()].filter(({ memories }) => memories > 0);
  for (const { term } of held.sort((a, b) => a.memories - b.memories).slice(MAX_TERMS)) terms.delete(term);
}

/** The question's terms as the scopes know them, followed when `loose` by the terms that may stand in for them. */
export function lookUpTerms(
  asked: QuestionTerm[],
  language: Analyzer,
  indexes: ScopeIndex[],
  loose: boolean,
): BoardTerm[] {
  const others = ANALYZERS.filter(
    (other) => other !== language && indexes.some(({ inLanguage }) => inLanguage[other.id]! > 0),
  );
  const terms = new Map<string, BoardTerm>();
  const looseWords: BoardTerm[] = [];
  for (const each of asked) {
    const readings = readingsOf(each, language, others, indexes).map((term) =>
      describe({ ...each, term }, indexes),
    );
    // However it was read, it is one word, and as common as all its readings together.
    const memories = Math.min(
      sumOver(readings, ({ memories }) => memories),
      sumOver(indexes, ({ liveCount }) => liveCount),
    );
    for (const reading of memories === 0 ? readings : readings.filter(({ memories }) => memories > 0))
      if (!terms.has(reading.term)) terms.set(reading.term, { ...reading, memories });
    if (loose && !each.isExact && isPlainWord(each.term) && !readings.some(({ isSpeaker }) => isSpeaker))
      looseWords.push({ ...readings[0]!, memories });
  }
  if (terms.size > MAX_TERMS) keepRarest(terms);
  for (const own of looseWords.slice(0, MAX_LOOSE_WORDS)) {
    const weight = own.weight * (own.memories === 0 ? WITHOUT_WORD : BESIDE_WORD);
    for (const term of standInsFor(own, language, others, indexes))
      if (!terms.has(term))
        terms.set(term, describe({ term, word: own.word, weight }, indexes, own.memories));
  }
  return [...terms.values()];
}
