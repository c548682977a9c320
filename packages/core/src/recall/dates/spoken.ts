import type { ScopeIndex } from "../index/scope-index.js";
import { DAY_MS, type NamedDate, type Period, periodBy, periodsOf } from "./periods.js";
import { toWallClock } from "./time-zone.js";

/** A weekend is still about its Saturday, but next month is about no one day. */
const SHORT_MS = 2 * DAY_MS;

const MOST_DAYS = { day: 1, week: 7, month: 31, year: 366 };

/** No period that a date means lies further than this from when it was said. */
function reachOf(date: NamedDate): number {
  if (date.kind === "relative") return (Math.abs(date.offset) + 2) * MOST_DAYS[date.unit] * DAY_MS;
  return date.kind === "weekday" ? 3 * MOST_DAYS.week * DAY_MS : Infinity;
}

function meets(date: NamedDate, saidAt: number, asked: Period[]): Period | undefined {
  for (const { from, to } of periodsOf(date, saidAt, 1)) {
    const period = periodBy(asked, to - 1);
    if (period && period.to > from && to - from <= Math.max(SHORT_MS, period.to - period.from)) return period;
  }
  return undefined;
}

/** Gives `find`'s answer for each day once. */
function daily<T>(find: (day: number) => T): (time: number) => T {
  const known = new Map<number, T>();
  return (time) => {
    const day = Math.floor(time / DAY_MS);
    if (!known.has(day)) known.set(day, find(day * DAY_MS));
    return known.get(day) as T;
  };
}

/** By slot: the period that a memory speaks of, among those `asked`, which are on the zone's clocks. */
export function speakingOf(asked: Period[], index: ScopeIndex, timeZone?: string): Map<number, Period> {
  const found = new Map<number, Period>();
  if (asked.length === 0) return found;
  // Asking for a zone's offset is slow, and on the day that it changes an hour's error is bearable.
  const offsetAt = daily((day) => toWallClock(day, timeZone) - day);
  const [earliest, latest] = [asked[0]!.from, asked.at(-1)!.to];
  index.spokenDates.forEach((date, slot) => {
    const createdAt = index.createdAt[slot]!;
    if (Math.max(earliest - createdAt, createdAt - latest) > reachOf(date)) return;
    const period = meets(date, createdAt + (timeZone === undefined ? 0 : offsetAt(createdAt)), asked);
    if (period) found.set(slot, period);
  });
  return found;
}
