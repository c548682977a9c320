import { hash } from "node:crypto";

const STRIDE = 4;

export function digestOf(parts: unknown[]): Buffer {
  return hash("sha256", JSON.stringify(parts), "buffer");
}

/**
 * A map from digests to positive 32-bit numbers, at 16 bytes a slot and outside the heap.
 * A `Map` of strings would take several times that, and holds at most 2^24 entries.
 */
export class DigestTable {
  /** Per slot: the first 96 bits of a digest, then its value, or 0 while the slot is free. */
  #slots = new Uint32Array(1024 * STRIDE);
  #size = 0;

  /** The digest's value, or 0. */
  get(digest: Buffer): number {
    return this.#slots[
      this.#find(digest.readUInt32LE(0), digest.readUInt32LE(4), digest.readUInt32LE(8)) + 3
    ] as number;
  }

  set(digest: Buffer, value: number): void {
    if (this.#put(digest.readUInt32LE(0), digest.readUInt32LE(4), digest.readUInt32LE(8), value))
      this.#size++;
    if (this.#size * STRIDE <= this.#slots.length * 0.7) return;
    const old = this.#slots;
    this.#slots = new Uint32Array(old.length * 2);
    for (let at = 0; at < old.length; at += STRIDE) {
      if (old[at + 3])
        this.#put(old[at] as number, old[at + 1] as number, old[at + 2] as number, old[at + 3] as number);
    }
  }

  /** Counts one more sighting of the digest, and returns how many that makes. */
  count(digest: Buffer): number {
    const count = this.get(digest) + 1;
    this.set(digest, count);
    return count;
  }

  #put(a: number, b: number, c: number, value: number): boolean {
    const slots = this.#slots;
    const at = this.#find(a, b, c);
    const wasFree = slots[at + 3] === 0;
    slots[at] = a;
    slots[at + 1] = b;
    slots[at + 2] = c;
    slots[at + 3] = value;
    return wasFree;
  }

  #find(a: number, b: number, c: number): number {
    const slots = this.#slots;
    let at = (a * STRIDE) % slots.length;
    while (slots[at + 3] !== 0 && (slots[at] !== a || slots[at + 1] !== b || slots[at + 2] !== c)) {
      at = (at + STRIDE) % slots.length;
    }
    return at;
  }
}
