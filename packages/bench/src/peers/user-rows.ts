import type { MemoryInput } from "@casemem/core";
import pg from "pg";
import { TOP } from "./peer.js";
import { wordsOf } from "./words.js";

export interface UserRows extends AsyncDisposable {
  add(memories: MemoryInput[]): Promise<unknown>;
  byStoredTerms(entityId: string, question: string): Promise<unknown>;
  /** Parses each text as it searches. */
  byText(entityId: string, question: string): Promise<unknown>;
}

const searchSql = (terms: string): string => `SELECT id, text FROM user_rows
  WHERE entity_id = $1 AND ${terms} @@ to_tsquery('english', $2) ORDER BY ts_rank(${terms}, to_tsquery('english', $2)) DESC LIMIT ${TOP}`;

/** The plain SQL that an application would write: `ts_rank` over one user's rows. */
export async function userRowsPeer(url: string): Promise<UserRows> {
  const pool = new pg.Pool({ connectionString: url });
  await pool.query(`CREATE TABLE user_rows (id serial, entity_id text, text text, terms tsvector);
    CREATE INDEX ON user_rows (entity_id)`);
  const searchBy = (terms: string) => (entityId: string, question: string) =>
    pool.query(searchSql(terms), [entityId, wordsOf(question).join(" | ")]);
  return {
    async add(memories) {
      await pool.query(
        `INSERT INTO user_rows (entity_id, text, terms)
         SELECT entity_id, text, to_tsvector('english', text) FROM unnest($1::text[], $2::text[]) given (entity_id, text)`,
        [memories.map(({ entityId }) => entityId), memories.map(({ text }) => text)],
      );
      return pool.query("VACUUM ANALYZE");
    },
    byStoredTerms: searchBy("terms"),
    byText: searchBy("to_tsvector('english', text)"),
    [Symbol.asyncDispose]: () => pool.end(),
  };
}
