import type { MemoryInput } from "@casemem/core";
import Database from "better-sqlite3";
import { TENANT } from "../corpus.js";
import { BARE_HIT, BARE_TABLE, bareRow, type Found, type Peer, type Row, TOP } from "./peer.js";
import { keywordsOf, withHanPairs } from "./words.js";

const anyOf = (question: string): string =>
  keywordsOf(question)
    .map((word) => `"${word}"`)
    .join(" OR ");

export function sqlitePeer(path: string): Peer {
  const db = new Database(path);
  db.pragma("journal_mode = WAL");
  db.pragma("synchronous = NORMAL");
  db.exec(`${BARE_TABLE}; CREATE VIRTUAL TABLE IF NOT EXISTS bare_terms USING fts5(text, content = bare, tokenize = porter);
    CREATE TRIGGER IF NOT EXISTS bare_delete AFTER DELETE ON bare BEGIN
      INSERT INTO bare_terms (bare_terms, rowid, text) VALUES ('delete', old.rowid, old.text);
    END`);
  const index = db.prepare("INSERT INTO bare_terms (rowid, text) VALUES (?, ?)");
  const matching = "bare_terms MATCH ? ORDER BY bm25(bare_terms)";
  // With no filter, only the hits are read from the table.
  const best = db.prepare<[string], Found>(
    `SELECT ${BARE_HIT} FROM (SELECT rowid AS id FROM bare_terms WHERE ${matching} LIMIT ${TOP}) CROSS JOIN bare ON bare.rowid = id`,
  );
  const bestBefore = db.prepare<[number, string], Found>(
    `SELECT ${BARE_HIT} FROM bare_terms CROSS JOIN bare ON bare.rowid = bare_terms.rowid
     WHERE created_at < ? AND ${matching} LIMIT ${TOP}`,
  );
  const insert = db.prepare("INSERT INTO bare VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)");
  const remove = db.prepare("DELETE FROM bare WHERE tenant_id = ? AND entity_id = ?");
  let tables = 0;
  return {
    name: "SQLite FTS5",
    async searcher(memories) {
      const table = `fts${tables++}`;
      db.exec(`CREATE VIRTUAL TABLE ${table} USING fts5(text, tokenize = porter)`);
      const add = db.prepare(`INSERT INTO ${table} (rowid, text) VALUES (?, ?)`);
      db.transaction(() => {
        for (const [id, { text }] of memories.entries()) add.run(id, withHanPairs(text));
      })();
      db.exec(`INSERT INTO ${table} (${table}) VALUES ('optimize')`);
      const search = db.prepare<[string], Row>(
        `SELECT rowid AS id, text FROM ${table} WHERE ${table} MATCH ? ORDER BY bm25(${table}) LIMIT ${TOP}`,
      );
      const all = db.prepare<[], Row>(`SELECT id, c0 AS text FROM ${table}_content`);
      return {
        search: (question) => search.all(anyOf(withHanPairs(question))),
        fetchAll: () => all.all(),
      };
    },
    bare: {
      write: db.transaction((memories: MemoryInput[]) => {
        for (const memory of memories) index.run(insert.run(bareRow(memory)).lastInsertRowid, memory.text);
      }),
      erase(entityId) {
        // Ours syncs every erasure.
        db.pragma("synchronous = FULL");
        remove.run(TENANT, entityId);
        db.pragma("synchronous = NORMAL");
      },
      search: (question, until) =>
        until ? bestBefore.all(until.getTime(), anyOf(question)) : best.all(anyOf(question)),
      settle: () => db.exec("INSERT INTO bare_terms (bare_terms) VALUES ('optimize')"),
    },
    close: () => db.close(),
  };
}
