import { isUtf8 } from "node:buffer";
import type { FileHandle } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { isMemoryError, MemoryError } from "@casemem/core";
import iconv from "iconv-lite";

const NOT_TEXT: [signature: string, advice: string][] = [
  ["PK\x03\x04", "is a workbook or another zip file. Save the sheet as CSV, or unpack the file"],
  [
    "\xd0\xcf\x11\xe0",
    "is an old Excel workbook, or one with a password. Save the sheet as .xlsx or CSV, with no password",
  ],
  ["\x1f\x8b", "is compressed. Unpack it with gunzip"],
  ["%PDF-", "is a PDF. Save its content as plain text"],
  ["{\\rtf", "is rich text. Save it as plain text"],
  ["SQLite format 3\0", "is a SQLite database. Export its content, or use copy"],
];

// One well-formed multi-byte UTF-8 character, with the bytes read as Latin-1.
const UTF8_SEQUENCE = /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}/;

/** Shows in text read as Windows-1252 that it was Cyrillic, Greek or the like: no Western word has such a run. */
export const FOREIGN_RUN: RegExp = /[\xc0-\xff]{4}/;
export const FOREIGN_ENCODING =
  "the text is in an encoding other than UTF-8, UTF-16 or Windows-1252. Save the file as UTF-8.";

const CHUNK_BYTES = 65_536;

export const WINDOWS_1252_NOTICE =
  "is not UTF-8, and was read as Windows-1252. If accents look wrong, save it as UTF-8.";

export function badFile(place: string, problem: string): MemoryError {
  return new MemoryError("INVALID_INPUT", `${place}: ${problem}`);
}

export function unreadable(name: string, cause: unknown): MemoryError {
  if (isMemoryError(cause)) return cause;
  const { code = "unknown error" } = cause as NodeJS.ErrnoException;
  const reason = { ENOENT: "there is no such file", EISDIR: "it is a folder" }[code] ?? code;
  return new MemoryError("INVALID_INPUT", `Cannot read ${name}: ${reason}. Check the path and its rights.`, {
    cause,
  });
}

/** The UTF-16 or UTF-32 encoding that a byte order mark, or else the place of the zero bytes, shows. */
function wideEncoding(head: Buffer): "utf-16le" | "utf-16be" | "utf-32le" | "utf-32be" | undefined {
  const start = head.toString("latin1", 0, 4);
  if (start === "\xff\xfe\0\0") return "utf-32le";
  if (start === "\0\0\xfe\xff") return "utf-32be";
  if (start.startsWith("\xff\xfe")) return "utf-16le";
  if (start.startsWith("\xfe\xff")) return "utf-16be";
  const sample = head.subarray(0, 1024);
  const zerosAt = (parity: number) => sample.filter((byte, i) => byte === 0 && i % 2 === parity).length;
  const [even, odd] = [zerosAt(0), zerosAt(1)];
  if (Math.abs(even - odd) <= sample.length / 8) return undefined;
  return odd > even ? "utf-16le" : "utf-16be";
}

async function* chunksOf(file: FileHandle): AsyncGenerator<Buffer> {
  for (let position = 0; ; ) {
    const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(CHUNK_BYTES), 0, CHUNK_BYTES, position);
    if (bytesRead === 0) return;
    position += bytesRead;
    yield buffer.subarray(0, bytesRead);
  }
}

/** A text file's bytes without a byte order mark. UTF-16 and UTF-32 arrive as UTF-8. */
export async function* textBytes(file: FileHandle, name: string): AsyncGenerator<Buffer> {
  let decoder: ReturnType<typeof iconv.getDecoder> | undefined;
  let first = true;
  try {
    for await (let chunk of chunksOf(file)) {
      if (first) {
        first = false;
        const start = chunk.toString("latin1", 0, 16);
        const advice = NOT_TEXT.find(([signature]) => start.startsWith(signature))?.[1];
        if (advice) throw new MemoryError("INVALID_INPUT", `${name} ${advice}, and try again.`);
        const encoding = wideEncoding(chunk);
        if (encoding) decoder = iconv.getDecoder(encoding);
        else if (start.startsWith("\xef\xbb\xbf")) chunk = chunk.subarray(3);
      }
      yield decoder ? Buffer.from(decoder.write(chunk)) : chunk;
    }
  } catch (error) {
    throw unreadable(name, error);
  }
  if (decoder) yield Buffer.from(decoder.end() ?? "");
}

/** Reads UTF-8, or else Windows-1252. Bytes that are partly UTF-8 are damaged, and give `undefined`. */
export function decodeText(bytes: Buffer, onWindows1252: () => void): string | undefined {
  if (isUtf8(bytes)) return bytes.toString();
  if (UTF8_SEQUENCE.test(bytes.toString("latin1"))) return undefined;
  onWindows1252();
  return iconv.decode(bytes, "windows-1252");
}

export const MIXED_ENCODING =
  "the text mixes UTF-8 with another encoding, or is in one that cannot be recognised. Save the file as UTF-8.";

/** A whole text file, with every kind of line end turned into `\n`. */
export async function readText(
  file: FileHandle,
  name: string,
  onNotice?: (message: string) => void,
): Promise<{ text: string; isWindows1252: boolean }> {
  const bytes = await buffer(textBytes(file, name));
  if (bytes.includes(0)) throw badFile(name, "this is not a text file. Save it as UTF-8 text.");
  const text = decodeText(bytes, () => onNotice?.(`${name} ${WINDOWS_1252_NOTICE}`));
  if (text === undefined) {
    const lines = bytes.toString("latin1").split(/\r\n?|\n/);
    throw badFile(
      `${name}, line ${lines.findIndex((line) => !isUtf8(Buffer.from(line, "latin1"))) + 1}`,
      MIXED_ENCODING,
    );
  }
  // DOS tools end a file with Ctrl-Z.
  const body = text.endsWith("\x1a") ? text.slice(0, -1) : text;
  return { text: body.replace(/\r*\n|[\r\x85\u2028\u2029]/g, "\n"), isWindows1252: !isUtf8(bytes) };
}
