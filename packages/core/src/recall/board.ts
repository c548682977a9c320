import { NONE } from "./index/arrays.js";
import { FREQUENCY_BITS } from "./index/postings.js";
import type { ScopeIndex } from "./index/scope-index.js";
import type { QuestionTerm } from "./question.js";

/** One scope's part of a ranking. The arrays are by slot, or by case where they say so. */
export interface Sheet {
  index: ScopeIndex;
  /** By question term: its id in this scope. */
  termIds: number[];
  /** 1 for a memory that may be returned. */
  eligible: Uint8Array;
  /** The eligible slots, ascending. */
  candidates: Int32Array;
  scores: Float64Array;
  /** Working space, to be left as zeros. */
  counts: Int32Array;
  /** Working space. */
  touched: Int32Array;
  reals: Float64Array;
}

export interface BoardTerm extends QuestionTerm {
  /** How many memories hold it. */
  memories: number;
  /** Whether it is mostly the name in front of "Name: ..." texts. */
  isSpeaker: boolean;
}

/** What signals read and score on: the question, and every queried scope as one collection. */
export interface Board {
  question: string;
  english: boolean;
  now: number;
  terms: BoardTerm[];
  sheets: Sheet[];
  memories: number;
  totalLength: number;
  /** Whether `ranking.context` is on. */
  context: boolean;
  /** The highest score by terms alone, or 1: the unit in which later signals add. */
  unit: number;
}

/** Changes the scores of the candidates, and keeps them positive. */
export interface Signal {
  /** Its key in `explanation.parts`. */
  name: string;
  apply(board: Board): void;
}

const BYTES_PER_SLOT = 8 + 8 + 4 + 4 + 4 + 1;
/** The share of a term's memories that must have it as their speaker. */
const SPEAKER_SHARE = 0.25;

/** Lends each ranking its arrays. Allocating them costs more than a small ranking does. */
export class Scratch {
  /** Weak, so that one large scope does not leave its working space behind. */
  #buffer: WeakRef<ArrayBuffer> | undefined;

  sheetsFor(indexes: ScopeIndex[], terms: QuestionTerm[]): Sheet[] {
    // Rounded up to keep every array aligned. A scope never has more cases than slots.
    const sizes = indexes.map(({ slots }) => (slots + 7) & ~7);
    const bytes = sizes.reduce((sum, size) => sum + size, 0) * BYTES_PER_SLOT;
    let buffer = this.#buffer?.deref();
    if (!buffer || buffer.byteLength < bytes) {
      buffer = new ArrayBuffer(bytes + (bytes >>> 3));
      this.#buffer = new WeakRef(buffer);
    }
    let at = 0;
    return indexes.map((index, i) => {
      const size = sizes[i]!;
      const start = at;
      at += size * BYTES_PER_SLOT;
      return {
        index,
        termIds: terms.map(({ term }) => index.postings.terms.find(term) ?? NONE),
        scores: new Float64Array(buffer, start, size).fill(0),
        reals: new Float64Array(buffer, start + size * 8, size),
        candidates: new Int32Array(buffer, start + size * 16, size),
        counts: new Int32Array(buffer, start + size * 20, size).fill(0),
        touched: new Int32Array(buffer, start + size * 24, size),
        eligible: new Uint8Array(buffer, start + size * 28, size).fill(0),
      };
    });
  }
}

export function sumOver(sheets: Sheet[], figure: (sheet: Sheet) => number): number {
  let sum = 0;
  for (const sheet of sheets) sum += figure(sheet);
  return sum;
}

export function describeTerms(terms: QuestionTerm[], sheets: Sheet[]): BoardTerm[] {
  return terms.map(({ term, word, weight }, t) => {
    const memories = sumOver(sheets, ({ index, termIds }) =>
      termIds[t] === NONE ? 0 : index.postings.count(termIds[t]!),
    );
    const spoken = sumOver(sheets, ({ index, termIds }) => index.speakers.get(termIds[t]!) ?? 0);
    return { term, word, weight, memories, isSpeaker: spoken > 0 && spoken >= memories * SPEAKER_SHARE };
  });
}

const NO_ENTRIES = new Int32Array(0);

/** The postings of the question's term number `t`. */
export function entriesOf({ index, termIds }: Sheet, t: number): Int32Array {
  return termIds[t] === NONE ? NO_ENTRIES : index.postings.entries(termIds[t]!);
}

/** Makes eligible whatever shares a term with the question, and lists all that is eligible. */
export function listCandidates(sheet: Sheet): void {
  const { eligible, candidates, index, termIds } = sheet;
  for (let t = 0; t < termIds.length; t++) {
    const entries = entriesOf(sheet, t);
    for (let i = 0; i < entries.length; i++) eligible[entries[i]! >> FREQUENCY_BITS] = 1;
  }
  let count = 0;
  for (let slot = 0; slot < index.slots; slot++) {
    // Written without a branch, which would be mispredicted half the time.
    candidates[count] = slot;
    count += eligible[slot]!;
  }
  sheet.candidates = candidates.subarray(0, count);
}
