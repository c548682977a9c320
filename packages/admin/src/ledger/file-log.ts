import { constants, fstatSync, ftruncateSync, readSync, writeFileSync } from "node:fs";
import { type FileHandle, open, realpath } from "node:fs/promises";
import { dirname } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { isMemoryError, MemoryError } from "@casemem/core";
import pRetry from "p-retry";
import { isTorn } from "./format.js";
import type { Log, LogLine } from "./log.js";

const CHUNK_BYTES = 65_536;
const NEWLINE = 0x0a;
// A lock is held for one synchronous write, so one this old belongs to a process that is dead or paused.
const LOCK_STALE_MS = 10_000;
const LOCK_WAIT_MS = 30_000;
const { O_APPEND, O_CREAT, O_RDONLY, O_RDWR } = constants;

function bytesAt(fd: number, offset: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafe(Math.max(0, length));
  return buffer.subarray(0, readSync(fd, buffer, 0, buffer.length, offset));
}

/** About one chunk of whole lines from the offset, or else the rest of the file. */
function linesAt(fd: number, offset: number): Buffer {
  for (let wanted = CHUNK_BYTES; ; wanted *= 2) {
    const bytes = bytesAt(fd, offset, wanted);
    const end = bytes.lastIndexOf(NEWLINE);
    if (end >= 0) return bytes.subarray(0, end + 1);
    if (bytes.length < wanted) return bytes;
  }
}

/**
 * Appends, and says whether the bytes landed at `offset`. A writer that was paused may have lost its lock, and then
 * lands behind others. It takes its bytes back: nobody can have been acknowledged behind lines that break the chain.
 */
function appendAt(fd: number, offset: number, bytes: Buffer): boolean {
  writeFileSync(fd, bytes);
  const landed = bytesAt(fd, offset, fstatSync(fd).size - offset).lastIndexOf(bytes);
  if (landed > 0) ftruncateSync(fd, offset + landed);
  return landed === 0;
}

/** Adds the lines if `last` is the last whole line, and returns the file's new size. Takes the lock as held. */
function appendAfter(fd: number, last: LogLine, lines: string): number | undefined {
  const known = Buffer.from(`${last.text}\n`);
  const found = bytesAt(fd, last.position, known.length);
  // Editors may strip the last line end.
  const isUnterminated = found.equals(known.subarray(0, -1));
  if (!isUnterminated && !found.equals(known)) return undefined;
  const end = last.position + found.length;
  const tail = linesAt(fd, end);
  if (tail.length > 0) {
    const isDebris = tail.at(-1) !== NEWLINE && isTorn(tail.toString(), last.text);
    if (!isDebris || fstatSync(fd).size !== end + tail.length) return undefined;
    // A torn line was never acknowledged, so no delete followed it.
    ftruncateSync(fd, end);
  }
  const bytes = Buffer.from(isUnterminated ? `\n${lines}` : lines);
  return appendAt(fd, end, bytes) ? end + bytes.length : undefined;
}

async function syncFolder(path: string): Promise<void> {
  if (process.platform === "win32") return;
  const folder = await open(path, O_RDONLY);
  await folder.sync().finally(() => folder.close());
}

/** A file of lines, whose positions are offsets. Processes take turns through the folder `FILE.lock`. */
export class FileLog implements Log {
  readonly name: string;

  constructor(path: string) {
    this.name = path;
  }

  start(header: string): Promise<boolean> {
    return this.#withFile(O_RDWR | O_APPEND | O_CREAT, async (file) => {
      const isEmpty = () => fstatSync(file.fd).size === 0;
      if (!isEmpty()) return false;
      const started = await this.#locked(() => isEmpty() && appendAt(file.fd, 0, Buffer.from(`${header}\n`)));
      await file.sync();
      await syncFolder(dirname(this.name));
      return started;
    });
  }

  async *read(from: number, onTorn?: () => void): AsyncGenerator<LogLine[]> {
    let file: FileHandle | undefined;
    try {
      file = await open(this.name, O_RDONLY);
      let previous: LogLine | undefined;
      for (let offset = from; ; await nextTurn()) {
        const bytes = linesAt(file.fd, offset);
        if (bytes.length === 0) return;
        if (bytes.at(-1) !== NEWLINE) {
          const text = bytes.toString();
          return previous && isTorn(text, previous.text) ? onTorn?.() : yield [{ text, position: offset }];
        }
        const lines: LogLine[] = [];
        for (let start = 0; start < bytes.length; ) {
          const end = bytes.indexOf(NEWLINE, start);
          lines.push({ text: bytes.toString("utf8", start, end), position: offset + start });
          start = end + 1;
        }
        yield lines;
        previous = lines.at(-1);
        offset += bytes.length;
      }
    } catch (error) {
      throw this.#explained(error, O_RDONLY);
    } finally {
      await file?.close();
    }
  }

  nearEnd(): Promise<number> {
    return this.#withFile(O_RDONLY, async ({ fd }) => {
      const { size } = fstatSync(fd);
      for (let wanted = CHUNK_BYTES; wanted < size; wanted *= 2) {
        const bytes = bytesAt(fd, size - wanted, wanted);
        const start = bytes.indexOf(NEWLINE) + 1;
        // Two whole lines, since the last is checked against the one before it.
        if (bytes.indexOf(NEWLINE, start) < bytes.lastIndexOf(NEWLINE) && bytes.includes(NEWLINE, start))
          return size - wanted + start;
      }
      return 0;
    });
  }

  append(last: LogLine, texts: string[]): Promise<LogLine | undefined> {
    return this.#withFile(O_RDWR | O_APPEND, async (file) => {
      const size = await this.#locked(() => appendAfter(file.fd, last, `${texts.join("\n")}\n`));
      if (size === undefined) return undefined;
      await file.datasync();
      const text = texts.at(-1) as string;
      return { text, position: size - Buffer.byteLength(text) - 1 };
    });
  }

  /** `work` is synchronous, so that a busy event loop cannot make a live lock look stale. */
  async #locked<T>(work: () => T): Promise<T> {
    const { default: lockfile } = await import("proper-lockfile");
    const target = await realpath(this.name);
    function attempt(): T {
      const release = lockfile.lockSync(target, { stale: LOCK_STALE_MS, realpath: false });
      try {
        return work();
      } finally {
        release();
      }
    }
    return pRetry(attempt, {
      retries: Number.POSITIVE_INFINITY,
      maxRetryTime: LOCK_WAIT_MS,
      minTimeout: 4,
      factor: 1,
      randomize: true,
      shouldRetry: ({ error }) => (error as NodeJS.ErrnoException).code === "ELOCKED",
    });
  }

  async #withFile<T>(flags: number, work: (file: FileHandle) => Promise<T>): Promise<T> {
    let file: FileHandle | undefined;
    try {
      file = await open(this.name, flags, 0o640);
      return await work(file);
    } catch (error) {
      throw this.#explained(error, flags);
    } finally {
      await file?.close();
    }
  }

  #explained(cause: unknown, flags: number): MemoryError {
    if (isMemoryError(cause)) return cause;
    const { code } = cause as NodeJS.ErrnoException;
    if (code === "ENOENT") {
      const missing = flags & O_CREAT ? "The folder of the ledger" : "The ledger";
      return new MemoryError("BAD_CONFIG", `${missing} ${this.name} does not exist. Check the path.`, {
        cause,
      });
    }
    return new MemoryError(
      "UNAVAILABLE",
      `The ledger ${this.name} cannot be used (${code}). Check the rights to it and its folder, and the free space.`,
      { cause },
    );
  }
}
