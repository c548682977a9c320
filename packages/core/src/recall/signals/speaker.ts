import type { Signal } from "../board.js";
import { NONE } from "../index/arrays.js";

/** The first name in a question is usually its subject. */
const FIRST_NAMED = 1.7;
const ALSO_NAMED = 1.5;

/** Favours "Ada: ..." when the question names Ada. */
export const speaker: Signal = {
  name: "speaker",
  effect: "multiply",
  prepare({ terms }) {
    const named = terms.flatMap(({ isSpeaker }, t) => (isSpeaker ? t : []));
    if (named.length === 0) return undefined;
    return {
      weigh({ candidates, termIds, index: { labels } }, values) {
        const first = termIds[named[0]!];
        const others = new Set(named.slice(1).map((t) => termIds[t]));
        for (let i = 0; i < candidates.length; i++) {
          const label = labels[candidates[i]!];
          if (label === NONE) values[i] = 1;
          else if (label === first) values[i] = FIRST_NAMED;
          else values[i] = others.size > 0 && others.has(label) ? ALSO_NAMED : 1;
        }
      },
    };
  },
};
