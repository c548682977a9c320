import { type BackendDescriptor, defineBackend } from "@casemem/core";
import { migrationSql } from "./schema.js";
import { OPTIONS, sqliteStore } from "./store.js";
import { pathOf } from "./url.js";

export type { BetterSqlite3Database, Sqlite3Database } from "./driver.js";
export { type SqliteStoreOptions, sqliteStore } from "./store.js";

const backend: BackendDescriptor = defineBackend({
  name: "sqlite",
  priority: 30,
  schemes: ["sqlite"],
  defaultUrl: "sqlite:casemem.db",
  options: OPTIONS,
  open: async (url, options) => sqliteStore({ ...options, path: pathOf(url), database: undefined }),
  migrationSql: async () => migrationSql(),
});

export default backend;
