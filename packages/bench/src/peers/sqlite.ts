import type { MemoryInput } from "@casemem/core";
import Database from "better-sqlite3";
import { TENANT } from "../corpus.js";
import { BARE_TABLE, bareRow, type Peer, type Row, TOP } from "./peer.js";
import { keywordsOf, withHanPairs } from "./words.js";

export function sqlitePeer(path: string): Peer {
  const db = new Database(path);
  db.pragma("journal_mode = WAL");
  db.pragma("synchronous = NORMAL");
  db.exec(BARE_TABLE);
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
        search: (question) =>
          search.all(
            keywordsOf(withHanPairs(question))
              .map((word) => `"${word}"`)
              .join(" OR "),
          ),
        fetchAll: () => all.all(),
      };
    },
    bare: {
      write: db.transaction((memories: MemoryInput[]) => {
        for (const memory of memories) insert.run(bareRow(memory));
      }),
      erase(entityId) {
        // Ours syncs every erasure.
        db.pragma("synchronous = FULL");
        remove.run(TENANT, entityId);
        db.pragma("synchronous = NORMAL");
      },
    },
    close: () => db.close(),
  };
}
