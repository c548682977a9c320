import { type BackendDescriptor, defineBackend, type MemoryStore } from "@casemem/core";
import { migrationScript } from "./migration-plan.js";
import { OPTIONS, type PostgresOptions, readSettings } from "./settings.js";

export type { PostgresOptions } from "./settings.js";

/** Connects to `url`, or borrows `dataSource`, and brings the schema up to date. */
export async function postgresStore(options: PostgresOptions): Promise<MemoryStore> {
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
