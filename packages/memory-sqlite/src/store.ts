import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import {
  checkStorageOptions,
  DEFAULT_TIMEOUT_MS,
  MemoryError,
  type MemoryStore,
  type StorageOptions,
} from "@casemem/core";
import { openStorageStore } from "@casemem/core/internal";
import {
  type BetterSqlite3Database,
  betterSqlite3Driver,
  type Sqlite3Database,
  sqlite3Driver,
  statement,
} from "./driver.js";
import { translate } from "./errors.js";
import { checkPath, IN_MEMORY, openToWrite } from "./file.js";
import { type Connection, sqlitePort } from "./port.js";
import { openReadOnly } from "./read-only.js";
import { retryWhileBusy } from "./retry.js";
import { checkEngine, checkSchema, migrate, type SchemaPolicy, schemaVersion } from "./schema.js";

interface FileOptions {
  /** The database file, or `":memory:"`. */
  path: string;
  /** `"full"` syncs every commit, so that it survives a power cut too. Defaults to `"normal"`. */
  synchronous?: "normal" | "full";
  database?: undefined;
}

interface HandleOptions {
  /** An open better-sqlite3 or sqlite3 `Database`. It may hold other tables, and is never closed. */
  database: BetterSqlite3Database | Sqlite3Database;
  path?: undefined;
}

export type SqliteStoreOptions = StorageOptions & (FileOptions | HandleOptions);

export const OPTIONS: readonly string[] = ["path", "database", "synchronous"];

function policyOf(options: StorageOptions, location: string, shared: boolean): SchemaPolicy {
  return { location, shared, readOnly: options.readOnly ?? false, create: options.create ?? true };
}

async function openFile(options: StorageOptions & FileOptions, timeoutMs: number): Promise<Connection> {
  const { synchronous = "normal" } = options;
  // better-sqlite3 trims a name, and so would open another file.
  if (typeof options.path !== "string" || !/^[^\0]*[^\0\s]$/.test(options.path)) {
    throw new MemoryError(
      "BAD_CONFIG",
      "Give SQLite a path that does not end in a space, such as sqlite:casemem.db.",
    );
  }
  if (synchronous !== "normal" && synchronous !== "full") {
    throw new MemoryError("BAD_CONFIG", 'synchronous must be "normal" or "full".');
  }
  const path = options.path === IN_MEMORY ? IN_MEMORY : resolve(options.path);
  const policy = policyOf(options, `sqlite:${path}`, false);
  const { location } = policy;
  try {
    checkPath(path, policy);
    const connection = policy.readOnly
      ? { driver: await openReadOnly(path, policy, timeoutMs), location, durable: true }
      : await openToWrite(path, policy, { timeoutMs, synchronous });
    // One file has one location, whatever link led to it, so that a copy onto itself shows.
    return connection.durable ? { ...connection, location: `sqlite:${realpathSync(path)}` } : connection;
  } catch (error) {
    throw translate(error, location, "opening");
  }
}

async function adoptHandle(options: StorageOptions & HandleOptions, timeoutMs: number): Promise<Connection> {
  const { database } = options;
  if (options.path !== undefined || typeof database?.exec !== "function") {
    throw new MemoryError(
      "BAD_CONFIG",
      "Give either path, or database: an open better-sqlite3 or sqlite3 Database.",
    );
  }
  const driver = "inTransaction" in database ? betterSqlite3Driver(database) : sqlite3Driver(database);
  try {
    return await retryWhileBusy(timeoutMs, async () => {
      const file = (await driver.run(statement("PRAGMA database_list")))[0]?.[2];
      const policy = policyOf(options, `sqlite:${file || IN_MEMORY}`, true);
      await driver.run(checkEngine());
      await driver.run<unknown>(policy.readOnly ? checkSchema(policy) : migrate(policy));
      return { driver, location: policy.location, durable: Boolean(file) };
    });
  } catch (error) {
    throw translate(error, "The SQLite database", "opening");
  }
}

/** Opens a store in a SQLite file, or on the application's own connection. */
export async function sqliteStore(options: SqliteStoreOptions): Promise<MemoryStore> {
  checkStorageOptions(options, OPTIONS);
  const timeoutMs = options.timeoutMs ?? DEFAULT_TIMEOUT_MS;
  const connection = await (options.database === undefined
    ? openFile(options, timeoutMs)
    : adoptHandle(options, timeoutMs));
  const version = await retryWhileBusy(timeoutMs, () => connection.driver.run(schemaVersion())).catch(
    async (error) => {
      await connection.driver.close?.();
      throw translate(error, connection.location, "opening");
    },
  );
  return openStorageStore(sqlitePort(connection, { timeoutMs, version }), options);
}
