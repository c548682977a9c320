import { ROLES, replyBit } from "../text/traits.js";
import { bytesOf, NONE, resized } from "./arrays.js";

/** After a longer pause, the same speaker is starting afresh. */
const LONGEST_PAUSE_MS = 30 * 60_000;

interface Columns {
  cases: { previous: Int32Array };
  createdAt: Float64Array;
  labels: Int32Array;
  traits: Uint8Array;
}

/** Counts the memories that take a turn after the one before them in their case: as a reply, as another speaker, or soon. */
export class Turns {
  count = 0;
  /** By slot: 1 if it is counted. */
  #counted = new Uint8Array(0);
  readonly #columns: Columns;

  constructor(columns: Columns) {
    this.#columns = columns;
  }

  get bytes(): number {
    return bytesOf(this.#counted);
  }

  resize(slots: number): void {
    this.#counted = resized(this.#counted, slots);
  }

  forget(slot: number): void {
    this.count -= this.#counted[slot]!;
    this.#counted[slot] = 0;
  }

  recount(slot: number): void {
    if (slot === NONE) return;
    this.forget(slot);
    const { cases, createdAt, labels, traits } = this.#columns;
    const before = cases.previous[slot]!;
    if (before === NONE) return;
    const isTurn =
      Math.abs(createdAt[slot]! - createdAt[before]!) <= LONGEST_PAUSE_MS ||
      replyBit(traits[before]!, traits[slot]!) === 1 ||
      ((traits[slot]! ^ traits[before]!) & ROLES) !== 0 ||
      (labels[slot] !== labels[before] && labels[slot] !== NONE && labels[before] !== NONE);
    if (!isTurn) return;
    this.#counted[slot] = 1;
    this.count++;
  }
}
