import type { Cues } from "../languages/rules.js";
import { meaningOf } from "./meaning.js";
import { merged, type Period, periodsOf } from "./periods.js";
import { datePhrasesIn } from "./phrases.js";
import { fromWallClock, toWallClock } from "./time-zone.js";

/** What a question says of time. */
export interface NamedTime {
  /** Earliest first. */
  periods: Period[];
  /** The same on the clocks of the question's zone. */
  onWallClock: Period[];
  /** When it is asked, on those clocks. */
  today: number;
  /** Whether it speaks of "last time", and of no period. */
  isLastTime: boolean;
  /** The question, folded, without the words that say so. */
  rest: string;
}

/** How far back a date without a year is looked for. */
const YEARS_BACK = 30;

/** Takes a folded question. */
export function readTime(question: string, now: number, cues: Cues, timeZone?: string): NamedTime {
  const { phrases, rest } = datePhrasesIn(question, cues.dates);
  const named = phrases.flatMap(meaningOf);
  // Beside a closer date, a number such as 2000 is more likely an amount than a year.
  const closer = named.filter((date) => date.kind !== "calendar" || date.month !== undefined);
  const today = toWallClock(now, timeZone);
  const onWallClock = merged(
    (closer.length > 0 ? closer : named).flatMap((date) => periodsOf(date, today, YEARS_BACK)),
  );
  const periods = onWallClock.map(({ from, to }) => ({
    from: fromWallClock(from, timeZone),
    to: fromWallClock(to, timeZone),
  }));
  if (periods.length > 0) return { periods, onWallClock, today, isLastTime: false, rest };
  return {
    periods,
    onWallClock,
    today,
    isLastTime: cues.lastTime.test(question),
    rest: question.split(cues.lastTime).join(" "),
  };
}
