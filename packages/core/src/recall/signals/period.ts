import type { Board, Sheet, Signal } from "../board.js";
import { isFunctionTerm } from "../text/analyzer.js";
import { timeSince } from "../text/dates.js";
import { foldWord, splitCharacters, splitScripts, splitWords } from "../text/words.js";

/** As a share of the best score by terms: a memory of the period comes before one that only shares a word such as "talk". */
const WEIGHT = 4;

type Test = (sheet: Sheet, slot: number) => boolean;

/** Whether the question has no subject apart from its time, as in "What did we talk about yesterday?". */
function namesOnlyTime({ time, terms, cues }: Board): boolean {
  const searched = new Set(terms.filter(({ term }) => !isFunctionTerm(term)).map(({ word }) => word));
  return splitWords(foldWord(time.rest))
    .flatMap(splitScripts)
    .flatMap(({ text, unspaced }) => (unspaced ? splitCharacters(text) : text))
    .every((word) => cues.recap.has(word) || !searched.has(word));
}

/** The case of the newest memory that has one, or else that memory alone. The query's time range applies. */
function inLatestCase({ sheets, query }: Board): Test {
  const until = Math.min(query.until?.getTime() ?? Infinity, (query.asOf?.getTime() ?? Infinity) + 1);
  let latest = { scope: -1, id: -1, named: false, time: -Infinity };
  for (const { scope, index } of sheets) {
    for (let slot = index.slots - 1; slot >= 0; slot--) {
      const time = index.createdAt[slot]!;
      if (time >= until || !index.isLive(slot)) continue;
      const id = index.cases.caseOf[slot]!;
      const named = index.cases.ids.keyOf(id) !== undefined;
      if (named === latest.named ? time > latest.time : named) latest = { scope, id, named, time };
    }
  }
  return ({ scope, index }, slot) => scope === latest.scope && index.cases.caseOf[slot] === latest.id;
}

/** When loose, answers a question that only names a period, or "last time", with the memories of that time. */
export const period: Signal = {
  name: "period",
  effect: "add",
  prepare(board) {
    const { periods, isLastTime } = board.time;
    if (board.query.match !== "loose" || (periods.length === 0 && !isLastTime) || !namesOnlyTime(board))
      return undefined;
    const isWithin: Test = isLastTime
      ? inLatestCase(board)
      : ({ index }, slot) => timeSince(periods, index.createdAt[slot]!) < 0;
    return {
      admit(sheet, admitted) {
        for (let slot = 0; slot < admitted.length; slot++)
          if (sheet.index.isLive(slot) && isWithin(sheet, slot)) admitted[slot] = 1;
      },
      weigh(shortlist, values, unit) {
        for (const [i, slot] of shortlist.candidates.entries())
          if (isWithin(shortlist, slot)) values[i]! += WEIGHT * unit;
      },
    };
  },
};
