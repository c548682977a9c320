import { once } from "node:events";
import Module from "node:module";
import type { Worker } from "node:worker_threads";
import { type Driver, type Routine, type Row, type Step, sizeOf, TooLong } from "./driver.js";

// SQLite cannot pause inside a statement or a commit. So a long change runs on a second connection, in a thread of its
// own, while the store's first connection goes on answering reads.

/** Text, so that no bundler has a second file to find. It answers a list of steps with the last one's rows. */
const THREAD_SOURCE = `
  const { parentPort, workerData: { driverFile, path, setUp } } = require("node:worker_threads");
  let database;
  function execute(prepared, [sql, parameters]) {
    if (!parameters) return void database.exec(sql);
    if (!prepared.has(sql)) prepared.set(sql, database.prepare(sql));
    const statement = prepared.get(sql);
    return statement.reader ? statement.raw().all(parameters) : void statement.run(parameters);
  }
  parentPort.on("message", (steps) => {
    if (steps === "close") return database?.close(), parentPort.close();
    try {
      database ??= new (require(driverFile))(path, { fileMustExist: true, timeout: 0 });
      if (!database.isSetUp) database.exec(setUp).isSetUp = true;
      const prepared = new Map();
      parentPort.postMessage({ rows: steps.map((step) => execute(prepared, step)).at(-1) });
    } catch ({ name, code, message }) {
      if (database?.inTransaction) database.exec("ROLLBACK");
      parentPort.postMessage({ failure: { name, code, message } });
    }
  });`;

/** A statement that gives no rows can travel with the next. If it fails, the thread rolls back and runs no more of them. */
const GIVES_NO_ROWS = /^(INSERT|UPDATE|DELETE)\b(?![\s\S]*\bRETURNING\b)/;
const MOST_STEPS_AT_ONCE = 500;
const MOST_BYTES_AT_ONCE = 1_000_000;

interface Settings {
  driverFile: string;
  path: string;
  /** The pragmas of a new connection. */
  setUp: string;
}

/** Starts at its first routine, and keeps the process alive only during one. */
class Thread {
  readonly #settings: Settings;
  #worker: Worker | undefined;

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  /** One at a time. */
  async run<T>(routine: Routine<T>): Promise<T> {
    const unsent: Step[] = [];
    let bytes = 0;
    let next = routine.next();
    while (!next.done) {
      const [sql, parameters = []] = next.value;
      bytes += sizeOf(parameters);
      if (
        unsent.push(next.value) < MOST_STEPS_AT_ONCE &&
        bytes < MOST_BYTES_AT_ONCE &&
        GIVES_NO_ROWS.test(sql)
      ) {
        next = routine.next([]);
        continue;
      }
      bytes = 0;
      next = await this.#send(unsent.splice(0)).then(
        (rows) => routine.next(rows),
        (error) => routine.throw(error),
      );
    }
    if (unsent.length > 0) await this.#send(unsent);
    return next.value;
  }

  async close(): Promise<void> {
    const worker = this.#worker;
    if (!worker) return;
    worker.ref();
    worker.postMessage("close");
    await once(worker, "exit");
  }

  async #send(steps: Step[]): Promise<Row[]> {
    this.#worker ??= this.#start();
    const worker = this.#worker;
    worker.ref();
    worker.postMessage(steps);
    const [{ rows = [], failure }] = await once(worker, "message").finally(() => worker.unref());
    if (failure) throw Object.assign(new Error(), failure);
    return rows;
  }

  #start(): Worker {
    // Bundlers take the argument of an imported Worker for a file.
    const { Worker } = process.getBuiltinModule("node:worker_threads");
    // The process's flags could preload the application's modules, or read the source as an ES module.
    const worker = new Worker(THREAD_SOURCE, {
      eval: true,
      workerData: this.#settings,
      execArgv: [],
      env: {},
    });
    return worker.on("error", () => {
      this.#worker = undefined;
    });
  }
}

/** The file that Node loaded a CommonJS module from. There is none if a bundle holds the module. */
export function fileOf(exported: unknown): string | undefined {
  // Bundlers replace a plain call of createRequire with one that knows only the bundle.
  const { cache }: NodeJS.Require = Reflect.apply(Module.createRequire, Module, [process.execPath]);
  return Object.values(cache).find((loaded) => loaded?.exports === exported)?.filename;
}

/** Runs a file's changes: on a synchronous driver, or in the thread if that finds one `TooLong`. */
export class Changes {
  readonly #driver: Driver;
  readonly #thread: Thread;
  /** The end of the last change that is in the thread or waits for it. */
  #last: Promise<void> | undefined;

  constructor(driver: Driver, settings: Settings) {
    this.#driver = driver;
    this.#thread = new Thread(settings);
  }

  /** Changes wait for the thread in order. To try for its lock instead, they could lose to every long one. */
  run<T>(routine: () => Routine<T>): T | Promise<T> {
    const result = this.#last ? this.#last.then(() => this.#begin(routine)) : this.#begin(routine);
    if (!(result instanceof Promise)) return result;
    const last = Promise.allSettled([result]).then(() => {
      if (this.#last === last) this.#last = undefined;
    });
    this.#last = last;
    return result;
  }

  async close(): Promise<void> {
    await this.#last;
    await this.#thread.close();
  }

  #begin<T>(routine: () => Routine<T>): T | Promise<T> {
    try {
      return this.#driver.run(routine());
    } catch (error) {
      if (error instanceof TooLong) return this.#thread.run(routine());
      throw error;
    }
  }
}
