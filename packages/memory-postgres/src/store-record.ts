import type { StoreRecord } from "@casemem/core";
import type { Database } from "./database.js";

const tableOf = ({ schema }: Database): string => `"${schema}".casemem_store`;

export async function readStoreRecord(db: Database): Promise<StoreRecord> {
  if (db.format.version < 3) return {};
  return Object.fromEntries(await db.query<[string, string]>(`SELECT name, value FROM ${tableOf(db)}`));
}

export async function swapStoreValue(
  db: Database,
  name: string,
  found: string | undefined,
  value: string,
): Promise<boolean> {
  // In a transaction of ours, since at a stricter default level the loser of a race would fail.
  const changed = await db.transaction("", (query) =>
    found === undefined
      ? query(`INSERT INTO ${tableOf(db)} VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING 1`, [name, value])
      : query(`UPDATE ${tableOf(db)} SET value = $2 WHERE name = $1 AND value = $3 RETURNING 1`, [
          name,
          value,
          found,
        ]),
  );
  return changed.length > 0;
}
