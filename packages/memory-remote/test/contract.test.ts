import { remoteStore } from "@casemem/memory-remote";
import { sqliteStore } from "@casemem/memory-sqlite";
import { temporaryPath } from "@casemem/test-support/sqlite";
import { runCaseMemoryStoreContract } from "@casemem/testkit";
import Database from "better-sqlite3";
import { beforeEach } from "vitest";
import { keyFor, serve } from "./support.js";

// A client cannot tell a write that waits for the server's embedder from one that has yet to arrive, so its erasure
// waits for both. These cases hold the embedder until the erasure has finished.
const OVERTAKING = /lets an erasure past$|^keeps the writes that wait for an embedder/;
beforeEach(({ task, skip }) => skip(OVERTAKING.test(task.name), "an erasure waits for the writes before it"));

function dump(path) {
  const database = new Database(path);
  const tables = database.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").pluck().all();
  const text = JSON.stringify(tables.map((table) => database.prepare(`SELECT * FROM ${table}`).all()));
  database.close();
  return text;
}

runCaseMemoryStoreContract(
  "remote, on a server on sqlite",
  async (options) => {
    const path = temporaryPath();
    const apiKey = await keyFor();
    const servers = [];
    /** Each store has a server of its own, since the suite gives each its own embedder. */
    async function reopen({ embedder, onEmbedderError, language, ranking, indexCache, ...given }) {
      const { clock, onWarning } = given;
      const behind = { path, clock, onWarning, embedder, onEmbedderError, language, ranking, indexCache };
      const server = await serve(await sqliteStore(behind));
      servers.push(server);
      return remoteStore({ ...given, url: server.url, apiKey });
    }
    return {
      store: await reopen(options),
      reopen,
      dump: () => dump(path),
      cleanup: () => Promise.all(servers.map((server) => server.close())),
    };
  },
  { lacks: [] },
);
