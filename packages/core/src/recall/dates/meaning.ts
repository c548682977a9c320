import type { Chrono, ParsedResult } from "chrono-node/en";
import { ANALYZERS } from "../languages/index.js";
import { remembering } from "../text/remembering.js";
import { foldWord } from "../text/words.js";
import { DAY_MS, type NamedDate } from "./periods.js";
import { datePhrasesIn } from "./phrases.js";

const SATURDAY = 6;
/** Keeps every period within what a `Date` can hold. */
const MOST_YEARS = 1000;
/** Any moment would do that is far from midnight, and in a leap year. */
const REFERENCE = { instant: new Date("2024-03-13T12:00Z"), timezone: 0 };

const MONTH = /JAN|FEB|MAR|APR|MAY|JU[NL]|AUG|SEP|OCT|NOV|DEC|\d[-/]\d/;
/** Without such a word before it, a month is as likely a verb or a name. */
const BEFORE_MONTH = /(?:IN|OF|LAST|NEXT)[ -]$/;
const YEAR = /\b(?:19|20)\d\d\b/;
const WEEKDAY = /(?:MON|TUES|WEDNES|THURS|FRI|SATUR|SUN)DAY|WEEKEND/;
const UP_TO_NOW = /PAST|LAST \w+ \w+S\b/;

const UNIT = "(?:[A-Z]*DAY|WEEKEND|WEEK|MONTH|YEAR)S?";
/** Into the form that the library reads, from "ago 3 days", "week last" and "2021-07". */
const TIDYING: [RegExp, string][] = [
  [/ +/g, " "],
  [new RegExp(`AGO (\\w+ ${UNIT})\\b(?! AGO)`, "g"), "$1 AGO"],
  [new RegExp(`\\b(${UNIT}) (LAST|NEXT)\\b(?! ${UNIT})`, "g"), "$2 $1"],
  [/\b((?:19|20)\d\d)-(\d\d)(?![-\d])/g, "$2/$1"],
];

let parser: Chrono | undefined;

/** The library takes a third as long to load as all of this package, so it waits for a question that has a date. */
export async function loadParserFor(question: string): Promise<void> {
  if (parser) return;
  const folded = foldWord(question);
  const tables = new Set(ANALYZERS.map(({ cues }) => cues.dates));
  if ([...tables].some((table) => datePhrasesIn(folded, table).phrases.length > 0))
    parser = (await import("chrono-node/en")).casual;
}

function onCalendar({ start, text, index }: ParsedResult, phrase: string): NamedDate[] {
  const year = YEAR.test(text) ? start.get("year")! : undefined;
  const day = start.isCertain("day") ? start.get("day")! : undefined;
  if (year === undefined && day === undefined && !BEFORE_MONTH.test(phrase.slice(0, index))) return [];
  return [{ kind: "calendar", year, month: start.get("month")! - 1, day }];
}

function fromNow({ start, text }: ParsedResult): NamedDate[] {
  const weekday = WEEKDAY.exec(text)?.[0];
  if (weekday) {
    const which = /[LP]AST/.test(text) ? "last" : text.includes("NEXT") ? "next" : undefined;
    const isWeekend = weekday === "WEEKEND";
    return [
      {
        kind: "weekday",
        weekday: isWeekend ? SATURDAY : start.get("weekday")!,
        days: isWeekend ? 2 : 1,
        which,
      },
    ];
  }
  // A number alone may be read as a time of day.
  const named = /DAY|NIGHT|MORROW|WEEK|MONTH|YEAR/.exec(text)?.[0].toLowerCase();
  if (!named) return [];
  const unit = named === "week" || named === "month" || named === "year" ? named : "day";
  const { instant } = REFERENCE;
  const [year, month] = [start.get("year")!, start.get("month")! - 1];
  const days = Math.round((Date.UTC(year, month, start.get("day")!, 12) - +instant) / DAY_MS);
  const years = year - instant.getUTCFullYear();
  if (Math.abs(years) > MOST_YEARS) return [];
  const offsets = {
    day: days,
    week: Math.round(days / 7),
    month: 12 * years + month - instant.getUTCMonth(),
    year: years,
  };
  return [{ kind: "relative", unit, offset: offsets[unit], untilNow: UP_TO_NOW.test(text) }];
}

/** Takes a phrase of `datePhrasesIn`, after `loadParserFor`. The calendar wins: "the last week of July" is not last week. */
export const meaningOf: (run: string) => readonly NamedDate[] = remembering((run): NamedDate[] => {
  const phrase = TIDYING.reduce((text, [from, to]) => text.replace(from, to), run);
  const results = parser!.parse(phrase, REFERENCE);
  const dates = results
    .filter(({ text }) => MONTH.test(text))
    .flatMap((result) => onCalendar(result, phrase));
  if (dates.length > 0) return dates;
  const relative = results.filter(({ text }) => !MONTH.test(text)).flatMap(fromNow);
  const year = YEAR.exec(phrase)?.[0];
  return relative.length > 0 || year === undefined ? relative : [{ kind: "calendar", year: Number(year) }];
});
