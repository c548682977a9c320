export type Value = string | number | Uint8Array | null;
export type Row = Value[];

/**
 * One statement with its parameters, or without them a script that returns no rows.
 * With `enoughBytes`, a driver that can stops reading once its rows add up to that, by `sizeOf`.
 */
export type Step = readonly [sql: string, parameters?: Value[], enoughBytes?: number];

export function sizeOf(row: Row): number {
  let size = 0;
  for (const cell of row) size += cell === null || typeof cell === "number" ? 8 : cell.length;
  return size;
}

/**
 * Work that yields statements and gets back their rows. Written once, it runs without a pause on a
 * synchronous driver and step by step on an asynchronous one.
 */
export type Routine<T> = Generator<Step, T, Row[]>;

/**
 * A routine yields this before work that would hold up the event loop. It is an SQL comment, so most drivers do nothing.
 * One that has a thread for such work throws `TooLong`, and the routine is rolled back and run again there.
 */
export const LONG_WORK: Step = ["-- long work"];

/** Says to run the routine again, in a thread. */
export class TooLong extends Error {}

export interface Driver {
  /** Runs one routine at a time. A statement's error is thrown into the routine. */
  run<T>(routine: Routine<T>): T | Promise<T>;
  close?(): void | Promise<void>;
}

/** The part of a better-sqlite3 `Database` that the store uses. */
export interface BetterSqlite3Database {
  readonly name: string;
  readonly inTransaction: boolean;
  prepare(sql: string): unknown;
  exec(sql: string): unknown;
}

/** The part of a sqlite3 `Database` that the store uses. */
export interface Sqlite3Database {
  all(sql: string, parameters: unknown, callback: (error: Error | null, rows: object[]) => void): unknown;
  exec(sql: string, callback: (error: Error | null) => void): unknown;
}

interface Statement {
  readonly reader: boolean;
  raw(): Statement;
  safeIntegers(enabled: boolean): Statement;
  all(...parameters: Value[]): Row[];
  iterate(...parameters: Value[]): Iterable<Row>;
  run(...parameters: Value[]): unknown;
}

const NO_ROWS: Row[] = [];

function firstRows(all: Iterable<Row>, enoughBytes: number): Row[] {
  const rows: Row[] = [];
  let bytes = 0;
  for (const row of all) {
    rows.push(row);
    bytes += sizeOf(row);
    if (bytes >= enoughBytes) break;
  }
  return rows;
}

export function betterSqlite3Driver(
  database: BetterSqlite3Database,
  { close, refusesLongWork }: { close?(): void; refusesLongWork?: boolean } = {},
): Driver {
  const prepared = new Map<string, Statement>();

  function execute([sql, parameters, enoughBytes]: Step): Row[] {
    if (!parameters) {
      if (refusesLongWork && sql === LONG_WORK[0]) throw new TooLong();
      database.exec(sql);
      return NO_ROWS;
    }
    let statement = prepared.get(sql);
    if (!statement) {
      statement = (database.prepare(sql) as Statement).safeIntegers(false);
      if (statement.reader) statement.raw();
      // Some pragmas act when they are prepared, so a kept one would go stale.
      if (!sql.startsWith("PRAGMA")) prepared.set(sql, statement);
    }
    if (enoughBytes !== undefined) return firstRows(statement.iterate(...parameters), enoughBytes);
    if (statement.reader) return statement.all(...parameters);
    statement.run(...parameters);
    return NO_ROWS;
  }

  return {
    run(routine) {
      let next = routine.next();
      while (!next.done) {
        let rows: Row[];
        try {
          rows = execute(next.value);
        } catch (error) {
          next = routine.throw(error);
          continue;
        }
        next = routine.next(rows);
      }
      return next.value;
    },
    close,
  };
}

/** Per connection, not per store: two stores on one handle must not interleave their transactions. */
const lastRun = new WeakMap<Sqlite3Database, Promise<unknown>>();

export function sqlite3Driver(database: Sqlite3Database): Driver {
  const execute = ([sql, parameters]: Step): Promise<Row[]> =>
    new Promise((resolve, reject) => {
      const done = (error: Error | null, rows: object[] = []): void =>
        error ? reject(error) : resolve(rows.map((row) => Object.values(row)));
      if (parameters) database.all(sql, parameters, done);
      else database.exec(sql, done);
    });

  async function runSteps<T>(routine: Routine<T>): Promise<T> {
    let next = routine.next();
    while (!next.done) {
      next = await execute(next.value).then(
        (rows) => routine.next(rows),
        (error) => routine.throw(error),
      );
    }
    return next.value;
  }

  return {
    run(routine) {
      const result = Promise.resolve(lastRun.get(database)).then(() => runSteps(routine));
      lastRun.set(
        database,
        Promise.allSettled([result]).then(() => undefined),
      );
      return result;
    },
  };
}

export function* statement(sql: string, ...parameters: Value[]): Routine<Row[]> {
  return yield [sql, parameters];
}

/** Takes the write lock first, so that what `work` reads cannot change before it writes. */
export function* transaction<T>(work: Routine<T>): Routine<T> {
  yield ["BEGIN IMMEDIATE", []];
  try {
    const result = yield* work;
    yield ["COMMIT", []];
    return result;
  } catch (error) {
    try {
      yield ["ROLLBACK", []];
    } catch {
      // After a full disk or an I/O error, SQLite has rolled back already.
    }
    throw error;
  }
}

/** Syncs the commit of `work` to disk, whatever the connection does otherwise. */
export function* synced<T>(work: Routine<T>): Routine<T> {
  const level = Number((yield ["PRAGMA synchronous", []])[0]?.[0]);
  // Unlike FULL, this also syncs the folder, where deleting a rollback journal is what commits.
  yield ["PRAGMA synchronous = EXTRA", []];
  try {
    return yield* work;
  } finally {
    yield [`PRAGMA synchronous = ${level}`, []];
  }
}
