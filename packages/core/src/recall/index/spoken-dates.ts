import { meaningOf } from "../dates/meaning.js";
import type { NamedDate } from "../dates/periods.js";
import { datePhrasesIn } from "../dates/phrases.js";
import type { Cues } from "../languages/rules.js";
import { foldWord } from "../text/words.js";

/** How far a phrase reaches beyond its date words, as in "three weeks ago". */
const MARGIN = 16;
/** Further on than this from its first date, a text's dates are seldom what it is about. */
const MOST_CHARACTERS = 600;
/** A word that the margin cut through. */
const CUT_START = /^[a-z\d]+/;
const CUT_END = /(?<![a-z\d])[a-z\d]+$/;
const SEPARATOR = ";";
/** What V8 spends on a memory's map entry, and on a wording with its meaning. */
const SLOT_BYTES = 48;
const WORDING_BYTES = 400;

/** The date phrases that some memories have in common. */
interface Wording {
  phrases: string;
  holders: number;
  dates?: NamedDate[];
}

/** The dates that memories speak of, such as "tomorrow". Each wording is parsed once, when a question first names a date. */
export class SpokenDates {
  readonly #bySlot = new Map<number, Wording>();
  readonly #wordings = new Map<string, Wording>();

  get bytes(): number {
    return this.#bySlot.size * SLOT_BYTES + this.#wordings.size * WORDING_BYTES;
  }

  /** The text's date words lie between `from` and `to`. */
  add(slot: number, text: string, from: number, to: number, cues: Cues): void {
    const start = Math.max(0, from - MARGIN);
    const end = Math.min(to, from + MOST_CHARACTERS) + MARGIN;
    let stretch = foldWord(text.slice(start, end));
    if (start > 0) stretch = stretch.replace(CUT_START, "");
    if (end < text.length) stretch = stretch.replace(CUT_END, "");
    const found = datePhrasesIn(stretch, cues.dates).phrases.join(SEPARATOR);
    if (found === "") return;
    let wording = this.#wordings.get(found);
    if (!wording) {
      // A copy, since V8 keeps a substring as a view, which would pin the whole text.
      wording = { phrases: Buffer.from(found).toString(), holders: 0 };
      this.#wordings.set(wording.phrases, wording);
    }
    wording.holders++;
    this.#bySlot.set(slot, wording);
  }

  remove(slot: number): void {
    const wording = this.#bySlot.get(slot);
    this.#bySlot.delete(slot);
    if (wording && --wording.holders === 0) this.#wordings.delete(wording.phrases);
  }

  forEach(visit: (date: NamedDate, slot: number) => void): void {
    this.#bySlot.forEach((wording, slot) => {
      wording.dates ??= wording.phrases.split(SEPARATOR).flatMap(meaningOf);
      for (const date of wording.dates) visit(date, slot);
    });
  }
}
