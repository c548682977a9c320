import type { Signal } from "../board.js";

/** Takes the place of all other signals in a search without a question. */
export const everything: Signal = {
  name: "everything",
  effect: "add",
  prepare: () => ({
    admit({ index }, admitted) {
      for (let slot = 0; slot < admitted.length; slot++) if (index.isLive(slot)) admitted[slot] = 1;
    },
    weigh: (_shortlist, values) => void values.fill(1),
  }),
};
