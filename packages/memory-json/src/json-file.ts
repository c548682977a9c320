import { randomUUID } from "node:crypto";
import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  fstatSync,
  openSync,
  readFileSync,
  readSync,
} from "node:fs";
import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { isMemoryError, MemoryError, MemoryTable } from "@casemem/core";
import { translate } from "./errors.js";
import { decodeFile, type Envelope, encodeFile, nextEnvelope } from "./format.js";
import { acquireLock, type Lock } from "./lock.js";
import { FORMAT_VERSION } from "./schema.js";

/** Enough of the file's start to hold its revision. */
const HEAD_BYTES = 96;

interface Change {
  /** May run again, on a reloaded table. */
  apply(table: MemoryTable): Promise<void>;
  settle(): void;
  fail(error: unknown): void;
}

/** A table in memory that follows one file: checked before each read, and rewritten whole by each change. */
export class JsonFile {
  readonly #path: string;
  readonly #timeoutMs: number;
  readonly #table: MemoryTable;
  /** Which content of the file the table holds. Unset while the table holds anything else. */
  #loaded: { head: Buffer; size: number; mtimeMs: number } | undefined;
  #envelope: Envelope = nextEnvelope(undefined, []);
  #waiting: Change[] = [];
  #draining = false;
  #uncommitted: Promise<unknown> | undefined;

  constructor(path: string, timeoutMs: number) {
    this.#path = path;
    this.#timeoutMs = timeoutMs;
    this.#table = new MemoryTable("json", path);
  }

  /** The format version of the file as it was last read or written. */
  get version(): number {
    return this.#envelope.header.version;
  }

  async create(): Promise<void> {
    const safeguards = { holds: [], tickets: [], store: { id: randomUUID() } };
    const content = encodeFile(this.#envelope, [], safeguards, randomUUID());
    await this.#locked(async (lock) => existsSync(this.#path) || (await lock.commit(content)) !== undefined);
  }

  /** Rewrites an older file in today's format, as any change would. One that cannot be written stays readable. */
  async migrate(): Promise<void> {
    if (this.version >= FORMAT_VERSION) return;
    try {
      await this.change(async () => {});
    } catch (error) {
      if (!isMemoryError(error) || error.code !== "READ_ONLY") throw error;
    }
  }

  /** Reloads the table if the file has changed. */
  refresh(): void {
    const file = openSync(this.#path, "r");
    try {
      const { size, mtimeMs } = fstatSync(file);
      const head = Buffer.alloc(HEAD_BYTES);
      readSync(file, head, 0, HEAD_BYTES, 0);
      const loaded = this.#loaded;
      if (!loaded?.head.equals(head) || loaded.size !== size || loaded.mtimeMs !== mtimeMs) {
        const { envelope, entities, safeguards } = decodeFile(readFileSync(file), this.#path);
        this.#table.load(entities);
        this.#table.loadSafeguards(safeguards);
        this.#envelope = envelope;
      }
      this.#loaded = { head, size, mtimeMs };
    } finally {
      closeSync(file);
    }
  }

  async read<T>(work: (table: MemoryTable) => Promise<T>): Promise<T> {
    while (this.#uncommitted) await this.#uncommitted;
    try {
      this.refresh();
    } catch (error) {
      throw translate(error, this.#path, "reading");
    }
    return work(this.#table);
  }

  /** Resolves once the change is on disk. Changes that arrive meanwhile share the next write. */
  change<T>(work: (table: MemoryTable) => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      let settle: () => void;
      this.#waiting.push({
        // A change that the table refuses has altered nothing, and must not fail its neighbours.
        apply: (table) =>
          work(table).then(
            (result) => {
              settle = () => resolve(result);
            },
            (error) => {
              settle = () => reject(error);
            },
          ),
        settle: () => settle(),
        fail: reject,
      });
      if (!this.#draining) void this.#drain();
    });
  }

  async #drain(): Promise<void> {
    this.#draining = true;
    while (this.#waiting.length > 0) {
      await yieldToEventLoop();
      const burst = this.#waiting;
      this.#waiting = [];
      try {
        await this.#locked((lock) => {
          const committing = this.#commit(burst, lock).finally(() => {
            this.#uncommitted = undefined;
          });
          this.#uncommitted = Promise.allSettled([committing]);
          return committing;
        });
        for (const change of burst) change.settle();
      } catch (error) {
        for (const change of burst) change.fail(translate(error, this.#path, "writing"));
      }
    }
    this.#draining = false;
  }

  async #commit(burst: Change[], lock: Lock): Promise<boolean> {
    // A rename needs only the folder, and would get around a file's own protection.
    accessSync(this.#path, constants.W_OK);
    this.refresh();
    const loaded = this.#loaded;
    this.#loaded = undefined;
    const { revision } = this.#table;
    if (this.version < FORMAT_VERSION) await this.#table.swapStoreValue("id", undefined, randomUUID());
    for (const change of burst) await change.apply(this.#table);
    if (revision === this.#table.revision && this.version >= FORMAT_VERSION) {
      this.#loaded = loaded;
      return true;
    }
    const entities = this.#table.dump();
    const envelope = nextEnvelope(this.#envelope, entities);
    const content = encodeFile(envelope, entities, this.#table.dumpSafeguards(), randomUUID());
    const written = await lock.commit(content);
    if (!written) return false;
    const head = Buffer.alloc(HEAD_BYTES);
    head.write(content);
    this.#envelope = envelope;
    this.#loaded = { head, size: written.size, mtimeMs: written.mtimeMs };
    return true;
  }

  /** Runs `work` under the lock, again if it resolves to false for having lost it. */
  async #locked(work: (lock: Lock) => Promise<boolean>): Promise<void> {
    const deadline = performance.now() + this.#timeoutMs;
    do {
      const lock = await acquireLock(this.#path, deadline);
      if (await work(lock).finally(() => lock.release())) return;
    } while (performance.now() < deadline);
    throw new MemoryError(
      "UNAVAILABLE",
      `Writing ${this.#path} took so long that another writer took over its lock. Try again, or move to SQLite.`,
    );
  }
}
