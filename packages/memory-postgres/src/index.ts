import { type BackendDescriptor, defineBackend } from "@casemem/core";
import { migrationScript } from "./migration-plan.js";
import { OPTIONS, type PostgresOptions, readSettings } from "./settings.js";
import type { PostgresStore } from "./store.js";

export type { PostgresOptions } from "./settings.js";
export type { PostgresStore } from "./store.js";

/** Connects to `url`, or borrows `pool` or `dataSource`, and brings the schema up to date. */
export async function postgresStore(options: PostgresOptions): Promise<PostgresStore> {
  const settings = readSettings(options);
  const { open } = await import("./open.js");
  return open(options, settings);
}

const backend: BackendDescriptor = defineBackend({
  name: "postgres",
  priority: 40,
  schemes: ["postgres", "postgresql"],
  options: OPTIONS,
  open: (url, options) => postgresStore({ ...options, url }),
  migrationSql: async (url, options) => migrationScript(readSettings({ ...options, url })),
});

export default backend;
