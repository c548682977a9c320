import { ANALYZERS } from "../languages/index.js";
import type { Analyzer } from "../text/analyzer.js";
import { isNameAt } from "../text/traits.js";
import { foldWord } from "../text/words.js";
import { Phrases, wordsIn } from "./phrases.js";
import { ANY_VALUE, PERSONAL_VALUES, VALUE_TYPES, type ValueType, writtenValues } from "./values.js";

// Marks are bits for what a message does. The lowest are the types of its values. `StatementCues` explains most others.

/** It is not only a question. */
export const TELLS: number = 1 << 9;
export const HAS_NUMBER: number = 1 << 10;
export const HAS_NAME: number = 1 << 11;
export const CHANGES: number = 1 << 12;
export const OF_SELF: number = 1 << 13;
export const LASTS: number = 1 << 14;
export const PASSES: number = 1 << 15;
export const CONFIRMS: number = 1 << 16;
export const DENIES: number = 1 << 17;
export const POINTS_BACK: number = 1 << 18;
/** It has so few words that, in any language, it may lean on the message before it. */
export const IS_BRIEF: number = 1 << 19;
/** It holds only courtesies and assent. */
export const SAYS_NOTHING: number = 1 << 20;
const ENDS_ASKING = 1 << 21;
const OPENS_QUESTION = 1 << 22;
const COURTESY = 1 << 23;

/** A longer message is read by its sentences. */
const LONGEST_STATEMENT = 120;
/** A longer reply is an essay, and a longer message no mere answer. */
export const LONGEST_REMARK = 300;
/** Of a pasted document only the ends are read, which is where people add their own words. */
const READ_AT_EACH_END = 600;
const FEW_WORDS = 4;
/** A longer message has its own subject, whatever it points at. A shorter one may not show its language. */
const SEVERAL_WORDS = 10;

const SENTENCE_END = /(?<=[\p{L}\p{N})]{3}[.!?…]+)\s+|(?<=[。！？])|\n+/u;
const QUESTION_MARK = /[?？؟][^\p{L}\p{N}]{0,4}$/u;
/** As in "I moved to Linz, can you update that?". */
const CLAUSE_BEFORE = /^[^,;¿]{12,}[,;，–—¿]|[.!] /;
const CAPITAL = /\p{Lu}/gu;

function tablesOf(languages: readonly Analyzer[]): { told: Phrases; asked: Phrases } {
  const [told, asked] = [new Phrases(), new Phrases()];
  for (const { cues } of languages) {
    const { statements } = cues;
    if (!statements) continue;
    told.add([...cues.self].join(), OF_SELF);
    told.add(statements.change, CHANGES);
    told.add(statements.lasting, LASTS);
    told.add(statements.passing, PASSES);
    told.add(statements.confirms, CONFIRMS);
    told.add(statements.pointers, POINTS_BACK);
    told.add(statements.courtesies, SAYS_NOTHING | COURTESY);
    told.add(statements.assent, SAYS_NOTHING);
    told.add(statements.calendar, VALUE_TYPES.date);
    told.add(statements.street, VALUE_TYPES.address);
    told.add(statements.card, VALUE_TYPES.card);
    told.add(statements.connectives, POINTS_BACK, "at the start");
    told.add(statements.opensQuestion, OPENS_QUESTION, "at the start");
    told.add(statements.denies, DENIES, "at the start");
    for (const [type, list] of Object.entries(statements.asksFor))
      asked.add(list, VALUE_TYPES[type as ValueType]);
  }
  return { told, asked };
}

const tables = new Map<Analyzer | undefined, ReturnType<typeof tablesOf>>();

/** With no language, those of them all. */
function tablesFor(language: Analyzer | undefined): ReturnType<typeof tablesOf> {
  if (!tables.has(language)) tables.set(language, tablesOf(language ? [language] : ANALYZERS));
  return tables.get(language)!;
}

export const has = (marks: number, mark: number): number => Number((marks & mark) !== 0);

function holdsName(text: string, { cues }: Analyzer): boolean {
  CAPITAL.lastIndex = 1;
  while (CAPITAL.test(text)) if (isNameAt(text, CAPITAL.lastIndex - 1, cues)) return true;
  return false;
}

/** The marks of a text of a sentence or a few. */
export function marksOf(text: string, language: Analyzer): number {
  const folded = foldWord(text);
  const words = wordsIn(folded);
  const isBrief = words.length <= FEW_WORDS;
  const { told } = tablesFor(isBrief ? undefined : language);
  const hasDigit = /\d/.test(folded);
  let marks = told.in(words) | writtenValues(folded, hasDigit);
  if (hasDigit) marks |= HAS_NUMBER;
  else marks &= ~(VALUE_TYPES.address | VALUE_TYPES.card);
  if (isBrief) marks |= IS_BRIEF;
  if (holdsName(text, language)) marks |= HAS_NAME;
  if (words.length > SEVERAL_WORDS) marks &= ~POINTS_BACK;
  if (!words.every((word) => told.ofWord(word) & SAYS_NOTHING)) marks &= ~SAYS_NOTHING;
  const endsAsking = QUESTION_MARK.test(folded.slice(-5));
  const onlyAsks =
    marks & OPENS_QUESTION ? !/[.!] |[.!]$/.test(folded) : endsAsking && !CLAUSE_BEFORE.test(folded);
  return marks | (endsAsking ? ENDS_ASKING : 0) | (onlyAsks ? 0 : TELLS);
}

/** Whether a word, in any language, never changes what a message says. */
export function isCourtesy(word: string): boolean {
  return (tablesFor(undefined).told.ofWord(foldWord(word)) & COURTESY) !== 0;
}

/** Whether a text holds only courtesies and assent, in any language. */
export function saysNothing(text: string): boolean {
  if (text.length > LONGEST_STATEMENT) return false;
  const { told } = tablesFor(undefined);
  return wordsIn(foldWord(text)).every((word) => told.ofWord(word) & SAYS_NOTHING);
}

/** The types of value that a question asks for. */
export function valuesAskedFor(question: string, language: Analyzer): number {
  return tablesFor(language).asked.in(wordsIn(foldWord(question.slice(0, LONGEST_REMARK))));
}

/** What a message says, by its weightiest sentence. */
export interface Statement {
  marks: number;
  /** The characters of that sentence. */
  length: number;
}

/** How often a statement's length doubles that of a plain one. */
export function wordiness(length: number): number {
  return length <= 80 ? 0 : Math.log2(length / 80);
}

/** No single weak sign is enough. */
const LEAST_LASTING = 1.25;
/** Notes and facts were kept on purpose, so in a profile they come before any message. */
export const NOTE_WEIGHT = 100;

/** How much a statement looks like something about the user that lasts. Above 0, it belongs in their profile. */
export function lastingWeight(marks: number, length: number): number {
  if ((marks & (TELLS | SAYS_NOTHING)) !== TELLS) return -Infinity;
  return (
    2 * has(marks, LASTS) +
    1.5 * has(marks, PERSONAL_VALUES) +
    (has(marks, OF_SELF) + has(marks, CHANGES) + has(marks, CONFIRMS)) +
    0.5 * (has(marks, ANY_VALUE | HAS_NUMBER) + has(marks, HAS_NAME)) -
    2 * has(marks, PASSES) -
    wordiness(length) -
    LEAST_LASTING
  );
}

/** Reads a user's message, or a note. */
export function readStatement(text: string, language: Analyzer): Statement {
  if (text.length <= LONGEST_STATEMENT) return { marks: marksOf(text, language), length: text.length };
  const isDocument = text.length > 2 * READ_AT_EACH_END;
  const ends = isDocument ? `${text.slice(0, READ_AT_EACH_END)}\n${text.slice(-READ_AT_EACH_END)}` : text;
  const sentences = ends.split(SENTENCE_END).map((sentence) => {
    const marks = marksOf(sentence, language);
    return { marks, length: sentence.length, weight: lastingWeight(marks, sentence.length) };
  });
  const { marks, length } = sentences.reduce((best, next) => (next.weight > best.weight ? next : best));
  const values = sentences.reduce((all, { marks }) => all | (marks & ANY_VALUE), 0);
  const denies = text.length <= LONGEST_REMARK ? sentences[0]!.marks & DENIES : 0;
  return { marks: (marks & ~(IS_BRIEF | POINTS_BACK | DENIES)) | values | denies, length };
}

/** Reads an assistant's reply. Of an essay, it matters only whether it ends with a question. */
export function readReply(text: string, language: Analyzer): number {
  return text.length <= LONGEST_REMARK
    ? marksOf(text, language)
    : marksOf(text.slice(-5), language) & ENDS_ASKING;
}

/** Whether a user's message is of a piece with the reply before it: a short answer to its question, or a denial. */
export function continues(reply: number, message: number): boolean {
  return has(message, DENIES) + has(reply, ENDS_ASKING) * has(message, IS_BRIEF | POINTS_BACK) > 0;
}
