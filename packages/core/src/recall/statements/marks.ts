import { ANALYZERS } from "../languages/index.js";
import type { Analyzer } from "../text/analyzer.js";
import { isNameAt } from "../text/traits.js";
import { Phrases, wordsIn } from "./phrases.js";
import { ANY_VALUE, PERSONAL_VALUES, VALUE_TYPES, type ValueType, writtenValues } from "./values.js";

// Marks are bits for what a message does. The lowest are the types of its values. `StatementCues` explains most others.

/** It is not only a question. */
export const TELLS: number = 1 << 9;
export const HAS_NUMBER: number = 1 << 10;
export const HAS_NAME: number = 1 << 11;
export const CHANGES: number = 1 << 12;
const OF_SELF = 1 << 13;
const LASTS = 1 << 14;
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
const IS_FACT = 1 << 24;

const PLAIN_LENGTH = 80;
/** A longer message is read by its sentences. */
export const LONGEST_STATEMENT = 120;
/** A longer reply is an essay, and a longer message no mere answer. */
export const LONGEST_REMARK = 300;
/** Of a pasted document only the ends are read, which is where people add their own words. */
const READ_AT_EACH_END = 600;
const FEW_WORDS = 4;
/** A longer message has its own subject, whatever it points at. */
const SEVERAL_WORDS = 10;

/** The full stop of "1." or "Dr." ends none. */
const SENTENCE = /\S.*?(?:[.!?…](?<=[^\s.]{3}.)[.!?…]*(?=\s)|[。！？]|$)/gm;
const FULL_STOP = /[.!](?: |$)/;
const DIGIT = /\d/;
const QUESTION_MARK = /[?？؟][^\p{L}\p{N}]{0,4}$/u;
/** As in "I moved to Linz, can you update that?". */
const CLAUSE_BEFORE = /^[^,;¿]{12,}[,;，–—¿]|[.!] /;
const CAPITAL = /\p{Lu}/gu;

interface Tables {
  told: Phrases;
  asked: Phrases;
}

function tablesOf(languages: readonly Analyzer[]): Tables {
  const atStart = (phrases: string): string => `^${phrases.replaceAll(",", ",^")}`;
  const told: [string, number][] = [];
  const asked: [string, number][] = [];
  for (const { statements, self } of languages.map(({ cues }) => cues)) {
    if (!statements) continue;
    told.push(
      [[...self].join(), OF_SELF],
      [statements.change, CHANGES],
      [statements.lasting, LASTS],
      [statements.passing, PASSES],
      [statements.confirms, CONFIRMS],
      [statements.pointers, POINTS_BACK],
      [statements.courtesies, SAYS_NOTHING],
      [statements.assent, SAYS_NOTHING],
      [statements.calendar, VALUE_TYPES.date],
      [statements.street, VALUE_TYPES.address],
      [statements.card, VALUE_TYPES.card],
      [atStart(statements.connectives), POINTS_BACK],
      [atStart(statements.opensQuestion), OPENS_QUESTION],
      [atStart(statements.denies), DENIES],
    );
    for (const [type, phrases] of Object.entries(statements.asksFor))
      asked.push([phrases, VALUE_TYPES[type as ValueType]]);
  }
  return { told: new Phrases(told), asked: new Phrases(asked) };
}

/** By the id of a language, and last those of them all. Each is made when it is first needed. */
const tables: Tables[] = [];

function tablesFor(language?: Analyzer): Tables {
  const id = language?.id ?? ANALYZERS.length;
  tables[id] ??= tablesOf(language ? [language] : ANALYZERS);
  return tables[id];
}

export const has = (marks: number, mark: number): number => Number((marks & mark) !== 0);

function holdsName(text: string, { cues }: Analyzer): boolean {
  CAPITAL.lastIndex = 1;
  while (CAPITAL.test(text)) if (isNameAt(text, CAPITAL.lastIndex - 1, cues)) return true;
  return false;
}

/** The marks of a text of a sentence or a few. */
function marksOf(text: string, language: Analyzer): number {
  const words = wordsIn(text);
  const isBrief = words.length <= FEW_WORDS;
  // So few words may not show their language.
  const { told } = tablesFor(isBrief ? undefined : language);
  const hasDigit = DIGIT.test(text);
  let marks = told.in(words) & ~(hasDigit ? 0 : VALUE_TYPES.address | VALUE_TYPES.card);
  marks |= writtenValues(text, hasDigit) | (hasDigit ? HAS_NUMBER : 0) | (isBrief ? IS_BRIEF : 0);
  if (holdsName(text, language)) marks |= HAS_NAME;
  if (words.length > SEVERAL_WORDS) marks &= ~POINTS_BACK;
  if (!words.every((word) => told.ofWord(word) & SAYS_NOTHING)) marks &= ~SAYS_NOTHING;
  if (QUESTION_MARK.test(text.slice(-5))) marks |= ENDS_ASKING;
  const onlyAsks =
    marks & OPENS_QUESTION ? !FULL_STOP.test(text) : marks & ENDS_ASKING && !CLAUSE_BEFORE.test(text);
  return onlyAsks ? marks : marks | TELLS;
}

const COURTESIES = new Set(ANALYZERS.flatMap(({ cues }) => cues.statements?.courtesies.split(/,\s*/) ?? []));

/** Whether a word in lower case, of any language, never changes what a message says. */
export const isCourtesy = (word: string): boolean => COURTESIES.has(word);

/** Whether a text holds only courtesies and assent, in any language. */
export function saysNothing(text: string): boolean {
  const { told } = tablesFor();
  return text.length <= LONGEST_STATEMENT && wordsIn(text).every((word) => told.ofWord(word) & SAYS_NOTHING);
}

/** The types of value that a question asks for. */
export function valuesAskedFor(question: string, language: Analyzer): number {
  return tablesFor(language).asked.in(wordsIn(question.slice(0, LONGEST_REMARK)));
}

/** What a message says, by its weightiest sentence. */
export interface Statement {
  marks: number;
  /** How often that sentence's length doubles that of a plain one. */
  wordiness: number;
}

const wordinessOf = ({ length }: string): number => Math.max(0, Math.log2(length / PLAIN_LENGTH));

/** No single weak sign is enough. */
const LEAST_LASTING = 1.25;
/** In a profile, facts come before all else. */
const FACT_WEIGHT = 100;

/** How much a statement looks like something about the user that lasts. Above 0, it belongs in their profile. */
export function lastingWeight(marks: number, wordiness: number): number {
  if (marks & IS_FACT) return FACT_WEIGHT;
  if ((marks & (TELLS | SAYS_NOTHING)) !== TELLS) return -Infinity;
  return (
    2 * has(marks, LASTS) +
    1.5 * has(marks, PERSONAL_VALUES) +
    (has(marks, OF_SELF) + has(marks, CHANGES) + has(marks, CONFIRMS)) +
    0.5 * (has(marks, ANY_VALUE | HAS_NUMBER) + has(marks, HAS_NAME)) -
    2 * has(marks, PASSES) -
    wordiness -
    LEAST_LASTING
  );
}

/** Reads a user's message. */
export function readStatement(text: string, language: Analyzer): Statement {
  if (text.length <= LONGEST_STATEMENT)
    return { marks: marksOf(text, language), wordiness: wordinessOf(text) };
  const isDocument = text.length > 2 * READ_AT_EACH_END;
  const ends = isDocument ? `${text.slice(0, READ_AT_EACH_END)}\n${text.slice(-READ_AT_EACH_END)}` : text;
  const sentences = (ends.match(SENTENCE) ?? [""]).map((sentence) => {
    const marks = marksOf(sentence, language);
    const wordiness = wordinessOf(sentence);
    return { marks, wordiness, weight: lastingWeight(marks, wordiness) };
  });
  const { marks, wordiness } = sentences.reduce((best, next) => (next.weight > best.weight ? next : best));
  const values = sentences.reduce((all, { marks }) => all | (marks & ANY_VALUE), 0);
  const denies = text.length <= LONGEST_REMARK ? sentences[0]!.marks & DENIES : 0;
  return { marks: (marks & ~(IS_BRIEF | POINTS_BACK | DENIES)) | values | denies, wordiness };
}

/** A memory that has no role. `kind` is its attribute of that name. */
export interface Note {
  text: string;
  kind?: unknown;
  caseId?: string;
  factId?: string;
}

/**
 * A fact tells something however it is worded, as in "Is vegetarian". A summary, or a note outside any case, was kept
 * on purpose. Any other may be a line of an imported chat, so it is read as a message is.
 */
export function readNote({ text, kind, caseId, factId }: Note, language: Analyzer): Statement {
  const { marks, wordiness } = readStatement(text, language);
  if (kind === "fact" || kind === "preference" || (kind === undefined && factId !== undefined))
    return { marks: (marks & ~SAYS_NOTHING) | TELLS | IS_FACT, wordiness };
  const isKept = kind === undefined ? caseId === undefined : kind !== "message";
  return { marks: isKept ? marks | LASTS : marks, wordiness };
}

/** Reads an assistant's reply. Of an essay, it matters only whether it ends with a question. */
export function readReply(text: string, language: Analyzer): number {
  if (text.length > LONGEST_REMARK) return marksOf(text.slice(-5), language) & ENDS_ASKING;
  const marks = marksOf(text, language);
  // An assistant gives a street's name its capital, and "Invoice 105 is on its way" has none.
  return marks & HAS_NAME ? marks : marks & ~VALUE_TYPES.address;
}

/** Whether a user's message is of a piece with the reply before it: a short answer to its question, or a denial. */
export function continues(reply: number, message: number): boolean {
  return has(message, DENIES) + has(reply, ENDS_ASKING) * has(message, IS_BRIEF | POINTS_BACK) > 0;
}
