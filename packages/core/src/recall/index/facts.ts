import { randomInt } from "node:crypto";
import type { IndexRow } from "../../spi/port.js";
import { bytesOf, resized } from "./arrays.js";

/** The key of an empty slot, and of a row whose port gives no ids. */
const UNKNOWN = 0;
/** What V8 spends on a map entry with a boxed key, and on a short list. */
const ENTRY_BYTES = 72;
const LIST_BYTES = 180;
/** Keeps stored ids from choosing their own collisions. */
const SEEDS = [randomInt(2 ** 31), randomInt(2 ** 31)] as const;

/** A hash of 53 bits. It takes a tenth of the room of the id, and two ids of one scope all but never share one. */
export function factKey(id: string): number {
  let low = SEEDS[0];
  let high = SEEDS[1];
  for (let i = 0; i < id.length; i++) {
    low = Math.imul(low ^ id.charCodeAt(i), 0x9e3779b1);
    low ^= low >>> 15;
    high = Math.imul(high ^ low, 0x85ebca6b);
    high ^= high >>> 13;
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0) || 1;
}

/** Knows which slots are versions of one fact. Until a row names a fact, it keeps only a key for each slot. */
export class Facts {
  /** By key, for each fact with more than one version: its slots, in any order. */
  readonly versions: Map<number, number[]> = new Map();
  /** By key: the slot of each other fact. */
  #single: Map<number, number> | undefined;
  #keys = new Float64Array(0);
  #versionCount = 0;

  get bytes(): number {
    const entries = (this.#single?.size ?? 0) + this.versions.size;
    return (
      bytesOf(this.#keys) + entries * ENTRY_BYTES + this.versions.size * LIST_BYTES + this.#versionCount * 12
    );
  }

  resize(slots: number): void {
    this.#keys = resized(this.#keys, slots);
  }

  /** False only where the slot is known to be of another fact. */
  mayBeOf(slot: number, key: number): boolean {
    return this.#keys[slot] === key || this.#keys[slot] === UNKNOWN;
  }

  /** Every version of the slot's fact, if it has several. */
  versionsOf(slot: number): number[] | undefined {
    return this.versions.get(this.#keys[slot]!);
  }

  add(slot: number, { factId, memoryId }: IndexRow): void {
    const id = factId ?? memoryId;
    if (id === undefined) return;
    if (factId !== undefined && !this.#single) {
      // So far every fact was named by its one memory's id.
      this.#single = new Map();
      for (let i = 0; i < this.#keys.length; i++)
        if (this.#keys[i] !== UNKNOWN) this.#single.set(this.#keys[i]!, i);
    }
    const key = factKey(id);
    this.#keys[slot] = key;
    if (!this.#single) return;
    const other = this.#single.get(key);
    if (other !== undefined) {
      this.#single.delete(key);
      this.versions.set(key, [other]);
    }
    const slots = this.versions.get(key);
    if (!slots) return void this.#single.set(key, slot);
    slots.push(slot);
    this.#versionCount++;
  }

  remove(slot: number): void {
    const key = this.#keys[slot]!;
    this.#keys[slot] = UNKNOWN;
    const slots = this.versions.get(key);
    if (!slots) return void this.#single?.delete(key);
    slots.splice(slots.indexOf(slot), 1);
    this.#versionCount--;
    if (slots.length > 1) return;
    this.versions.delete(key);
    this.#single?.set(key, slots[0]!);
  }
}
