import { type AttributeFilter, passes } from "../../spi/attribute-filter.js";
import { bytesOf, NONE, resized, withRoom } from "./arrays.js";
import { Dictionary } from "./dictionary.js";

const [UNTESTED, PASSES, FAILS] = [0, 1, 2];

/** Each slot's attributes, so that a filter needs no fetch. Equal attributes are kept, and tested, once. */
export class SlotAttributes {
  readonly #distinct = new Dictionary();
  /** By slot. `NONE` where the port gave no attributes. */
  #ids = new Int32Array(0);
  /** By id. */
  #holders = new Int32Array(0);
  readonly #parsed: (Record<string, unknown> | undefined)[] = [];

  /** The parsed form is taken to be as large as the text. */
  get bytes(): number {
    return 2 * this.#distinct.bytes + bytesOf(this.#ids, this.#holders);
  }

  resize(slots: number): void {
    this.#ids = resized(this.#ids, slots);
  }

  set(slot: number, json: string | undefined): void {
    const id = json === undefined ? NONE : (this.#distinct.find(json) ?? this.#distinct.add(json));
    this.#ids[slot] = id;
    if (id === NONE) return;
    this.#holders = withRoom(this.#holders, id + 1);
    this.#holders[id]!++;
    this.#parsed[id] ??= undefined;
  }

  clear(slot: number): void {
    const id = this.#ids[slot]!;
    if (id === NONE || --this.#holders[id]! > 0) return;
    this.#distinct.remove(id);
    this.#parsed[id] = undefined;
  }

  /** False only for a slot that is known to fail the filter. It holds until the next change. */
  tester(filter: AttributeFilter): (slot: number) => boolean {
    const verdicts = new Uint8Array(this.#distinct.span);
    return (slot) => {
      const id = this.#ids[slot]!;
      if (id === NONE) return true;
      if (verdicts[id] === UNTESTED) {
        const json = this.#distinct.keyOf(id)!;
        verdicts[id] = passes(filter, json, () => (this.#parsed[id] ??= JSON.parse(json))) ? PASSES : FAILS;
      }
      return verdicts[id] === PASSES;
    };
  }
}
