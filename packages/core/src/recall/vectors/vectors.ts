import { MemoryError } from "../../spi/errors.js";
import type { RoundedVector } from "../../spi/vectors.js";
import { bytesOf, resized } from "../index/arrays.js";
import { isEmpty, type Probe, recordBytes } from "./records.js";
import { BLOCK_BYTES, scanBlocks } from "./scan.js";

/** Vectors of one length, as a record for each slot. They are kept in blocks, so that growing copies little. */
class Shelf {
  /** By the slot of their first record. */
  readonly blocks = new Map<number, Uint8Array>();
  count = 0;
  bytes = 0;
  readonly #stride: number;
  readonly #perBlock: number;

  constructor(dimensions: number) {
    this.#stride = recordBytes(dimensions);
    this.#perBlock = Math.floor(BLOCK_BYTES / this.#stride);
  }

  add(slot: number, record: Uint8Array): void {
    // The first block doubles, so that a small scope stays small. Later ones are made whole.
    if (this.#recordAt(slot).length === 0) this.#resizeBlock(slot, Math.min(this.#perBlock, 2 * slot + 1));
    this.#recordAt(slot).set(record);
    if (!isEmpty(record)) this.count++;
  }

  remove(slot: number): void {
    const record = this.#recordAt(slot);
    if (!isEmpty(record)) this.count--;
    record.fill(0);
  }

  trim(lastSlot: number): void {
    if (this.#recordAt(lastSlot).length > 0) this.#resizeBlock(lastSlot, (lastSlot % this.#perBlock) + 1);
  }

  /** It has no length if its block does not reach that far. */
  #recordAt(slot: number): Uint8Array {
    const place = slot % this.#perBlock;
    const block = this.blocks.get(slot - place) ?? new Uint8Array(0);
    return block.subarray(place * this.#stride, (place + 1) * this.#stride);
  }

  #resizeBlock(slot: number, records: number): void {
    const first = slot - (slot % this.#perBlock);
    const old = this.blocks.get(first);
    const block = resized(old ?? new Uint8Array(0), records * this.#stride);
    this.blocks.set(first, block);
    this.bytes += bytesOf(block) - (old ? bytesOf(old) : 0);
  }
}

/** An index's vectors, by slot. A cosine depends on nothing but its two vectors, and is the same on every machine. */
export class Vectors {
  /** By dimensions. There is a second only if two models have written under one id. */
  #shelves: Map<number, Shelf> | undefined;

  get bytes(): number {
    let bytes = 0;
    for (const shelf of this.#shelves?.values() ?? []) bytes += shelf.bytes;
    return bytes;
  }

  /** The slot must have none. */
  add(slot: number, { dimensions, record }: RoundedVector): void {
    this.#shelves ??= new Map();
    const shelf = this.#shelves.get(dimensions) ?? new Shelf(dimensions);
    shelf.add(slot, record);
    if (shelf.count > 0) this.#shelves.set(dimensions, shelf);
  }

  remove(slot: number): void {
    for (const [dimensions, shelf] of this.#shelves ?? []) {
      shelf.remove(slot);
      if (shelf.count === 0) this.#shelves?.delete(dimensions);
    }
  }

  /** Gives back the room beyond that many slots. */
  compact(slots: number): void {
    for (const shelf of this.#shelves?.values() ?? []) shelf.trim(slots - 1);
  }

  /** Fills `cosines`, by slot, with NaN where there is no vector. */
  compare(probe: Probe, cosines: Float64Array): void {
    cosines.fill(Number.NaN);
    for (const [dimensions, { blocks }] of this.#shelves ?? []) {
      if (dimensions !== probe.dimensions) {
        throw new MemoryError(
          "BAD_CONFIG",
          `The embedder gave a vector of ${probe.dimensions} dimensions where those stored under its id have ${dimensions}. A new model needs a new embedder id; then call reembed.`,
        );
      }
      scanBlocks(probe, blocks, cosines);
    }
  }
}
