import { isAscii } from "node:buffer";
import type { FileHandle } from "node:fs/promises";
import iconv from "iconv-lite";
import { type JobOptions, optionNamed } from "../job.js";
import { badFile, unreadable } from "./errors.js";

export interface TextOptions extends Pick<JobOptions, "onNotice" | "nameOption"> {
  /** The encoding of a text file, such as `"windows-1250"`, in place of the one detected. */
  encoding?: string;
}

export interface TextLimits {
  lines: number;
  megabytes: number;
}

export interface TextFile {
  name: string;
  /** Set if the file is not Unicode and its encoding was not given, so that accents may be wrong. */
  guessedEncoding?: string;
  /** The text from its start, in pieces. */
  read(): AsyncGenerator<string>;
}

// Given more code pages to choose from, the detector misreads short Western text.
const DETECTED = [
  "ascii",
  "utf-8",
  "utf-16",
  "utf-16-le",
  "utf-16-be",
  "utf-32",
  "utf-32-le",
  "utf-32-be",
  "windows-1252",
];
const CHUNK_BYTES = 65_536;

async function* chunksOf(file: FileHandle, name: string): AsyncGenerator<Buffer> {
  for (let position = 0; ; ) {
    const { buffer, bytesRead } = await file
      .read(Buffer.allocUnsafe(CHUNK_BYTES), 0, CHUNK_BYTES, position)
      .catch((error) => Promise.reject(unreadable(name, error)));
    if (bytesRead === 0) return;
    position += bytesRead;
    yield buffer.subarray(0, bytesRead);
  }
}

async function detectEncoding(file: FileHandle, name: string): Promise<string> {
  const { chardet } = await import("jschardet");
  const detector = new chardet.UniversalDetector({ includeEncodings: DETECTED });
  let chunks = 0;
  for await (const chunk of chunksOf(file, name)) {
    // The detector takes only so much, and the first accent may come late in the file.
    if (chunks++ === 0 || !isAscii(chunk)) detector.feed(chunk);
    if (detector.done) break;
  }
  // It names none for text that starts as a binary format does, as a list that starts with "ID3" would.
  return detector.close().encoding ?? "utf-8";
}

/** Rejects at bytes that the encoding lacks. A replacement character that is written in the file is text. */
async function* decode(
  file: FileHandle,
  name: string,
  encoding: string,
  remedy: string,
): AsyncGenerator<string> {
  const decoder = iconv.getDecoder(encoding as iconv.Encoding);
  const replacement = /^utf/i.test(encoding) && iconv.encode("\ufffd", encoding, { addBOM: false });
  let line = 1;
  let previous: Buffer = Buffer.alloc(0);
  const checked = (text: string, chunk: Buffer): string => {
    const isWritten = replacement && Buffer.concat([previous.subarray(-4), chunk]).includes(replacement);
    const at = text.search(isWritten ? /\0/ : /[\0\ufffd]/);
    line += (at < 0 ? text : text.slice(0, at)).split("\n").length - 1;
    previous = chunk;
    if (at < 0) return text;
    throw badFile(
      `${name}, line ${line}`,
      `this is not ${encoding} text${text[at] === "\0" ? ": it holds a NUL character" : ""}. If it is text, ${remedy}. Unpack a compressed file, and save an old or locked workbook as .xlsx or CSV.`,
    );
  };
  for await (const chunk of chunksOf(file, name)) yield checked(decoder.write(chunk), chunk);
  yield checked(decoder.end() ?? "", Buffer.alloc(0));
}

/** Settles on one encoding for the whole file. */
export async function openText(file: FileHandle, name: string, options: TextOptions): Promise<TextFile> {
  const encoding = options.encoding ?? (await detectEncoding(file, name));
  const unknown = `the encoding ${JSON.stringify(encoding)} is not known. Give one such as windows-1250 or shift_jis.`;
  if (!iconv.encodingExists(encoding)) throw badFile(name, unknown);
  const remedy = `name its encoding with ${optionNamed("encoding", options)}`;
  const isAssumed = options.encoding === undefined && !/^(ascii|utf-8)$/.test(encoding);
  if (isAssumed) options.onNotice?.(`${name} was read as ${encoding}. If that is wrong, ${remedy}.`);
  return {
    name,
    guessedEncoding: isAssumed && !/^utf/i.test(encoding) ? encoding : undefined,
    read: () => decode(file, name, encoding, remedy),
  };
}

/** The whole text, with every kind of line end turned into `\n`. */
export async function wholeText(file: TextFile, most: TextLimits): Promise<string> {
  const tooLarge = () =>
    badFile(
      file.name,
      `the limit for such a file is ${most.lines.toLocaleString("en")} lines and ${most.megabytes} MB. Split it.`,
    );
  let whole = "";
  for await (const piece of file.read()) {
    whole += piece;
    if (whole.length > most.megabytes * 2 ** 20) throw tooLarge();
  }
  // DOS tools end a file with Ctrl-Z.
  const body = whole.endsWith("\x1a") ? whole.slice(0, -1) : whole;
  const lines = body.split(/(?<!\r)\r*\n|[\r\x85\u2028\u2029]/, most.lines + 2);
  if (lines.length > most.lines + 1) throw tooLarge();
  return lines.join("\n");
}
