import type { StatementCues } from "../statements/cues.js";

/**
 * What the wording of a text tells, in one language. Sets hold folded words, and patterns read folded text:
 * lower case, with no accents and "ss" for "ß". `pastWord` and `name` alone read it with its accents.
 */
export interface Cues {
  /** Words that frame a question more than they say what it is about. */
  fillers: ReadonlySet<string>;
  /** Words that ask what was said or done, and name no subject. */
  recap: ReadonlySet<string>;
  /** Words that place an event in time. */
  timeWords: ReadonlySet<string>;
  /** "I" and "we". With none, the verb tells its own subject. */
  subjects: ReadonlySet<string>;
  /** The words for the speaker, and those for the listener. */
  self: ReadonlySet<string>;
  listener: ReadonlySet<string>;
  /** A word in lower case that, after one of `subjects`, reports something done. */
  pastWord: RegExp;
  /** Sticky, and tried at each capital of the text as written. */
  name: RegExp;
  /** Questions that a time answers, and those that a name does. */
  wantsTime: RegExp;
  wantsName: RegExp;
  /** A question for what the assistant said. "Can you" and "do you know" only ask politely. */
  assistantsWords: RegExp;
  /** The conversation before this one. */
  lastTime: RegExp;
  dates: DateWords;
  statements?: StatementCues;
}

/** Turns the dates of a folded text into English, in capitals. */
export interface DateWords {
  /** Global patterns and their replacements, for what does not go word by word. They come first. */
  idioms: readonly (readonly [RegExp, string])[];
  glossary: ReadonlyMap<string, string>;
}

/** All that the ranker knows of one language. */
export interface Rules {
  /** Takes a word without accents. */
  stem(word: string): string;
  /** With their accents. */
  functionWords: readonly string[];
  /** Common words of no other language. One is enough to tell a short text by. */
  everydayWords?: readonly string[];
  /** Global. Letters that hint at the language. */
  ownLetters?: RegExp;
  /** Whether it writes compounds as one word. */
  joinsWords?: boolean;
  cues?: Cues;
}

export const words = (list: string): string[] => list.trim().split(/\s+/);
export const wordSet = (list: string): ReadonlySet<string> => new Set(words(list));

/** Reads `base:form,form` entries, and gives the base of each form. */
export function basesOf(list: string): ReadonlyMap<string, string> {
  return new Map(
    words(list).flatMap((entry) => {
      const [base = "", forms = ""] = entry.split(":");
      return forms.split(",").map((form) => [form, base] as const);
    }),
  );
}

/** Reads `english:word,word` entries, with "_" for a space. A word alone is its own translation. */
export function glossaryOf(list: string): DateWords["glossary"] {
  const entries = basesOf(list.replace(/(?<!\S)\w+(?!\S)/g, "$&:$&"));
  return new Map([...entries].map(([word, english]) => [word, english.toUpperCase().replaceAll("_", " ")]));
}

/** "11.06.2026", "11/06" and "11.6.", but not "3/4" or "2.4.1". */
export const DAY_FIRST: DateWords["idioms"] = [
  [/(?<![\d./])(\d\d?)[./](\d\d?)[./](\d{4})\b/g, "$2/$1/$3"],
  [/(?<![\d./])(\d\d?)(?:\/(\d\d)|\.(\d\d?)\.)(?![\d/])/g, "$2$3/$1"],
];

/** With dots the day is first. Which of "01/02/2024" is the month is not known, so only its year is read. */
export const EITHER_FIRST: DateWords["idioms"] = [
  [/\b\d\d?\/\d\d?\b\/?/g, " "],
  [/(?<![\d.])(\d\d?)\.(\d\d?)\.(\d{4})\b/g, "$2/$1/$3"],
];

/** Accents go before stemming, so that they cannot matter. This puts back those that a stemmer's suffixes need. */
export function withEndings(stem: Rules["stem"], endings: Record<string, string>): Rules["stem"] {
  const plainEndings = Object.keys(endings);
  return (word) => {
    const ending = plainEndings.find((plain) => word.endsWith(plain));
    return stem(ending === undefined ? word : word.slice(0, -ending.length) + endings[ending]);
  };
}

/** A capital inside a sentence. One after a comma or an opening word usually just addresses somebody. */
export const CAPITAL_IN_SENTENCE: RegExp = /(?<= \p{Ll}+ ["“«]?)\p{Lu}\p{Ll}/uy;

const NONE = new Set<string>();
const NEVER = /(?!)/;

/** For a language whose wording is not read. */
export const NO_CUES: Cues = {
  fillers: NONE,
  recap: NONE,
  timeWords: NONE,
  subjects: NONE,
  self: NONE,
  listener: NONE,
  pastWord: NEVER,
  name: CAPITAL_IN_SENTENCE,
  wantsTime: NEVER,
  wantsName: NEVER,
  assistantsWords: NEVER,
  lastTime: NEVER,
  dates: { idioms: EITHER_FIRST, glossary: new Map() },
};
