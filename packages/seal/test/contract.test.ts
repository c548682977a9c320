import { sqliteStore } from "@casemem/memory-sqlite";
import { runSealed } from "./contract.js";
import { dumpOf, temporaryFile } from "./support.js";

// The other backends take longer, and are in faults/.
runSealed("sqlite", () => {
  const path = temporaryFile("store.db");
  return { open: (options) => sqliteStore({ ...options, path }), dump: () => dumpOf(path) };
});
