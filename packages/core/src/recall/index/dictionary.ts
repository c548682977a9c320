import { detached } from "../text/remembering.js";

/** What V8 spends on a map entry at its lowest load, an array slot and a string's header. */
const ENTRY_BYTES = 88;

/** Gives strings small numbers, and reuses the numbers of those removed. */
export class Dictionary {
  readonly #ids = new Map<string, number>();
  readonly #keys: (string | undefined)[] = [];
  readonly #free: number[] = [];
  #characters = 0;

  /** One more than the highest id. */
  get span(): number {
    return this.#keys.length;
  }

  get size(): number {
    return this.#keys.length - this.#free.length;
  }

  get bytes(): number {
    return this.#keys.length * ENTRY_BYTES + this.#characters * 2;
  }

  find(key: string): number | undefined {
    return this.#ids.get(key);
  }

  keyOf(id: number): string | undefined {
    return this.#keys[id];
  }

  /** Without a key, the id stands for nothing that can be looked up. */
  add(key?: string): number {
    const id = this.#free.pop() ?? this.#keys.length;
    const own = key && detached(key);
    this.#keys[id] = own;
    if (own !== undefined) {
      this.#ids.set(own, id);
      this.#characters += own.length;
    }
    return id;
  }

  remove(id: number): void {
    const key = this.#keys[id];
    if (key !== undefined) {
      this.#ids.delete(key);
      this.#characters -= key.length;
    }
    this.#keys[id] = undefined;
    this.#free.push(id);
  }
}
