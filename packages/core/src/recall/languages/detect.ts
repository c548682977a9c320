import { UNKNOWN, WordTable } from "../index/word-table.js";
import type { Analyzer } from "../text/analyzer.js";
import { foldWord, isAscii } from "../text/words.js";
import { ANALYZERS, ENGLISH } from "./index.js";

/** The start of a long text is enough, and so is a word that only one language has, once that has enough points. */
const MOST_CHARACTERS = 400;
const ENOUGH_WORDS = 12;
const ENOUGH_POINTS = 4;
const MOST_POINTS_FOR_LETTERS = 2;
const SENTENCE_MARKS = "\n.!?:¿¡";
const [SPACE, SMALL_A, SMALL_Z, CASE_BIT] = [32, 97, 122, 0x20];
/** Settles most English texts far sooner than counting does, which keeps the build of an index quick. */
const OPENS_IN_ENGLISH = /^[ -~]{0,48}? (?:the|and|you|your|that|this|with|have|what|it|I['’](?:m|ve))\b/;
const STARTS_WITH_CAPITAL = /^\p{Lu}/u;

/** For each telltale word, a bit for each language that has it, and `EVERYDAY` if it counts twice. */
interface Telltales {
  /** Those in ASCII, by their length and hash, so that looking one up needs no string. */
  plain: WordTable;
  accented: Map<string, number>;
}

const EVERYDAY = 1 << 30;

const mix = (hash: number, letter: number): number => (Math.imul(hash, 31) + letter) | 0;

function gatherTelltales(): Telltales {
  const accented = new Map<string, number>();
  const unaccented = new Map<string, number>();
  for (const { id, rules, cues } of ANALYZERS) {
    const { functionWords, everydayWords = [] } = rules;
    for (const word of [...functionWords, ...everydayWords, ...cues.timeWords]) {
      const bits = (1 << id) | (everydayWords.includes(word) ? EVERYDAY : 0);
      // People leave accents out.
      for (const spelling of [word, foldWord(word)]) {
        const table = isAscii(spelling) ? unaccented : accented;
        table.set(spelling, (table.get(spelling) ?? 0) | bits);
      }
    }
  }
  const plain = new WordTable();
  for (const [word, languages] of unaccented)
    plain.set(word.length, Buffer.from(word).reduce(mix, 0), languages);
  return { plain, accented };
}

let telltales: Telltales | undefined;
const WITH_OWN_LETTERS = ANALYZERS.filter(({ rules }) => rules.ownLetters);
/** A language without cues needs a point more: its list of words is long, and many of them are English too. */
const START = Int32Array.from(ANALYZERS, ({ rules }) => (rules.cues ? 0 : -1));
const points = new Int32Array(START);

function award(bits: number): void {
  const worth = bits & EVERYDAY ? 2 : 1;
  for (let rest = bits & ~EVERYDAY; rest !== 0; rest &= rest - 1)
    points[31 - Math.clz32(rest & -rest)]! += worth;
}

function awardAccented(word: string, accented: Telltales["accented"]): void {
  const lowered = word.toLowerCase();
  award(accented.get(lowered) ?? 0);
  for (const { id, rules } of WITH_OWN_LETTERS)
    points[id]! += Math.min(MOST_POINTS_FOR_LETTERS, lowered.match(rules.ownLetters!)?.length ?? 0);
}

/** Past ASCII, all but the punctuation of Latin-1 and the block of quotes and dashes. */
function isLetter(character: number): boolean {
  const small = character | CASE_BIT;
  if (character < 128) return small >= SMALL_A && small <= SMALL_Z;
  return character >= 0xc0 && character >> 8 !== 0x20;
}

function settles(languages: number): boolean {
  const isOne = (languages & (languages - 1)) === 0;
  return isOne && points[31 - Math.clz32(languages)]! >= ENOUGH_POINTS;
}

function leader(fallback: Analyzer): number {
  let best = fallback.id;
  for (let id = 0; id < points.length; id++) if (points[id]! > points[best]!) best = id;
  return best;
}

/**
 * The language of a text. A function word or a letter of a language earns it a point, and an everyday word two.
 * `fallback` starts with one and wins a tie, so that a text that says little, such as "Steuer", is read in that.
 */
export function detectLanguage(text: string, fallback: Analyzer = ENGLISH): Analyzer {
  if (OPENS_IN_ENGLISH.test(text)) return ENGLISH;
  telltales ??= gatherTelltales();
  const { plain, accented } = telltales;
  points.set(START);
  points[fallback.id] = 1;
  const end = Math.min(text.length, MOST_CHARACTERS);
  let opensSentence = true;
  for (let at = 0, found = 0; at < end && found < ENOUGH_WORDS; at++) {
    const start = at;
    let hash = 0;
    let widest = 0;
    for (; at < end; at++) {
      const character = text.charCodeAt(at);
      if (!isLetter(character)) break;
      widest |= character;
      hash = mix(hash, character | CASE_BIT);
    }
    // Inside a sentence a capital marks a name, which may come from anywhere: "Las Vegas", "Müller".
    if (widest >= 128) {
      const word = text.slice(start, at);
      if (opensSentence || !STARTS_WITH_CAPITAL.test(word)) awardAccented(word, accented);
    } else if (at > start && (opensSentence || text.charCodeAt(start) >= SMALL_A)) {
      const languages = plain.get(at - start, hash);
      if (languages !== UNKNOWN) {
        award(languages);
        found++;
        if (settles(languages & ~EVERYDAY)) break;
      }
    }
    if (at === end || text.charCodeAt(at) === SPACE) {
      opensSentence &&= at === start;
      continue;
    }
    const mark = text.charAt(at);
    if (mark === "¿" || mark === "¡") awardAccented(mark, accented);
    opensSentence = (opensSentence && at === start) || SENTENCE_MARKS.includes(mark);
  }
  return ANALYZERS[leader(fallback)]!;
}

/** The language that most of some texts are in, given how many are in each, by id. */
export function commonest(counts: readonly number[]): Analyzer {
  return ANALYZERS[counts.indexOf(Math.max(...counts))]!;
}
