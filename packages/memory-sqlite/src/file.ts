import { existsSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { MemoryError } from "@casemem/core";
import { betterSqlite3Driver, type Driver, statement } from "./driver.js";
import type { Connection } from "./port.js";
import { retryWhileBusy } from "./retry.js";
import { checkSchema, migrate, noStore, type SchemaPolicy } from "./schema.js";
import { Changes, fileOf } from "./thread.js";

export const IN_MEMORY = ":memory:";

/** With `wantsThread`, it also gives the file from which a thread can load better-sqlite3, if there is one. */
async function connect(
  path: string,
  { wantsThread, ...options }: { readonly?: boolean; fileMustExist: boolean; wantsThread?: boolean },
): Promise<{ driver: Driver; driverFile?: string }> {
  try {
    const { default: Database } = await import("better-sqlite3");
    const database = new Database(path, { ...options, timeout: 0 });
    const driverFile = wantsThread ? fileOf(Database) : undefined;
    const close = (): void => void database.close();
    return { driver: betterSqlite3Driver(database, { close, refusesLongWork: !!driverFile }), driverFile };
  } catch (cause) {
    if ((cause as Error).name === "SqliteError") throw cause;
    throw new MemoryError(
      "BAD_CONFIG",
      "better-sqlite3 failed to load. Run `npm rebuild better-sqlite3` (with pnpm, allow its build script), or use @casemem/memory-json.",
      { cause },
    );
  }
}

async function closingOnFailure(driver: Driver, prepare: () => Promise<unknown>): Promise<Driver> {
  try {
    await prepare();
    return driver;
  } catch (error) {
    await driver.close?.();
    throw error;
  }
}

/** Opens a database for reading and checks its schema, leaving its files as they were. */
export async function openToRead(path: string, policy: SchemaPolicy, timeoutMs: number): Promise<Driver> {
  // A writable connection folds a leftover WAL into the file on closing; a read-only one leaves a new WAL behind.
  const { driver } = await connect(path, { readonly: existsSync(`${path}-wal`), fileMustExist: true });
  return closingOnFailure(driver, () =>
    retryWhileBusy(timeoutMs, async () => {
      await driver.run(statement("PRAGMA query_only = ON"));
      await driver.run(checkSchema(policy));
    }),
  );
}

export function checkPath(path: string, policy: SchemaPolicy): void {
  const found = path === IN_MEMORY ? undefined : statSync(path, { throwIfNoEntry: false });
  if (found?.isDirectory()) throw new MemoryError("BAD_CONFIG", `${path} is a folder. Name a file in it.`);
  if (found) return;
  if (policy.readOnly || !policy.create) throw noStore(policy.location);
  if (!existsSync(dirname(path))) {
    throw new MemoryError(
      "BAD_CONFIG",
      `The folder ${dirname(path)} does not exist. Create it, or correct the path.`,
    );
  }
}

/** SQLite goes on writing to a file that was deleted or renamed over, where an erasure would erase nothing. */
function watchIdentity(path: string): () => void {
  const { ino } = statSync(path);
  return () => {
    if (statSync(path, { throwIfNoEntry: false })?.ino === ino) return;
    throw new MemoryError(
      "UNAVAILABLE",
      `${path} was deleted or replaced while open. Close the store and open it again.`,
    );
  };
}

export async function openToWrite(
  path: string,
  policy: SchemaPolicy,
  { timeoutMs, synchronous }: { timeoutMs: number; synchronous: "normal" | "full" },
): Promise<Connection> {
  if (existsSync(path) && existsSync(`${path}-wal`))
    await (await openToRead(path, policy, timeoutMs)).close?.();
  const durable = path !== IN_MEMORY;
  const { driver, driverFile } = await connect(path, { fileMustExist: !policy.create, wantsThread: durable });
  await closingOnFailure(driver, () =>
    retryWhileBusy(timeoutMs, async () => {
      await driver.run(migrate(policy));
      await driver.run(statement(`PRAGMA synchronous = ${synchronous}`));
    }),
  );
  const setUp = `PRAGMA secure_delete = ON; PRAGMA synchronous = ${synchronous}`;
  return {
    driver,
    changes: driverFile ? new Changes(driver, { driverFile, path, setUp }) : undefined,
    location: policy.location,
    durable,
    assertCurrent: durable ? watchIdentity(path) : undefined,
  };
}
