import type { Board, Sheet, Signal } from "../board.js";
import { timeSince } from "../dates/periods.js";
import type { QuestionTerm } from "../question.js";
import { isFunctionTerm } from "../text/analyzer.js";
import { foldWord, splitCharacters, splitScripts, splitWords } from "../text/words.js";

/** As a share of the best score by terms: a memory of the period comes before one that only shares a word such as "talk". */
const WEIGHT = 4;
/** For a memory that speaks of the period. Of a day that is not over, that is what is asked: "What do I have today?" */
const SPEAKS_OF_PAST = 1;
const SPEAKS_OF_COMING = 6;

type Test = (sheet: Sheet, slot: number) => boolean;

/** Whether the question has no subject apart from its time, as in "What did we talk about yesterday?". */
export function namesOnlyTime({
  time,
  terms,
  cues,
}: Pick<Board, "time" | "cues"> & { terms: readonly QuestionTerm[] }): boolean {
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

/** When loose, answers a question that only names a period, or "last time", with the memories of and about that time. */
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
    const { speaking, time } = board;
    return {
      admit(sheet, admitted) {
        for (const slot of speaking[sheet.scope]!.keys()) admitted[slot] = 1;
        for (let slot = 0; slot < admitted.length; slot++)
          if (sheet.index.isLive(slot) && isWithin(sheet, slot)) admitted[slot] = 1;
      },
      weigh(shortlist, values, unit) {
        for (const [i, slot] of shortlist.candidates.entries()) {
          const spoken = speaking[shortlist.scope]!.get(slot);
          const bySpeaking = !spoken ? 0 : spoken.to > time.today ? SPEAKS_OF_COMING : SPEAKS_OF_PAST;
          values[i]! += unit * Math.max(bySpeaking, isWithin(shortlist, slot) ? WEIGHT : 0);
        }
      },
    };
  },
};
