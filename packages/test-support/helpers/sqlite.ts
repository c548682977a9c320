import { join } from "node:path";
import { sqliteStore } from "@casemem/memory-sqlite";
import { childRunner, opener, temporaryFolder } from "./files.js";

export * from "./files.js";

export const temporaryPath = () => join(temporaryFolder(), "store.db");
export const open = opener(sqliteStore);
export const child = childRunner(
  join(import.meta.dirname, "../../memory-sqlite"),
  'import Database from "better-sqlite3"; import { sqliteStore } from "./dist/index.js";',
);
