import { readSync } from "node:fs";
import { damagedLedger, type Entry, type LedgerCodec, type Link } from "./format.js";

const CHUNK_BYTES = 65_536;
const NEWLINE = 0x0a;

/** Checks a ledger from the top, and later from wherever it stopped. */
export class ChainReader {
  /** The last line checked; `undefined` before the header. */
  link: Link | undefined;
  /** The bytes checked so far. */
  offset = 0;
  /** Whether the last line checked lacks its line end, which editors may strip. */
  unterminated = false;
  readonly #path: string;
  readonly #codec: LedgerCodec;
  readonly #visit: ((link: Link, entry?: Entry) => void) | undefined;

  constructor(path: string, codec: LedgerCodec, visit?: (link: Link, entry?: Entry) => void) {
    this.#path = path;
    this.#codec = codec;
    this.#visit = visit;
  }

  /** Checks about one chunk of the first `size` bytes. Returns false once only a torn line, or nothing, is left. */
  advance(fd: number, size: number): boolean {
    if (size < this.offset) throw damagedLedger(this.#path, "has been truncated");
    const bytes = this.#readLines(fd, size);
    if (bytes.length === 0) return false;
    if (bytes.at(-1) !== NEWLINE) {
      const line = bytes.toString();
      if (this.link !== undefined && this.#codec.isTorn(line, this.link)) return false;
      this.#take(line, bytes.length);
      this.unterminated = true;
      return false;
    }
    for (let start = 0; start < bytes.length; ) {
      const end = bytes.indexOf(NEWLINE, start);
      if (this.unterminated && end === start) this.offset += 1;
      else this.#take(bytes.toString("utf8", start, end), end + 1 - start);
      this.unterminated = false;
      start = end + 1;
    }
    return true;
  }

  /** Whole lines from the offset, or else the rest of the file. */
  #readLines(fd: number, size: number): Buffer {
    for (let wanted = CHUNK_BYTES; ; wanted *= 2) {
      const buffer = Buffer.allocUnsafe(Math.min(wanted, size - this.offset));
      const bytes = buffer.subarray(0, readSync(fd, buffer, 0, buffer.length, this.offset));
      const end = bytes.lastIndexOf(NEWLINE);
      if (end >= 0) return bytes.subarray(0, end + 1);
      if (bytes.length < wanted) return bytes;
    }
  }

  #take(line: string, byteLength: number): void {
    const { link, entry } =
      this.link === undefined
        ? { link: this.#codec.readHeader(line), entry: undefined }
        : this.#codec.readEntry(line, this.link);
    this.link = link;
    this.offset += byteLength;
    this.#visit?.(link, entry);
  }
}
