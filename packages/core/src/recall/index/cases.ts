import { bytesOf, NONE, resized, withRoom } from "./arrays.js";
import { Dictionary } from "./dictionary.js";

/** Chains the slots of each case in write order. A memory with no case is a case of its own. */
export class Cases {
  readonly ids: Dictionary = new Dictionary();
  /** By slot. */
  caseOf: Int32Array = new Int32Array(0);
  previous: Int32Array = new Int32Array(0);
  next: Int32Array = new Int32Array(0);
  /** By case: the sum of its memories' lengths. */
  lengths: Int32Array = new Int32Array(0);
  #last = new Int32Array(0);

  get bytes(): number {
    return this.ids.bytes + bytesOf(this.caseOf, this.previous, this.next, this.lengths, this.#last);
  }

  resize(slots: number): void {
    this.caseOf = resized(this.caseOf, slots);
    this.previous = resized(this.previous, slots);
    this.next = resized(this.next, slots);
  }

  link(slot: number, caseId: string | undefined, length: number): void {
    const id = (caseId === undefined ? undefined : this.ids.find(caseId)) ?? this.#open(caseId);
    let before = this.#last[id]!;
    let after = NONE;
    while (before > slot) {
      after = before;
      before = this.previous[before]!;
    }
    this.caseOf[slot] = id;
    this.lengths[id]! += length;
    this.#join(id, before, slot);
    this.#join(id, slot, after);
  }

  unlink(slot: number, length: number): void {
    const id = this.caseOf[slot]!;
    this.lengths[id]! -= length;
    this.#join(id, this.previous[slot]!, this.next[slot]!);
    if (this.#last[id] === NONE) this.ids.remove(id);
  }

  #open(caseId: string | undefined): number {
    const id = this.ids.add(caseId);
    this.lengths = withRoom(this.lengths, id + 1);
    this.#last = withRoom(this.#last, id + 1);
    this.#last[id] = NONE;
    return id;
  }

  #join(id: number, before: number, after: number): void {
    if (before !== NONE) this.next[before] = after;
    if (after === NONE) this.#last[id] = before;
    else this.previous[after] = before;
  }
}
