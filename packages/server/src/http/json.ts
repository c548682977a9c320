import { MemoryError } from "@casemem/core";
import { HttpError } from "./failure.js";

/** What a body may hold, and what one part of it may. A part is parsed in one step, which nothing can interrupt. */
const MOST = { values: 1_000_000, partValues: 100_000, partBytes: 16 * 2 ** 20 };
/** A number takes far less memory than a string or an object, and has only its comma to be counted by. */
const COMMA_VALUE = 1 / 8;
/** Such as each of the `inputs` in `{ "inputs": [{ … }] }`. */
const PART_DEPTH = 3;

const [QUOTE, BACKSLASH, COMMA, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,[]{}');

const utf8 = new TextDecoder("utf-8", { fatal: true });
const notJson = (): MemoryError => new MemoryError("INVALID_INPUT", "The body must be JSON, in UTF-8.");

/** Other languages have integers that a double would round in silence, such as 64-bit ids. */
function parseExactly(text: string): unknown {
  const long = Array.from(text.matchAll(/[:,[]\s*(-?\d{16,})(?=\s*[,\]}])/g), ([, digits]) => digits);
  const rounded = new Set(long.filter((digits) => String(Number(digits)) !== digits).map(Number));
  if (rounded.size === 0) return JSON.parse(text);
  return JSON.parse(text, (_key, value) => {
    if (!rounded.has(value)) return value;
    throw new MemoryError(
      "INVALID_INPUT",
      "The body has a number that is too long to be kept exactly. Send it as a string.",
    );
  });
}

/** No bytes count as `{}`. */
export function parseJson(bytes: ArrayBuffer | Uint8Array): unknown {
  try {
    return parseExactly(utf8.decode(bytes) || "{}");
  } catch (error) {
    throw error instanceof MemoryError ? error : notJson();
  }
}

function tooMuch(what: string): HttpError {
  return new HttpError(413, "INVALID_INPUT", `The body has more than ${what}. Send less at a time.`);
}

/** Text that waits to be parsed. */
class Part {
  readonly #chunks: Uint8Array[] = [];
  #bytes = 0;
  #values = 0;

  add(chunk: Uint8Array, values: number): void {
    this.#chunks.push(chunk);
    this.#bytes += chunk.length;
    this.#values += values;
    if (this.#values > MOST.partValues) throw tooMuch("100,000 JSON values in one item");
    if (this.#bytes > MOST.partBytes) throw tooMuch("16 MiB in one item");
  }

  parse(): unknown {
    return parseJson(Buffer.concat(this.#chunks));
  }
}

const isContainer = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null;

/**
 * Parses a large body as it arrives, and refuses it as soon as it has too many values. It only finds where the parts
 * begin and end: each is given to `JSON.parse`, and `[n]` stands for the nth in the frame around them.
 */
export class BodyParser {
  readonly #frame = new Part();
  readonly #parsed: unknown[] = [];
  #part = this.#frame;
  #values = 0;
  #depth = 0;
  #isInString = false;
  #isEscaped = false;

  write(chunk: Uint8Array): void {
    let [from, values] = [0, 0];
    const keepUpTo = (end: number): void => {
      this.#part.add(chunk.subarray(from, end), values);
      this.#values += values;
      if (this.#values > MOST.values) throw tooMuch("1,000,000 JSON values");
      [from, values] = [end, 0];
    };
    for (let at = 0; at < chunk.length; at++) {
      const byte = chunk[at];
      if (this.#isInString) {
        if (this.#isEscaped) this.#isEscaped = false;
        else if (byte === BACKSLASH) this.#isEscaped = true;
        else if (byte === QUOTE) this.#isInString = false;
      } else if (byte === COMMA) values += COMMA_VALUE;
      else if (byte === QUOTE) {
        this.#isInString = true;
        values++;
      } else if (byte === OPEN_LIST || byte === OPEN_OBJECT) {
        if (++this.#depth === PART_DEPTH) {
          keepUpTo(at);
          this.#frame.add(Buffer.from(`[${this.#parsed.length}]`), 1);
          this.#part = new Part();
        }
        values++;
      } else if ((byte === CLOSE_LIST || byte === CLOSE_OBJECT) && this.#depth-- === PART_DEPTH) {
        keepUpTo(at + 1);
        this.#parsed.push(this.#part.parse());
        this.#part = this.#frame;
      }
    }
    keepUpTo(chunk.length);
  }

  end(): unknown {
    if (this.#depth !== 0) throw notJson();
    const body = this.#frame.parse();
    for (const field of isContainer(body) ? Object.values(body).filter(isContainer) : [])
      for (const [name, mark] of Object.entries(field))
        if (isContainer(mark)) field[name] = this.#parsed[mark[0] as number];
    return body;
  }
}
