import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { postgresProgram, type TestServer } from "@casemem/testkit/servers";
import type { Backend } from "./backends.js";

interface Node {
  command(...args: string[]): Promise<unknown>;
}

interface Sqlite {
  prepare(sql: string): { all(): Record<string, unknown>[] };
  close(): void;
}

/** The names of all keys, or the content of all rows. */
export async function contentsOf(backend: Backend, server: TestServer): Promise<string> {
  const path = server.url.slice(backend.length + 1);
  if (backend === "json") return readFileSync(path, "utf8");
  if (backend === "postgres") {
    const options = { encoding: "utf8", maxBuffer: Infinity } as const;
    return execFileSync(postgresProgram("pg_dump"), ["--data-only", server.url], options);
  }
  if (backend !== "sqlite") {
    const nodes = (server as { nodes?: Node[] }).nodes ?? [server as unknown as Node];
    return (await Promise.all(nodes.map((node) => node.command("KEYS", "*")))).join();
  }
  const database: Sqlite = createRequire(import.meta.url)("better-sqlite3")(path, { readonly: true });
  try {
    const tables = database.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").all();
    return JSON.stringify(tables.map(({ name }) => database.prepare(`SELECT * FROM "${name}"`).all()));
  } finally {
    database.close();
  }
}
