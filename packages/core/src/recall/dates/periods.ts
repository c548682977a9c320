import { partitionPoint } from "../sorted.js";

/** Milliseconds, `from <= time < to`. */
export interface Period {
  from: number;
  to: number;
}

type Unit = "day" | "week" | "month" | "year";

/** What a phrase means, whenever and wherever it is said. Months count from 0, and weekdays from Sunday. */
export type NamedDate =
  | { kind: "calendar"; year?: number; month?: number; day?: number }
  | { kind: "relative"; unit: Unit; offset: number; untilNow: boolean }
  | { kind: "weekday"; weekday: number; days: number; which?: "last" | "next" };

export const DAY_MS = 86_400_000;
const WEEK_MS = 7 * DAY_MS;

function calendarPeriod(year: number, month?: number, day?: number): Period[] {
  if (month === undefined) return [{ from: Date.UTC(year, 0), to: Date.UTC(year + 1, 0) }];
  if (day === undefined) return [{ from: Date.UTC(year, month), to: Date.UTC(year, month + 1) }];
  const from = Date.UTC(year, month, day);
  return new Date(from).getUTCMonth() === month ? [{ from, to: from + DAY_MS }] : [];
}

/** The start of the day, week (from Monday), month or year that lies `offset` of them after now. */
function startOf(unit: Unit, offset: number, now: number): number {
  const today = Math.floor(now / DAY_MS) * DAY_MS;
  if (unit === "day") return today + offset * DAY_MS;
  const date = new Date(now);
  if (unit === "week") return today - ((date.getUTCDay() + 6) % 7) * DAY_MS + offset * WEEK_MS;
  const year = date.getUTCFullYear();
  return unit === "year" ? Date.UTC(year + offset, 0) : Date.UTC(year, date.getUTCMonth() + offset);
}

function weekdayPeriods({ weekday, days, which }: NamedDate & { kind: "weekday" }, now: number): Period[] {
  const length = days * DAY_MS;
  const thisWeeks = startOf("week", 0, now) + ((weekday + 6) % 7) * DAY_MS;
  const last = thisWeeks + length > now ? thisWeeks - WEEK_MS : thisWeeks;
  const coming = last + WEEK_MS;
  // People differ on which Friday is next Friday, and "on Friday" may look either way.
  const starts =
    which === "last"
      ? [last]
      : which === "next"
        ? [coming, thisWeeks + WEEK_MS]
        : coming <= now
          ? [coming]
          : [last, coming];
  return starts.filter((from) => which !== "next" || from > now).map((from) => ({ from, to: from + length }));
}

/**
 * The periods that a date may mean when it is said at `now`. Both are on the speaker's clock, where every day has
 * 24 hours. A date without a year means the next such date, and those of `yearsBack` years before.
 */
export function periodsOf(date: NamedDate, now: number, yearsBack: number): Period[] {
  if (date.kind === "weekday") return weekdayPeriods(date, now);
  if (date.kind === "relative") {
    const { unit, offset, untilNow } = date;
    return [{ from: startOf(unit, offset, now), to: untilNow ? now + 1 : startOf(unit, offset + 1, now) }];
  }
  const { year, month, day } = date;
  if (year !== undefined) return calendarPeriod(year, month, day);
  const thisYear = new Date(now).getUTCFullYear();
  const isOver = (calendarPeriod(thisYear, month, day)[0]?.to ?? now) <= now;
  const periods: Period[] = [];
  for (let back = yearsBack; back >= 0; back--)
    periods.push(...calendarPeriod(thisYear + Number(isOver) - back, month, day));
  return periods;
}

/** In order, with those that overlap joined. */
export function merged(periods: Period[]): Period[] {
  const joined: Period[] = [];
  for (const { from, to } of periods.toSorted((a, b) => a.from - b.from)) {
    const last = joined.at(-1);
    if (last && from < last.to) last.to = Math.max(last.to, to);
    else joined.push({ from, to });
  }
  return joined;
}

/** The last of the merged periods to start by `time`. */
export function periodBy(periods: Period[], time: number): Period | undefined {
  return periods[partitionPoint(periods.length, (i) => periods[i]!.from <= time) - 1];
}

/** How long before `time` the last period to start by then ended. Negative within it. */
export function timeSince(periods: Period[], time: number): number {
  return time - (periodBy(periods, time)?.to ?? -Infinity);
}
