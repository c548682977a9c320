import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { MemoryError } from "@casemem/core";
import { refuseAddress } from "../files/path.js";
import { FileLog } from "./file-log.js";
import {
  type Body,
  claimedLink,
  damagedLedger,
  type Entry,
  formatHead,
  LedgerCodec,
  type Link,
  movedLedger,
} from "./format.js";
import type { Log, LogLine } from "./log.js";
import { PostgresLog } from "./postgres-log.js";

export interface LedgerOptions {
  path: string;
  /** The secret behind the hashes and the chain. Without it the ledger is of no use, so keep it safe. */
  key: string;
  /** With `false`, a missing ledger is an error. Defaults to `true`. */
  create?: boolean;
}

export interface PostgresLedgerOptions extends Omit<LedgerOptions, "path"> {
  /** A `postgres://` address, in a database that is not restored with the store. */
  url: string;
}

/** Each try that fails is another writer's success, so only a fault uses these up. */
const MAX_TRIES = 1_000;
const MAX_BACKOFF_MS = 20;
const ID_LENGTH = 22;

/** A line that has been checked, with its place in the chain. */
interface Checked {
  line: LogLine;
  link: Link;
  entry?: Entry;
}

interface Group {
  bodies: Body[];
  written: Promise<Link[]>;
}

/** An append-only record of all that a restore must not undo, shared safely among processes. It needs no closing. */
export class Ledger {
  /** The file, or the address without its password. */
  readonly path: string;
  /** @internal */
  readonly codec: LedgerCodec;
  /** @internal */
  readonly log: Log;
  /**
   * The same for every copy of this ledger.
   * @internal
   */
  id = "";
  /**
   * The number of the last entry seen that ends a change of a store, or a later one.
   * @internal
   */
  lastChange = 0;
  #last: Checked | undefined;
  #waiting: Group | undefined;
  #lastWrite: Promise<unknown> = Promise.resolve();

  /** @internal */
  constructor(log: Log, key: string) {
    this.path = log.name;
    this.log = log;
    this.codec = new LedgerCodec(log.name, key);
  }

  /** The last entry that this process has seen, as receipts give it. */
  get head(): string {
    return formatHead((this.#last as Checked).link);
  }

  /** @internal */
  get movedTo(): string | undefined {
    const entry = this.#last?.entry;
    return entry?.type === "moved" ? entry.to : undefined;
  }

  /**
   * Reads the entries that other processes have added.
   * @internal
   */
  refresh(): Promise<void> {
    const catchUp = () => this.#catchUp();
    const caughtUp = this.#lastWrite.then(catchUp, catchUp);
    this.#lastWrite = caughtUp;
    return caughtUp;
  }

  /**
   * Checks the header and the last entries, so that opening costs the same at any length.
   * @internal
   */
  async load(): Promise<void> {
    const header = await this.#lineAt(0);
    const link = this.codec.readHeader(header.text);
    const position = await this.log.nearEnd();
    const line = position === 0 ? header : await this.#lineAt(position);
    this.#last = { line, link: position === 0 ? link : claimedLink(line.text) };
    this.id = link.mac.slice(0, ID_LENGTH);
    this.lastChange = this.#last.link.seq;
    await this.#catchUp();
  }

  /**
   * Checks the whole chain as it is now, a page at a time.
   * @internal
   */
  read(onTorn?: () => void): AsyncGenerator<Checked[]> {
    return this.#follow(undefined, onTorn);
  }

  /**
   * Resolves once the entries are on disk. Calls made during a write share the next one and its sync.
   * @internal
   */
  async append(bodies: Body[]): Promise<Link[]> {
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

  /** Signs after the last line seen. If others have written since, it reads their lines and signs again. */
  async #write(bodies: Group["bodies"]): Promise<Link[]> {
    for (let tries = 0; tries < MAX_TRIES; tries++) {
      if (this.movedTo !== undefined && bodies[0]?.type !== "arrived")
        throw movedLedger(this.path, this.movedTo);
      let { link, line: last } = this.#last as Checked;
      const signed = bodies.map((body) => {
        const next = this.codec.entry(body, link);
        link = next.link;
        return next;
      });
      const line = await this.log.append(
        last,
        signed.map((each) => each.line),
      );
      if (line) {
        for (const [i, body] of bodies.entries())
          this.#pass({ line, link, entry: { ...body, seq: link.seq - bodies.length + i + 1 } });
        return signed.map((each) => each.link);
      }
      if (tries > 0) await sleep(Math.random() * Math.min(tries, MAX_BACKOFF_MS));
      await this.#catchUp();
    }
    throw new MemoryError("UNAVAILABLE", `Other writers kept the ledger ${this.path} busy. Try again.`);
  }

  async #catchUp(): Promise<void> {
    for await (const page of this.#follow(this.#last)) for (const checked of page) this.#pass(checked);
  }

  #pass(checked: Checked): void {
    const { entry } = checked;
    if (entry?.type === "outcome" || entry?.type === "safeguard") this.lastChange = entry.seq;
    this.#last = checked;
  }

  /** The lines from a known one, which must still be there, or else from the header. */
  async *#follow(known: Checked | undefined, onTorn?: () => void): AsyncGenerator<Checked[]> {
    const gone = () => damagedLedger(this.path, known ? "has been truncated or replaced" : "is empty");
    let previous: Link | undefined;
    const check = (line: LogLine): Checked => {
      if (previous) return { line, ...this.codec.readEntry(line.text, previous) };
      if (!known) return { line, link: this.codec.readHeader(line.text) };
      if (line.text !== known.line.text) throw gone();
      return known;
    };
    for await (const lines of this.log.read(known?.line.position ?? 0, onTorn)) {
      yield lines.map((line) => {
        const checked = check(line);
        previous = checked.link;
        return checked;
      });
    }
    if (!previous) throw gone();
  }

  async #lineAt(position: number): Promise<LogLine> {
    for await (const [line] of this.log.read(position)) if (line) return line;
    throw damagedLedger(this.path, "is empty");
  }
}

/** The log that the options name. Nothing is read or created yet. */
export async function logOf(options: LedgerOptions | PostgresLedgerOptions): Promise<Log> {
  const { path, url, key } = options as Partial<LedgerOptions & PostgresLedgerOptions>;
  if (path !== undefined && url !== undefined)
    throw new MemoryError("BAD_CONFIG", "Give a ledger a path or a url, and not both.");
  for (const [name, value] of Object.entries(url === undefined ? { path, key } : { url, key })) {
    if (typeof value !== "string" || value.trim() === "")
      throw new MemoryError("BAD_CONFIG", `A ledger needs a ${name}. Give one that is not blank.`);
  }
  if (url !== undefined) return PostgresLog.at(url);
  refuseAddress(path as string, "BAD_CONFIG", "A ledger's path");
  return new FileLog(resolve(path as string));
}

/**
 * Opens a ledger in a file or in Postgres. Rejects if it was made with another key, or its last entries were edited.
 * Verify, replay and proof check the whole chain.
 */
export async function openLedger(options: LedgerOptions | PostgresLedgerOptions): Promise<Ledger> {
  const ledger = new Ledger(await logOf(options), options.key);
  if (options.create ?? true) await ledger.log.start(ledger.codec.header().line);
  await ledger.load();
  return ledger;
}
