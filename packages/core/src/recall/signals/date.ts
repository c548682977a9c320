import type { Signal } from "../board.js";
import { DAY_MS, timeSince } from "../text/dates.js";

/** What a matching date adds, as a share of the best memory's score. */
const WEIGHT = 0.7;
/** People tell of an event in the days after it. */
const FADE_MS = 7 * DAY_MS;
/** What is left as soon as the period ends, so that "yesterday" is clearly not this morning. */
const JUST_AFTER = 0.8;

/** Favours memories created in, or just after, a period that the question names. */
export const date: Signal = {
  name: "date",
  effect: "add",
  prepare({ time: { periods } }) {
    if (periods.length === 0) return undefined;
    const earliest = periods[0]!.from;
    const latest = Math.max(...periods.map(({ to }) => to)) + FADE_MS;
    return {
      weigh({ candidates, index: { createdAt } }, values, unit) {
        for (let i = 0; i < candidates.length; i++) {
          const time = createdAt[candidates[i]!]!;
          if (time < earliest || time >= latest) continue;
          const since = timeSince(periods, time);
          values[i]! += WEIGHT * unit * (since < 0 ? 1 : JUST_AFTER * Math.max(0, 1 - since / FADE_MS));
        }
      },
    };
  },
};
