import { inverseFrequency } from "../bm25.js";
import { type Board, entriesOf, type Shortlist } from "../board.js";
import { NONE } from "../index/arrays.js";
import { FREQUENCY_BITS, MAX_FREQUENCY } from "../index/postings.js";
import { BY_ASSISTANT, ENDS_ASKING, replyBit } from "../text/traits.js";

/** BM25's constants: the usual ones for notes and documents, and flatter ones for the turns of a conversation. */
const K1_NOTES = 1.2;
const B_NOTES = 0.75;
const K1_TURNS = 1;
const B_TURNS = 0.6;

/** Frequencies are counted in hundredths: sums of whole numbers do not depend on their order. */
const OWN = 100;
// What a term is worth to the memories around the one that holds it.
const TO_REPLY = 70;
const TO_NEXT = 14;
const TO_SECOND_NEXT = 21;
const TO_PREVIOUS = 14;
const TO_SECOND_PREVIOUS = 14;
// An assistant's turn is about the request before it, and unless it ends by asking, the next is mostly a new one.
const ASSISTANT_TO_PREVIOUS = 35;
const ASSISTANT_TO_NEXT = 5;
/** A question is answered even in a case that does not keep to one subject. */
const LEAST_REPLY_STRENGTH = 0.3;

type Shares = Record<
  "reply" | "assistantToPrevious" | "assistantToNext" | "next" | "secondNext" | "previous" | "secondPrevious",
  number
>;

/** BM25 as `gain * f / (f + base + slope * length)`, for a frequency `f` in hundredths. */
interface Curve {
  gain: number;
  base: number;
  slope: number;
}

/** A scope's scores, with working space for one term: its frequency by slot, and the slots that have one. */
interface Tally {
  shortlist: Shortlist;
  scores: Float64Array;
  frequencies: Int32Array;
  touched: Int32Array;
}

function scoreAlone({ shortlist, scores }: Tally, entries: Int32Array, { gain, base, slope }: Curve): void {
  const { lengths } = shortlist.index;
  for (let i = 0; i < entries.length; i++) {
    const slot = entries[i]! >> FREQUENCY_BITS;
    const frequency = (entries[i]! & MAX_FREQUENCY) * OWN;
    scores[slot]! += (gain * frequency) / (frequency + base + slope * lengths[slot]!);
  }
}

function shareOfNext(shares: Shares, own: number, next: number): number {
  if ((own & (BY_ASSISTANT | ENDS_ASKING)) === BY_ASSISTANT) return shares.assistantToNext;
  return shares.next + replyBit(own, next) * (shares.reply - shares.next);
}

/** Neighbours' frequencies are mixed in before saturation. Adding their finished scores instead recalls less. */
function scoreInContext(
  tally: Tally,
  entries: Int32Array,
  { gain, base, slope }: Curve,
  shares: Shares,
): void {
  const { scores, frequencies, touched } = tally;
  const { admitted, index } = tally.shortlist;
  const { lengths, traits } = index;
  const { previous, next } = index.cases;
  let touchedCount = 0;
  // Written without a branch, which would be mispredicted half the time.
  const lend = (slot: number, frequency: number): void => {
    const before = frequencies[slot]!;
    const after = before + frequency * admitted[slot]!;
    frequencies[slot] = after;
    touched[touchedCount] = slot;
    touchedCount += Number(before === 0) & Number(after !== 0);
  };
  for (let i = 0; i < entries.length; i++) {
    const slot = entries[i]! >> FREQUENCY_BITS;
    // Only `asOf` keeps out a memory that holds a term.
    if (admitted[slot] === 0) continue;
    const frequency = entries[i]! & MAX_FREQUENCY;
    lend(slot, frequency * OWN);
    const after = next[slot]!;
    if (after !== NONE) {
      lend(after, frequency * shareOfNext(shares, traits[slot]!, traits[after]!));
      if (next[after] !== NONE) lend(next[after]!, frequency * shares.secondNext);
    }
    const before = previous[slot]!;
    if (before !== NONE) {
      lend(before, frequency * (traits[slot]! & BY_ASSISTANT ? shares.assistantToPrevious : shares.previous));
      if (previous[before] !== NONE) lend(previous[before]!, frequency * shares.secondPrevious);
    }
  }
  for (let i = 0; i < touchedCount; i++) {
    const slot = touched[i]!;
    const frequency = frequencies[slot]!;
    frequencies[slot] = 0;
    scores[slot]! += (gain * frequency) / (frequency + base + slope * lengths[slot]!);
  }
}

function sharesAt(cohesion: number): Shares {
  return {
    reply: Math.ceil(TO_REPLY * Math.max(cohesion, LEAST_REPLY_STRENGTH)),
    assistantToPrevious: Math.ceil(ASSISTANT_TO_PREVIOUS * cohesion),
    assistantToNext: ASSISTANT_TO_NEXT,
    next: Math.ceil(TO_NEXT * cohesion),
    secondNext: Math.ceil(TO_SECOND_NEXT * cohesion),
    previous: Math.ceil(TO_PREVIOUS * cohesion),
    secondPrevious: Math.ceil(TO_SECOND_PREVIOUS * cohesion),
  };
}

/** By scope and slot: BM25 over the board's terms. `inContext` has the memories around one in its case lend it theirs. */
export function matchTerms(board: Board, shortlists: Shortlist[], inContext: boolean): Float64Array[] {
  const { arena, cohesion, turnTaking } = board;
  const shares = inContext && turnTaking > 0 ? sharesAt(cohesion) : undefined;
  const tallies = shortlists.map((shortlist) => ({
    shortlist,
    scores: arena.zeros(Float64Array, shortlist.index.slots),
    frequencies: arena.zeros(Int32Array, shares ? shortlist.index.slots : 0),
    touched: arena.zeros(Int32Array, shares ? shortlist.candidates.length + 1 : 0),
  }));
  const k1 = K1_NOTES + (K1_TURNS - K1_NOTES) * cohesion;
  const b = B_NOTES + (B_TURNS - B_NOTES) * cohesion;
  const averageLength = board.totalLength / board.memories || 1;
  for (const [t, { weight, memories, isSpeaker }] of board.terms.entries()) {
    if (memories === 0) continue;
    const gain = weight * inverseFrequency(memories, board.population) * (k1 + 1);
    const curve = { gain, base: OWN * k1 * (1 - b), slope: (OWN * k1 * b) / averageLength };
    for (const tally of tallies) {
      const entries = entriesOf(tally.shortlist, t);
      // Who spoke one turn says nothing of what the next is about.
      if (shares && !isSpeaker) scoreInContext(tally, entries, curve, shares);
      else scoreAlone(tally, entries, curve);
    }
  }
  return tallies.map(({ scores }) => scores);
}
