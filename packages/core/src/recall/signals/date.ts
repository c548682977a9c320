import { type Signal, sumOver } from "../board.js";
import { DAY_MS, timeSince } from "../dates/periods.js";

/** What a matching date adds, as a share of the best memory's score. */
const WEIGHT = 0.7;
/** In a message of more terms than this, a date is more and more likely to be small talk. */
const MOST_TERMS = 12;
/** People tell of an event in the days after it. */
const FADE_MS = 7 * DAY_MS;
/** What is left as soon as the period ends, so that "yesterday" is clearly not this morning. */
const JUST_AFTER = 0.8;

/** A longer period is too much to share with a question that is about something else. */
const LONGEST_TO_ADMIT_MS = 2 * DAY_MS;

/**
 * Favours memories created in, or just after, a period that the question names, and those that speak of it.
 * When loose, speaking of a day that the question names is as good as sharing a term.
 */
export const date: Signal = {
  name: "date",
  effect: "add",
  prepare({ time: { periods }, speaking, query, terms }) {
    if (periods.length === 0) return undefined;
    const weight = WEIGHT * Math.min(1, MOST_TERMS / sumOver(terms, ({ weight }) => weight));
    const earliest = periods[0]!.from;
    const latest = periods.at(-1)!.to + FADE_MS;
    function nearness(time: number): number {
      if (time < earliest || time >= latest) return 0;
      const since = timeSince(periods, time);
      return since < 0 ? 1 : JUST_AFTER * Math.max(0, 1 - since / FADE_MS);
    }
    return {
      admit({ scope }, admitted) {
        if (query.match !== "loose") return;
        for (const [slot, { from, to }] of speaking[scope]!)
          if (to - from <= LONGEST_TO_ADMIT_MS) admitted[slot] = 1;
      },
      weigh({ scope, candidates, index: { createdAt } }, values, unit) {
        const speaks = speaking[scope]!;
        for (let i = 0; i < candidates.length; i++) {
          const slot = candidates[i]!;
          values[i]! += weight * unit * (speaks.has(slot) ? 1 : nearness(createdAt[slot]!));
        }
      },
    };
  },
};
