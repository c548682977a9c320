import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openLedger, recordErasures } from "@casemem/admin";
import { traceStore } from "@casemem/admin/tracing";
import { createStorageStore, decorateStore, interceptErasures, MemoryTable, runErasure } from "@casemem/core";
import { STORE_METHODS } from "@casemem/core/internal";
import { runCaseMemoryStoreContract } from "@casemem/testkit";

const intercepted = (store) => interceptErasures(store, (erasure) => runErasure(store, erasure));

/** Overrides every method, so that a hook above it cannot reach the dispatcher directly. */
const forwarding = (store) =>
  decorateStore(
    store,
    Object.fromEntries(STORE_METHODS.map((name) => [name, (...args) => store[name](...args)])),
  );
const recording = async (store, folder) =>
  recordErasures(store, {
    ledger: await openLedger({ path: join(folder, "ledger"), key: "a key that is only for tests" }),
  });

const DECORATORS = {
  decorateStore: forwarding,
  interceptErasures: intercepted,
  traceStore: (store) => traceStore(store),
  recordErasures: recording,
  "all of them": (store, folder) => recording(traceStore(forwarding(intercepted(store))), folder),
};

for (const [name, decorate] of Object.entries(DECORATORS)) {
  runCaseMemoryStoreContract(
    name,
    async (options) => {
      const folder = mkdtempSync(join(tmpdir(), "casemem-decorated-"));
      const table = Object.assign(new MemoryTable("table", "table:"), { durable: true });
      const open = (given) => decorate(createStorageStore(table, given), folder);
      const store = await open(options);
      return {
        store,
        reopen: open,
        dump: () => JSON.stringify([table.dump(), table.dumpSafeguards()]),
        cleanup: () => rmSync(folder, { recursive: true }),
      };
    },
    { lacks: ["scrub"] },
  );
}
