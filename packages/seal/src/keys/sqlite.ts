import { existsSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { isMemoryError, MemoryError, toMemoryError } from "@casemem/core";
import { pathInUrl, sqlState } from "@casemem/core/internal";
import type { Statement } from "better-sqlite3";
import pRetry from "p-retry";
import { type Database, noKeyStore, type Query, type Value } from "./database.js";

const isBusy = (error: unknown): boolean => sqlState(error).startsWith("SQLITE_BUSY");

export async function sqliteKeys(url: string, create: boolean, timeoutMs: number): Promise<Database> {
  const path = resolve(pathInUrl(url, "Give the key store a file, such as sqlite:/keys/casemem-keys.db."));
  const location = `sqlite:${path}`;
  if (!create && !existsSync(path)) throw noKeyStore(location);
  if (!existsSync(dirname(path)))
    throw new MemoryError(
      "BAD_CONFIG",
      `The key store's folder ${dirname(path)} does not exist. Create it, or correct the path.`,
    );
  if (create) writeFileSync(path, "", { flag: "a", mode: 0o600 });
  const { default: Sqlite } = await import("better-sqlite3").catch((cause) => {
    throw new MemoryError(
      "BAD_CONFIG",
      "A key store on SQLite needs the package better-sqlite3. Install it.",
      { cause },
    );
  });
  // SQLite's own wait for a lock would stop the event loop.
  const database = new Sqlite(path, { fileMustExist: true, timeout: 0 });
  const prepared = new Map<string, Statement>();

  const run: Query = async <Row>(sql: string, ...values: Value[]) => {
    const statement = prepared.get(sql) ?? database.prepare(sql);
    prepared.set(sql, statement);
    if (statement.reader) return statement.all(...values) as Row[];
    statement.run(...values);
    return [];
  };

  function fail(error: unknown): never {
    if (isMemoryError(error)) throw error;
    // The first is what a missing table gives.
    if (["SQLITE_ERROR", "SQLITE_NOTADB"].includes(sqlState(error))) throw noKeyStore(location);
    throw toMemoryError(error, `The key store ${location}`);
  }

  const patiently = <T>(attempt: () => Promise<T>): Promise<T> =>
    attempt().catch((error) => {
      if (!isBusy(error)) throw error;
      const waiting = {
        retries: Infinity,
        maxRetryTime: timeoutMs,
        minTimeout: 1,
        maxTimeout: 8,
        randomize: true,
      };
      return pRetry(attempt, { ...waiting, shouldRetry: (failed) => isBusy(failed.error) });
    });

  // One connection serves every call, and none may run inside another's transaction.
  let last: Promise<unknown> = Promise.resolve();
  function inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = last.then(() => patiently(work)).catch(fail);
    last = result.catch(() => {});
    return result;
  }

  async function transaction<T>(work: (query: Query) => Promise<T>): Promise<T> {
    // The default journal is deleted at each commit, where a WAL would keep destroyed keys.
    database.exec("PRAGMA secure_delete = ON; PRAGMA synchronous = EXTRA; BEGIN IMMEDIATE");
    try {
      const result = await work(run);
      // Waiting here keeps new readers out, so they cannot starve the commit.
      await patiently(() => run("COMMIT"));
      return result;
    } finally {
      if (database.inTransaction) database.exec("ROLLBACK");
    }
  }

  return {
    location,
    listSql: "(SELECT value FROM json_each(?))",
    prefix: "",
    query: (sql, ...values) => inTurn(() => run(sql, ...values)),
    transaction: (work) => inTurn(() => transaction(work)),
    prepare: async () => {},
    home: async () => dirname(realpathSync(path)),
    close: () => inTurn(async () => void database.close()),
  };
}
