import { join } from "node:path";
import { sqliteStore } from "@casemem/memory-sqlite";
import { childRunner, opener, temporaryFolder } from "../../core/test/file-backend-support.js";

export * from "../../core/test/file-backend-support.js";

export const temporaryPath = () => join(temporaryFolder(), "store.db");
export const open = opener(sqliteStore);
export const child = childRunner(
  join(import.meta.dirname, ".."),
  'import Database from "better-sqlite3"; import { sqliteStore } from "./dist/index.js";',
);
