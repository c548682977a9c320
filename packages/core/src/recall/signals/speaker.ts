import type { Signal } from "../board.js";
import { NONE } from "../index/arrays.js";

/** The first name in a question is usually its subject. */
const FIRST_NAMED = 1.7;
const ALSO_NAMED = 1.5;
/** Bounds the work for a question of any length. */
const MAX_NAMED = 8;

/** Favours "Ada: ..." when the question names Ada. */
export const speaker: Signal = {
  name: "speaker",
  effect: "multiply",
  prepare({ terms }) {
    const named = terms.flatMap(({ isSpeaker }, t) => (isSpeaker ? t : [])).slice(0, MAX_NAMED);
    if (named.length === 0) return undefined;
    return {
      weigh({ candidates, termIds, index: { labels } }, values) {
        for (const [place, t] of named.entries()) {
          const name = termIds[t]!;
          if (name === NONE) continue;
          const extra = (place === 0 ? FIRST_NAMED : ALSO_NAMED) - 1;
          // Written without a branch, which would be mispredicted half the time.
          for (let i = 0; i < candidates.length; i++)
            values[i]! *= 1 + extra * Number(labels[candidates[i]!] === name);
        }
      },
    };
  },
};
