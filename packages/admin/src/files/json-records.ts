import { isUtf8 } from "node:buffer";
import type { FileHandle } from "node:fs/promises";
import type { FileRecord } from "../transfer/import-source.js";
import {
  badFile,
  decodeText,
  FOREIGN_ENCODING,
  FOREIGN_RUN,
  MIXED_ENCODING,
  textBytes,
  WINDOWS_1252_NOTICE,
} from "./text.js";

/** More than the largest valid memory takes with every character escaped. */
const MAX_RECORD_BYTES = 16 * 1024 * 1024;
const [TAB, LF, CR, CTRL_Z, SPACE, QUOTE, COMMA] = [0x09, 0x0a, 0x0d, 0x1a, 0x20, 0x22, 0x2c];
const [OPEN_ARRAY, BACKSLASH, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5c, 0x5d, 0x7b, 0x7d];
// Joined files have a byte order mark in the middle.
const BETWEEN_RECORDS = new Set([TAB, LF, CR, CTRL_Z, SPACE, COMMA, 0xef, 0xbb, 0xbf]);
const UNFINISHED = "the record that starts here is not valid JSON: a quote or a brace is not closed.";

/** Finds the top-level objects of JSON Lines or a JSON array, so that neither is ever held whole. */
class Splitter {
  readonly #name: string;
  #line = 1;
  #previous = 0;
  #inArray = false;
  #depth = 0;
  #inString = false;
  #escaped = false;
  #startLine = 0;
  #parts: Buffer[] = [];
  #partBytes = 0;

  constructor(name: string) {
    this.#name = name;
  }

  *push(chunk: Buffer): Generator<{ line: number; bytes: Buffer }> {
    let start = 0;
    for (let i = 0; i < chunk.length; i++) {
      const byte = chunk[i] as number;
      if (byte === CR || (byte === LF && this.#previous !== CR)) this.#line++;
      this.#previous = byte;
      if (this.#depth === 0) {
        if (this.#opensRecord(byte)) start = i;
      } else if (this.#closesRecord(byte)) {
        const last = chunk.subarray(start, i + 1);
        yield {
          line: this.#startLine,
          bytes: this.#partBytes > 0 ? Buffer.concat([...this.#parts, last]) : last,
        };
        this.#parts = [];
        this.#partBytes = 0;
      }
    }
    if (this.#depth === 0) return;
    this.#parts.push(chunk.subarray(start));
    this.#partBytes += chunk.length - start;
    if (this.#partBytes > MAX_RECORD_BYTES) {
      this.#fail(
        this.#startLine,
        "the record that starts here is over 16 MiB, or a brace in it is not closed.",
      );
    }
  }

  end(): void {
    if (this.#depth > 0) this.#fail(this.#startLine, UNFINISHED);
    if (this.#inArray)
      this.#fail(this.#line, "the file ends before its array is closed. It may have been cut short.");
  }

  #opensRecord(byte: number): boolean {
    if (byte === OPEN_OBJECT) {
      this.#depth = 1;
      this.#startLine = this.#line;
      return true;
    }
    if (byte === (this.#inArray ? CLOSE_ARRAY : OPEN_ARRAY)) this.#inArray = !this.#inArray;
    else if (!BETWEEN_RECORDS.has(byte)) {
      this.#fail(
        this.#line,
        "expected a JSON object. The file must be JSON Lines or a JSON array of objects.",
      );
    }
    return false;
  }

  #closesRecord(byte: number): boolean {
    if (this.#inString) {
      if (byte === LF || byte === CR) this.#fail(this.#startLine, UNFINISHED);
      if (this.#escaped) this.#escaped = false;
      else if (byte === BACKSLASH) this.#escaped = true;
      else if (byte === QUOTE) this.#inString = false;
    } else if (byte === QUOTE) this.#inString = true;
    else if (byte === OPEN_OBJECT) this.#depth++;
    else if (byte === CLOSE_OBJECT) this.#depth--;
    return this.#depth === 0;
  }

  #fail(line: number, problem: string): never {
    throw badFile(`${this.#name}, line ${line}`, problem);
  }
}

/** Whether `JSON.parse` would change the digits of a whole number, as it does to long numeric ids. */
function losesDigits(json: string): boolean {
  if (!/[:,[]\s*-?\d{16}/.test(json)) return false;
  const outsideStrings = json.replace(/\\./g, "").replace(/"[^"]*"/g, "");
  return (outsideStrings.match(/(?<![\d.])\d{16,}(?![\d.eE])/g) ?? []).some(
    (digits) => String(Number(digits)) !== digits,
  );
}

function parseRecord(text: string | undefined, name: string, line: number): FileRecord["fields"] {
  const fail = (problem: string) => badFile(`${name}, line ${line}`, problem);
  if (text === undefined) throw fail(MIXED_ENCODING);
  if (losesDigits(text)) throw fail("a number is too long to be kept exactly. Put it in quotes.");
  try {
    return JSON.parse(text);
  } catch {
    // The parser's own message quotes the text.
    throw fail("the record that starts here is not valid JSON. Check its quotes and commas.");
  }
}

/** The objects of a JSON Lines or JSON array file, in order. */
export async function* readJsonRecords(
  file: FileHandle,
  name: string,
  onNotice?: (message: string) => void,
): AsyncGenerator<FileRecord> {
  const splitter = new Splitter(name);
  let noticed = false;
  const onWindows1252 = () => {
    if (!noticed) onNotice?.(`${name} ${WINDOWS_1252_NOTICE}`);
    noticed = true;
  };
  for await (const chunk of textBytes(file, name)) {
    for (const { line, bytes } of splitter.push(chunk)) {
      const text = decodeText(bytes, onWindows1252);
      if (noticed && text && !isUtf8(bytes) && FOREIGN_RUN.test(text))
        throw badFile(`${name}, line ${line}`, FOREIGN_ENCODING);
      yield { line, fields: parseRecord(text, name, line) };
    }
  }
  splitter.end();
}
