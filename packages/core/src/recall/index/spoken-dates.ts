import { meaningOf } from "../dates/meaning.js";
import type { NamedDate } from "../dates/periods.js";
import { datePhrasesIn } from "../dates/phrases.js";
import type { Cues } from "../languages/rules.js";
import { detached } from "../text/remembering.js";
import { foldWord } from "../text/words.js";

/** How far a phrase reaches beyond its date words, as in "three weeks ago". */
const MARGIN = 16;
/** Further on than this from its first date, a text's dates are seldom what it is about. */
const MOST_CHARACTERS = 600;
/** A word that the margin cut through. */
const CUT_START = /^[a-z\d]+/;
const CUT_END = /(?<![a-z\d])[a-z\d]+$/;
const SEPARATOR = ";";
/** What V8 spends on a memory's map entry, and on a phrasing with its meaning. */
const SLOT_BYTES = 48;
const PHRASING_BYTES = 400;

/** The date phrases that some memories have in common. */
interface Phrasing {
  phrases: string;
  holders: number;
  dates?: NamedDate[];
}

/** The dates that memories speak of, such as "tomorrow". Each phrasing is parsed once, when a question first names a date. */
export class SpokenDates {
  readonly #bySlot = new Map<number, Phrasing>();
  readonly #phrasings = new Map<string, Phrasing>();

  get bytes(): number {
    return this.#bySlot.size * SLOT_BYTES + this.#phrasings.size * PHRASING_BYTES;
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
    let phrasing = this.#phrasings.get(found);
    if (!phrasing) {
      phrasing = { phrases: detached(found), holders: 0 };
      this.#phrasings.set(phrasing.phrases, phrasing);
    }
    phrasing.holders++;
    this.#bySlot.set(slot, phrasing);
  }

  remove(slot: number): void {
    const phrasing = this.#bySlot.get(slot);
    this.#bySlot.delete(slot);
    if (phrasing && --phrasing.holders === 0) this.#phrasings.delete(phrasing.phrases);
  }

  forEach(visit: (date: NamedDate, slot: number) => void): void {
    this.#bySlot.forEach((phrasing, slot) => {
      phrasing.dates ??= phrasing.phrases.split(SEPARATOR).flatMap(meaningOf);
      for (const date of phrasing.dates) visit(date, slot);
    });
  }
}
