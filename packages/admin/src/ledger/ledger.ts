import { constants, fstatSync, ftruncateSync, readSync, writeFileSync } from "node:fs";
import { type FileHandle, open, realpath } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { isMemoryError, MemoryError } from "@casemem/core";
import pRetry from "p-retry";
import { refuseAddress } from "../files/path.js";
import { ChainReader } from "./chain-reader.js";
import {
  damagedLedger,
  type Entry,
  formatHead,
  type Intent,
  LedgerCodec,
  type Link,
  type Outcome,
} from "./format.js";

export interface LedgerOptions {
  path: string;
  /** The secret behind the hashes and the chain. Without it the ledger is of no use, so keep it safe. */
  key: string;
  /** With `false`, a missing ledger is an error. Defaults to `true`. */
  create?: boolean;
}

// A lock is held for one synchronous write, so one this old belongs to a dead process.
const LOCK_STALE_MS = 10_000;
const LOCK_WAIT_MS = 30_000;
const { O_APPEND, O_CREAT, O_RDONLY, O_RDWR } = constants;

interface Group {
  bodies: (Intent | Outcome)[];
  written: Promise<Link[]>;
}

/** An append-only record of erasures, shared safely among processes. It keeps no file open between calls. */
export class Ledger {
  readonly path: string;
  /** @internal */
  readonly codec: LedgerCodec;
  readonly #reader: ChainReader;
  #waiting: Group | undefined;
  #lastWrite: Promise<unknown> = Promise.resolve();

  /** @internal */
  constructor(path: string, key: string) {
    this.path = path;
    this.codec = new LedgerCodec(path, key);
    this.#reader = new ChainReader(path, this.codec);
  }

  /** The last entry that this process has seen, as receipts give it. */
  get head(): string {
    return formatHead(this.#reader.link as Link);
  }

  /** @internal */
  async load(create: boolean): Promise<void> {
    await this.#withFile(create ? O_RDWR | O_APPEND | O_CREAT : O_RDONLY, async (file) => {
      if (create && (await file.stat()).size === 0) {
        await this.#locked(() => {
          if (fstatSync(file.fd).size === 0) writeFileSync(file.fd, this.codec.header().line);
        });
        await file.sync();
        await syncFolder(dirname(this.path));
      }
      await this.#readToEnd(file, this.#reader);
    });
  }

  /**
   * Checks the whole chain as it is now. Resolves to whether a torn line ends it.
   * @internal
   */
  read(visit: (link: Link, entry?: Entry) => void): Promise<boolean> {
    return this.#withFile(O_RDONLY, (file) =>
      this.#readToEnd(file, new ChainReader(this.path, this.codec, visit)),
    );
  }

  /**
   * Resolves once the entries are on disk. Calls made during a write share the next one and its sync.
   * @internal
   */
  async append(bodies: (Intent | Outcome)[]): Promise<Link[]> {
    if (this.#waiting === undefined) {
      const queued: Group["bodies"] = [];
      const write = () => {
        this.#waiting = undefined;
        return this.#write(queued);
      };
      this.#waiting = { bodies: queued, written: this.#lastWrite.then(write, write) };
      this.#lastWrite = this.#waiting.written;
    }
    const group = this.#waiting;
    const start = group.bodies.length;
    group.bodies.push(...bodies);
    return (await group.written).slice(start, start + bodies.length);
  }

  #write(bodies: Group["bodies"]): Promise<Link[]> {
    const reader = this.#reader;
    return this.#withFile(O_RDWR | O_APPEND, async (file) => {
      this.#assertSameChain(file.fd);
      await this.#readToEnd(file, reader);
      const links = await this.#locked(() => {
        const { size } = fstatSync(file.fd);
        while (reader.advance(file.fd, size));
        // A torn line was never acknowledged, so no delete followed it.
        if (reader.offset < size) ftruncateSync(file.fd, reader.offset);
        let last = reader.link as Link;
        let text = reader.unterminated ? "\n" : "";
        const links = bodies.map((body) => {
          const { line, link } = this.codec.entry(body, last);
          text += line;
          last = link;
          return link;
        });
        writeFileSync(file.fd, text);
        reader.link = last;
        reader.offset += Buffer.byteLength(text);
        reader.unterminated = false;
        return links;
      });
      await file.datasync();
      return links;
    });
  }

  /** Refuses to extend a file that was cut short or swapped since the last call. */
  #assertSameChain(fd: number): void {
    const { offset, link } = this.#reader;
    const tail = Buffer.alloc(64);
    readSync(fd, tail, 0, tail.length, offset - tail.length);
    if (!tail.includes((link as Link).mac)) throw damagedLedger(this.path, "has been truncated or replaced");
  }

  async #readToEnd(file: FileHandle, reader: ChainReader): Promise<boolean> {
    const { size } = await file.stat();
    if (size === 0) throw damagedLedger(this.path, "is empty");
    while (reader.advance(file.fd, size)) await nextTurn();
    return reader.offset < size;
  }

  /** `work` is synchronous, so that a busy event loop cannot make a live lock look stale. */
  async #locked<T>(work: () => T): Promise<T> {
    const { default: lockfile } = await import("proper-lockfile");
    const target = await realpath(this.path);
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
      file = await open(this.path, flags, 0o640);
      return await work(file);
    } catch (cause) {
      if (isMemoryError(cause)) throw cause;
      const { code } = cause as NodeJS.ErrnoException;
      if (code === "ENOENT") {
        const missing = flags & O_CREAT ? "The folder of the ledger" : "The ledger";
        throw new MemoryError("BAD_CONFIG", `${missing} ${this.path} does not exist. Check the path.`, {
          cause,
        });
      }
      throw new MemoryError(
        "UNAVAILABLE",
        `The ledger ${this.path} cannot be used (${code}). Check the rights to it and its folder, and the free space.`,
        { cause },
      );
    } finally {
      await file?.close();
    }
  }
}

async function syncFolder(path: string): Promise<void> {
  if (process.platform === "win32") return;
  const folder = await open(path, O_RDONLY);
  await folder.sync().finally(() => folder.close());
}

/** Opens a ledger and checks its whole chain. Rejects if it was edited, or made with another key. */
export async function openLedger({ path, key, create = true }: LedgerOptions): Promise<Ledger> {
  for (const [name, value] of Object.entries({ path, key })) {
    if (typeof value !== "string" || value.trim() === "") {
      throw new MemoryError("BAD_CONFIG", `A ledger needs a ${name}. Give one that is not blank.`);
    }
  }
  refuseAddress(path, "BAD_CONFIG", "The ledger");
  const ledger = new Ledger(resolve(path), key);
  await ledger.load(create);
  return ledger;
}
