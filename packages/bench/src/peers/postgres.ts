import pg from "pg";
import { TENANT } from "../corpus.js";
import { BARE_HIT, BARE_TABLE, bareRow, type Found, type Peer, type Row, TOP } from "./peer.js";
import { wordsOf } from "./words.js";

const COLUMNS = Array.from({ length: 9 }, (_, i) => i);
const INSERT_ONE = `INSERT INTO bare VALUES (${COLUMNS.map((i) => `$${i + 1}`)})`;
const INSERT_MANY = `INSERT INTO bare SELECT * FROM unnest(${COLUMNS.map((i) => `$${i + 1}::${i < 7 ? "text" : "bigint"}[]`)})`;

export async function postgresPeer(url: string): Promise<Peer> {
  const pool = new pg.Pool({ connectionString: url });
  await pool.query(`${BARE_TABLE};
    ALTER TABLE bare ADD IF NOT EXISTS terms tsvector GENERATED ALWAYS AS (to_tsvector('english', text)) STORED;
    CREATE INDEX IF NOT EXISTS bare_terms ON bare USING gin (terms)`);
  let tables = 0;
  return {
    name: "Postgres ts_rank",
    async searcher(memories) {
      const table = `search${tables++}`;
      await pool.query(`CREATE TABLE ${table} (id int, text text, terms tsvector)`);
      await pool.query(
        `INSERT INTO ${table} SELECT n - 1, text, to_tsvector('english', text) FROM unnest($1::text[]) WITH ORDINALITY AS given (text, n)`,
        [memories.map(({ text }) => text)],
      );
      await pool.query(`CREATE INDEX ON ${table} USING gin (terms)`);
      await pool.query("VACUUM ANALYZE");
      const search = `SELECT id, text FROM ${table} WHERE terms @@ to_tsquery('english', $1) ORDER BY ts_rank(terms, to_tsquery('english', $1)) DESC LIMIT ${TOP}`;
      return {
        search: async (question) => (await pool.query<Row>(search, [wordsOf(question).join(" | ")])).rows,
        fetchAll: async () => (await pool.query<Row>(`SELECT id, text FROM ${table}`)).rows,
      };
    },
    bare: {
      write(memories) {
        const rows = memories.map(bareRow);
        return rows.length === 1
          ? pool.query(INSERT_ONE, rows[0])
          : pool.query(
              INSERT_MANY,
              COLUMNS.map((i) => rows.map((row) => row[i])),
            );
      },
      erase: (entityId) =>
        pool.query("DELETE FROM bare WHERE tenant_id = $1 AND entity_id = $2", [TENANT, entityId]),
      async search(question, until) {
        const { rows } = await pool.query<Found>(
          `SELECT ${BARE_HIT} FROM bare WHERE terms @@ to_tsquery('english', $1) AND created_at < $2
           ORDER BY ts_rank(terms, to_tsquery('english', $1)) DESC LIMIT ${TOP}`,
          [wordsOf(question).join(" | "), until?.getTime() ?? Number.MAX_SAFE_INTEGER],
        );
        return rows;
      },
      settle: () => pool.query("VACUUM ANALYZE"),
    },
    close: () => pool.end(),
  };
}
