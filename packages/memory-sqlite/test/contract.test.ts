import { promisify } from "node:util";
import { sqliteStore } from "@casemem/memory-sqlite";
import { runCaseMemoryStoreContract } from "@casemem/testkit";
import Database from "better-sqlite3";
import sqlite3 from "sqlite3";
import { temporaryPath } from "./support.js";

const TABLES = "SELECT name FROM sqlite_schema WHERE type = 'table'";

runCaseMemoryStoreContract(
  "sqlite, better-sqlite3",
  async (options) => {
    const path = temporaryPath();
    const reopen = (given) => sqliteStore({ ...given, path });
    function dump() {
      const database = new Database(path);
      const tables = database.prepare(TABLES).all();
      const rows = tables.map(({ name }) => database.prepare(`SELECT * FROM ${name}`).all());
      database.close();
      return JSON.stringify(rows);
    }
    return { store: await reopen(options), reopen, dump };
  },
  { lacks: [] },
);

const onSqlite3 = (extra) => async (options) => {
  const path = temporaryPath();
  const handles = [];
  function reopen(given) {
    handles.push(new sqlite3.Database(path));
    return sqliteStore({ ...given, ...extra, database: handles.at(-1) });
  }
  const all = (sql) => promisify(handles[0].all).call(handles[0], sql);
  return {
    store: await reopen(options),
    reopen,
    dump: async () =>
      JSON.stringify(await Promise.all((await all(TABLES)).map(({ name }) => all(`SELECT * FROM ${name}`)))),
    cleanup: () => Promise.all(handles.map((handle) => promisify(handle.close).call(handle))),
  };
};

runCaseMemoryStoreContract("sqlite, sqlite3", onSqlite3({}), { lacks: [] });

// So small a cache sends every question to the engine's index.
runCaseMemoryStoreContract("sqlite, as a large tenant", onSqlite3({ indexCache: { maxBytes: 1 } }), {
  lacks: [],
});
