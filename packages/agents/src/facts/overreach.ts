import { Wording } from "@casemem/core/internal";
import { asQuestion, wordsOf } from "../text.js";

// A model can quote a message rightly and still write a fact that it does not state. These checks go by words alone,
// so they catch what is made up or turned around, and not every wrong paraphrase.

/** A fact needs a few words of its own, as in "Prefers to be contacted by email" for "Email me". */
const OWN_WORDS = 2;
/** Words that a fact is put in, which claim nothing: "The user has a dog named Bruno". */
const FRAME = new Set(["user", "named"]);
/** Two words that begin with so many of the same letters count as forms of one, as "Kraków" and "Krakowie" do. */
const SAME_START = 4;
const SENTENCE_END = /(?<=[.!?])\s+|(?<=[。！？])/;
const CLAUSE_END = /(?<=[.!?,;:])\s+|(?<=[。！？，；])|\n| (?:and|but|und|aber|et|mais|y|pero) /i;
/** Has a capital, and does not open its sentence. */
const NAME = /(?<=\s)\p{Lu}[\p{L}\p{M}]+/gu;
const NEGATION =
  /n['’]t\b|(?<!\p{L})(?:not?|never|cannot|nicht|nie|kein\p{L}*|pas|jamais|nunca|não|non|niet|geen)(?!\p{L})|[不没]/iu;
/** How a fact may put a "not" in other words. */
const AVERSION = /\b(?:avoid|dislike|hate|without|unable|stopped|quit|former|used to)/i;
const RELATION =
  /\b(?:sister|brother|mother|m[ou]m|father|dad|parent|wife|husband|partner|daughter|son|child|children|kid|(?:boy|girl)?friend|colleague|boss|neighbou?r)s?\b/i;
/** As "My sister lives in Oslo" is, and "My sister says I snore" is not. */
const ABOUT_RELATION = new RegExp(`^\\s*my ${RELATION.source}(?!.*\\b(?:I|me|we|us)\\b)`, "i");

/** Why a fact says more than the text that it was drawn from, if it does. `replaced` is the fact that it changes. */
export function overreachOf(fact: string, said: string, replaced = ""): string | undefined {
  const source = asQuestion(said);
  const wording = new Wording(source);
  const tellingWordsOf = (text: string): string[] =>
    [...new Set(wordsOf(text))].filter((word) => !FRAME.has(word) && wording.termsOf(word).length > 0);
  const formsOf = (word: string): string[] => [word.slice(0, SAME_START), ...wording.termsOf(word)];
  function occursIn(text: string): (word: string) => boolean {
    const forms = new Set([...new Set(wordsOf(text))].flatMap(formsOf));
    return (word) => formsOf(word).some((form) => forms.has(form));
  }

  const isKnown = occursIn(`${source}\n${replaced}`);
  for (const sentence of fact.split(SENTENCE_END)) {
    if (!(sentence.match(NAME) ?? []).flatMap(tellingWordsOf).every(isKnown))
      return "it has a name that the user did not give.";
    const words = tellingWordsOf(sentence);
    const known = words.filter(isKnown).length;
    if (words.length - known > (known === 0 ? 0 : known + OWN_WORDS))
      return "it says more than the user did.";
  }

  const words = tellingWordsOf(fact);
  const taken = words.filter(occursIn(source));
  function misreadingOf(clause: string): string | undefined {
    // A question can mention a fact in passing. One that restates the question, or adds to it, is a guess at its answer.
    const isGuess = taken.length < words.length || tellingWordsOf(clause).every(occursIn(fact));
    if (isGuess && /[?？؟]\s*$/.test(clause)) return "the user only asked it.";
    if (ABOUT_RELATION.test(clause) && !RELATION.test(fact)) return "the user said it of someone else.";
    const negation = NEGATION.test(fact) || AVERSION.test(fact) ? null : NEGATION.exec(clause);
    if (!negation) return undefined;
    const denied = clause.slice(negation.index + negation[0].length);
    const isDenied = tellingWordsOf(denied).length === 0 || taken.some(occursIn(denied));
    return isDenied ? "the user denied it." : undefined;
  }
  // If the fact's words stand together in several clauses, one that bears it out is enough.
  const misreadings = source
    .split(CLAUSE_END)
    .filter((clause) => taken.length > 0 && taken.every(occursIn(clause)))
    .map(misreadingOf);
  return misreadings.every(Boolean) ? misreadings[0] : undefined;
}
