import { partitionPoint } from "../sorted.js";
import type { Analyzer } from "./analyzer.js";
import { fromWallClock, toWallClock } from "./time-zone.js";
import { foldWord } from "./words.js";

/** UTC milliseconds, `from <= time < to`. */
export interface Period {
  from: number;
  to: number;
}

/** What a question says of time. */
export interface NamedTime {
  /** Earliest first. */
  periods: Period[];
  /** Whether it speaks of "last time", and of no period. */
  isLastTime: boolean;
  /** The question in lower case, without the words that say so. */
  rest: string;
}

export const DAY_MS = 86_400_000;
/** How far back a date without a year is looked for. */
const YEARS_BACK = 30;
const MAX_DATES = 4;

const MONTHS = "january february march april may june july august september october november december".split(
  " ",
);
const WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const COUNTS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
const MONTH = `(?:${MONTHS.join("|")}|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\\b\\.?`;
const DAY = String.raw`\d{1,2}(?=\b|st\b|nd\b|rd\b|th\b)`;
const YEAR = String.raw`(?:19|20)\d\d\b`;
const ORDINAL = "(?:st|nd|rd|th)?";

/** Most exact first. A form such as 01/02/2024 is ambiguous, so only its year is read. */
const CALENDAR_FORMS = [
  String.raw`\b(?<year>${YEAR})-(?<month>\d\d)(?:-(?<day>\d\d))?(?!\d)`,
  String.raw`\b(?<day>${DAY})${ORDINAL} (?:of )?(?<month>${MONTH})(?:,? ?(?<year>${YEAR}))?`,
  String.raw`\b(?<month>${MONTH}) (?:the )?(?<day>${DAY})${ORDINAL}(?:,? ?(?<year>${YEAR}))?`,
  String.raw`\b(?<month>${MONTH}),? (?:of )?(?<year>${YEAR})`,
  String.raw`\b(?:in|of|during|since|last|early|late|mid)[ -](?<month>${MONTH})`,
  String.raw`\b(?<year>${YEAR})`,
].map((form) => new RegExp(form, "g"));
const ISO_FORM = CALENDAR_FORMS.slice(0, 1);
const ANY_CALENDAR_HINT = new RegExp(String.raw`\d|\b${MONTH}`);

const RELATIVE = new RegExp(
  String.raw`\b(?:(?<word>today|tonight|this (?:morning|afternoon|evening)|(?:the )?day before yesterday|yesterday|last night)|(?<which>this|last|past) (?<span>weekend|week|month|year|${WEEKDAYS.join("|")})|(?<count>\d{1,3}|an?|${COUNTS.join("|")}) (?<unit>day|week|month|year)s? ago)\b`,
);

function monthIndex(written: string): number {
  return /\d/.test(written)
    ? Number(written) - 1
    : MONTHS.findIndex((name) => name.startsWith(written.slice(0, 3)));
}

function calendarPeriod(year: number, month?: number, day?: number): Period[] {
  if (month === undefined) return [{ from: Date.UTC(year, 0), to: Date.UTC(year + 1, 0) }];
  if (month < 0 || month > 11) return [];
  if (day === undefined) return [{ from: Date.UTC(year, month), to: Date.UTC(year, month + 1) }];
  const from = Date.UTC(year, month, day);
  return new Date(from).getUTCMonth() === month ? [{ from, to: from + DAY_MS }] : [];
}

function calendarPeriods(text: string, forms: RegExp[], now: number): [Period[], RegExp] | undefined {
  for (const form of forms) {
    const periods = [...text.matchAll(form)].slice(0, MAX_DATES).flatMap(({ groups = {} }) => {
      const month = groups.month === undefined ? undefined : monthIndex(groups.month);
      const day = groups.day === undefined ? undefined : Number(groups.day);
      if (groups.year !== undefined) return calendarPeriod(Number(groups.year), month, day);
      const thisYear = new Date(now).getUTCFullYear();
      return Array.from({ length: YEARS_BACK }, (_, back) =>
        calendarPeriod(thisYear - back, month, day),
      ).flat();
    });
    if (periods.length > 0) return [periods.sort((a, b) => a.from - b.from), form];
  }
  return undefined;
}

/** The day, week (from Monday), month or year that lies `back` of them before now. */
function unitsBack(unit: string, back: number, now: number): Period {
  const date = new Date(now);
  const [year, month, day] = [date.getUTCFullYear(), date.getUTCMonth(), date.getUTCDate()];
  const start = (offset: number): number => {
    if (unit === "year") return Date.UTC(year + offset, 0);
    if (unit === "month") return Date.UTC(year, month + offset);
    return Date.UTC(
      year,
      month,
      unit === "week" ? day - ((date.getUTCDay() + 6) % 7) + 7 * offset : day + offset,
    );
  };
  return { from: start(-back), to: start(1 - back) };
}

function relativePeriods(text: string, now: number): Period[] {
  const groups = RELATIVE.exec(text)?.groups;
  if (!groups) return [];
  const { word, which, span = "", count = "", unit } = groups;
  if (word) return [unitsBack("day", word.includes("before") ? 2 : /^(?:yes|last)/.test(word) ? 1 : 0, now)];
  if (unit) return [unitsBack(unit, Number(count) || COUNTS.indexOf(count) + 1 || 1, now)];
  const weekday = span === "weekend" ? 5 : WEEKDAYS.indexOf(span);
  if (weekday === -1) {
    const { from, to } = unitsBack(span, which === "this" ? 0 : 1, now);
    return [{ from, to: which === "past" ? now + 1 : to }];
  }
  const length = (span === "weekend" ? 2 : 1) * DAY_MS;
  let from = unitsBack("week", 0, now).from + weekday * DAY_MS;
  // Memories are of the past, so a day that has not come yet means the one a week earlier.
  if (from > now || (which !== "this" && from + length > now)) from -= 7 * DAY_MS;
  return [{ from, to: from + length }];
}

/** Outside English, only ISO dates are read. */
export function readTime(question: string, now: number, language: Analyzer, timeZone?: string): NamedTime {
  const text = foldWord(question);
  const english = language.name === "english";
  const { lastTime } = language.cues;
  // The calendar is worked out on the zone's clocks, where every day has 24 hours.
  const today = toWallClock(now, timeZone);
  const calendar = ANY_CALENDAR_HINT.test(text)
    ? calendarPeriods(text, english ? CALENDAR_FORMS : ISO_FORM, today)
    : undefined;
  const [periods, form] = calendar ?? [english ? relativePeriods(text, today) : [], RELATIVE];
  const isLastTime = periods.length === 0 && lastTime.test(text);
  return {
    periods: periods.map(({ from, to }) => ({
      from: fromWallClock(from, timeZone),
      to: fromWallClock(to, timeZone),
    })),
    isLastTime,
    rest: periods.length > 0 || isLastTime ? text.replace(isLastTime ? lastTime : form, " ") : text,
  };
}

/** How long before `time` the last period to start by then ended. Negative within it. */
export function timeSince(periods: Period[], time: number): number {
  const period = periods[partitionPoint(periods.length, (i) => periods[i]!.from <= time) - 1];
  return period ? time - period.to : Infinity;
}
