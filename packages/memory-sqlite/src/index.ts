import { type BackendDescriptor, defineBackend } from "@casemem/core";
import { pathInUrl } from "@casemem/core/internal";
import { migrationSql } from "./schema.js";
import { OPTIONS, sqliteStore } from "./store.js";

export type { BetterSqlite3Database, Sqlite3Database } from "./driver.js";
export { type SqliteStoreOptions, sqliteStore } from "./store.js";

const URL_FORM =
  "A SQLite URL is a path with no host or parameters: write sqlite:relative/file.db or sqlite:/absolute/file.db.";

const backend: BackendDescriptor = defineBackend({
  name: "sqlite",
  priority: 30,
  schemes: ["sqlite"],
  defaultUrl: "sqlite:casemem.db",
  options: OPTIONS,
  open: async (url, options) =>
    sqliteStore({ ...options, path: pathInUrl(url, URL_FORM), database: undefined }),
  migrationSql: async () => migrationSql(),
});

export default backend;
