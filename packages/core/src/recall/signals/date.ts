import type { Signal } from "../board.js";
import { partitionPoint } from "../sorted.js";
import { DAY_MS, type Period, periodsIn } from "../text/dates.js";

/** What a matching date adds, as a share of the best memory's score. */
const WEIGHT = 0.7;
/** People tell of an event in the days after it. */
const FADE_MS = 7 * DAY_MS;

function closeness(periods: Period[], time: number): number {
  const period = periods[partitionPoint(periods.length, (i) => periods[i]!.from <= time) - 1];
  return period ? Math.min(1, Math.max(0, 1 - (time - period.to) / FADE_MS)) : 0;
}

/** Favours memories created in, or just after, a period that the question names. */
export const date: Signal = {
  name: "date",
  apply({ question, now, english, sheets, unit }) {
    const periods = periodsIn(question, now, english);
    if (periods.length === 0) return;
    const earliest = periods[0]!.from;
    const latest = Math.max(...periods.map(({ to }) => to)) + FADE_MS;
    for (const { scores, candidates, index } of sheets) {
      for (let i = 0; i < candidates.length; i++) {
        const time = index.createdAt[candidates[i]!]!;
        if (time >= earliest && time < latest)
          scores[candidates[i]!]! += WEIGHT * unit * closeness(periods, time);
      }
    }
  },
};
