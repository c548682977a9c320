import { entriesOf, type Signal } from "../board.js";
import { FREQUENCY_BITS } from "../index/postings.js";

/** The first name in a question is usually its subject. */
const FIRST_NAMED = 1.7;
const ALSO_NAMED = 1.5;

/** Favours "Ada: ..." when the question names Ada. */
export const speaker: Signal = {
  name: "speaker",
  apply({ terms, sheets }) {
    let factor = FIRST_NAMED;
    for (const [t, { isSpeaker }] of terms.entries()) {
      if (!isSpeaker) continue;
      for (const sheet of sheets) {
        const { scores, termIds, index } = sheet;
        const entries = entriesOf(sheet, t);
        const termId = termIds[t];
        for (let i = 0; i < entries.length; i++) {
          const slot = entries[i]! >> FREQUENCY_BITS;
          if (index.labels[slot] === termId) scores[slot]! *= factor;
        }
      }
      factor = ALSO_NAMED;
    }
  },
};
