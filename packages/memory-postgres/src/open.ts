import { MemoryError, withTimeout } from "@casemem/core";
import { createJoinedStore, openStorageStore } from "@casemem/core/internal";
import type { Database } from "./database.js";
import { openError } from "./errors.js";
import { formatOf } from "./format.js";
import { JoinedDatabase } from "./joined-database.js";
import { prepareSchema } from "./migrate.js";
import { PooledDatabase } from "./pooled-database.js";
import { clientOf, poolOf } from "./pools.js";
import { createPort } from "./port.js";
import type { PostgresOptions, Settings } from "./settings.js";
import type { PostgresStore } from "./store.js";

export async function open(given: PostgresOptions, settings: Settings): Promise<PostgresStore> {
  // Copied, since `within` reads them long after this call.
  const options = { ...given };
  const pool = poolOf(options, settings);
  const db = new PooledDatabase(pool, settings);
  try {
    if (pool.connect) await withTimeout(`Postgres at ${db.location}`, settings.timeoutMs, pool.connect);
    await checkConnection(db);
    db.format = formatOf(await prepareSchema(db, settings, options));
    const [state] = await db.query<[boolean, boolean, string]>(
      `SELECT ${db.rowSecuritySql}, current_setting('transaction_isolation') = 'read committed', current_database()`,
    );
    const [rowSecurity, readCommitted, databaseName] = state as [boolean, boolean, string];
    Object.assign(db, { rowSecurity, readCommitted });
    const close = async (): Promise<void> => {
      db.beginClosing();
      await pool.close?.();
    };
    const store = await openStorageStore({ ...createPort(db, settings), close }, options);
    return Object.assign(store, {
      within(transaction: unknown) {
        if (options.sealing)
          throw new MemoryError(
            "UNSUPPORTED",
            "A sealed store cannot join a transaction, since a key that is destroyed cannot be rolled back. Call the store itself.",
          );
        const joined = new JoinedDatabase(db, databaseName, clientOf(transaction));
        return createJoinedStore(store, createPort(joined, settings), options);
      },
    });
  } catch (error) {
    await pool.close?.();
    throw openError(error, db.location);
  }
}

async function checkConnection(db: Database): Promise<void> {
  const [row] = await db.query<[string, unknown]>(
    "SELECT current_setting('server_encoding'), $1::bigint",
    [1],
  );
  if (row?.[1] !== 1) {
    throw new MemoryError(
      "BAD_CONFIG",
      "The Postgres store cannot read results through pg-native or in binary mode. Leave binary off, and set nativeDriver: false on a DataSource, or give the store a url.",
    );
  }
  if (row[0] !== "UTF8") {
    throw new MemoryError(
      "BAD_CONFIG",
      `The database at ${db.location} is encoded in ${row[0]}. Use one created with ENCODING 'UTF8'.`,
    );
  }
}
